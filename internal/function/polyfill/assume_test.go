package polyfill

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func TestAssumptions(t *testing.T) {
	type args = []cty.Value
	number, text := cty.NumberIntVal, cty.StringVal
	unknown, list := cty.UnknownVal(cty.String), cty.UnknownVal(cty.List(cty.String))
	between := func(value cty.Value, least, most int) cty.Value {
		return value.Refine().CollectionLengthLowerBound(least).CollectionLengthUpperBound(most).NewValue()
	}
	starting := func(prefix string) cty.Value { return unknown.Refine().StringPrefixFull(prefix).NewValue() }
	partlyKnown := cty.SetVal(args{text("a"), text("b"), unknown})

	for _, row := range []struct {
		name, function string
		args           args
		want           cty.Value
		err            string
	}{
		{name: "not null keeps other refinements", function: "assumenotnull", args: args{starting("a-")}, want: starting("a-").RefineNotNull()},
		{name: "no type", function: "assumenotnull", args: args{cty.DynamicVal}, want: cty.DynamicVal},
		{name: "a bare null", function: "assumenotnull", args: args{cty.NullVal(cty.DynamicPseudoType)}, err: "it is null"},

		{name: "a safe prefix", function: "assumestringprefix", args: args{unknown, text("arn:aws")}, want: starting("arn:aw")},
		{name: "a longer prefix is known", function: "assumestringprefix", args: args{starting("a-b-"), text("a-")}, want: starting("a-b-")},
		{name: "an accent follows the prefix", function: "assumestringprefix", args: args{text("cafe\u0301"), text("cafe")}, want: text("café")},
		{name: "the last character differs", function: "assumestringprefix", args: args{text("ax"), text("ab")}, err: "does not begin"},
		{name: "shorter than the prefix", function: "assumestringprefix", args: args{text("a"), text("a-")}, err: "does not begin"},

		{name: "bounds, and may be null", function: "assumelistlength", args: args{list, number(1), number(3)}, want: between(list, 1, 3)},
		{name: "bounds narrow", function: "assumelistlength", args: args{between(list, 2, 9), number(1), number(3)}, want: between(list, 2, 3)},
		{name: "bounds meet", function: "assumelistlengthmin", args: args{between(list.RefineNotNull(), 0, 1), number(1)}, want: cty.ListVal(args{unknown})},
		{name: "bounds meet far out", function: "assumelistlength", args: args{list.RefineNotNull(), number(1e12), number(1e12)}, err: "limit"},
		{name: "a list of no type", function: "assumelistlengthmax", args: args{cty.DynamicVal, number(3)}, want: between(cty.UnknownVal(cty.List(cty.DynamicPseudoType)), 0, 3)},
		{name: "a null list", function: "assumelistlengthmin", args: args{cty.NullVal(list.Type()), number(1)}, want: cty.NullVal(list.Type())},
		{name: "against known bounds", function: "assumelistlengthmax", args: args{between(list, 2, 9), number(1)}, err: "more elements"},
		{name: "a set that may be long enough", function: "assumesetlengthmin", args: args{partlyKnown, number(3)}, want: partlyKnown},
		{name: "a set that may be short enough", function: "assumesetlengthmax", args: args{partlyKnown, number(2)}, want: partlyKnown},
		{name: "a set that is too long already", function: "assumesetlengthmax", args: args{partlyKnown, number(1)}, err: "more elements"},
		{name: "another kind", function: "assumemaplengthmin", args: args{list, number(0)}, err: "must be a map"},
		{name: "a negative bound", function: "assumemaplengthmin", args: args{cty.EmptyObjectVal, number(-1)}, err: "whole number from 0"},
		{name: "an infinite bound", function: "assumemaplengthmax", args: args{cty.EmptyObjectVal, cty.PositiveInfinity}, err: "whole number from 0"},
		{name: "crossed bounds", function: "assumelistlength", args: args{list, number(2), number(1)}, err: "must not be less than min"},

		{name: "an unknown of no type", function: "assumeequal", args: args{cty.DynamicVal, text("a")}, want: text("a")},
		{name: "an unknown is expected", function: "assumeequal", args: args{text("a"), unknown}, want: unknown},
		{name: "against a known prefix", function: "assumeequal", args: args{starting("a-").RefineNotNull(), text("b-1")}, err: "not the one"},
		{name: "against not null", function: "assumeequal", args: args{unknown.RefineNotNull(), cty.NullVal(cty.String)}, err: "not the one"},
		{name: "null against a value", function: "assumeequal", args: args{cty.NullVal(cty.String), text("a")}, err: "not the one"},
		{name: "other keys", function: "assumeequal", args: args{cty.MapVal(map[string]cty.Value{"a": unknown}), cty.MapVal(map[string]cty.Value{"b": text("x")})}, err: "not the one"},
		{name: "no conversion", function: "assumeequal", args: args{text("a"), number(1)}, err: "does not convert"},
	} {
		got, err := function.New(Specs()[row.function]).Call(row.args)
		if row.err != "" && !strings.Contains(fmt.Sprint(err), row.err) || row.err == "" && (err != nil || !got.RawEquals(row.want)) {
			t.Errorf("%s, %s: got %#v, %v", row.function, row.name, got, err)
		}
	}
}

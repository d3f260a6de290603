package shape_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/valuegen"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/shape"
)

// asVariable is what the engines do to a variable's value, with the libraries that they use.
func asVariable(value cty.Value, ty safehcl.Type) (converted cty.Value, err error) {
	err = errors.New("cty panicked: element types must all match")
	defer func() { _ = recover() }()
	if ty.Defaults != nil {
		value = ty.Defaults.Apply(value)
	}
	return convert.Convert(value, ty.Constraint)
}

// loses reports whether a value has an attribute that its converted type has no place for.
func loses(value cty.Value, converted cty.Type) bool {
	if value.IsNull() || value.Type().IsPrimitiveType() {
		return false
	}
	for key, part := range value.Elements() {
		var ty cty.Type
		switch {
		case converted.IsCollectionType():
			ty = converted.ElementType()
		case converted.IsTupleType():
			index, _ := key.AsBigFloat().Int64()
			ty = converted.TupleElementType(int(index))
		case !converted.HasAttribute(key.AsString()):
			return true
		default:
			ty = converted.AttributeType(key.AsString())
		}
		if loses(part, ty) {
			return true
		}
	}
	return false
}

// asJSON leaves out the types of nulls, some of which cty gets wrong.
func asJSON(t *testing.T, value cty.Value) string {
	t.Helper()
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCheckFindsNothingExactlyWhenAValueConvertsWhole(t *testing.T) {
	t.Parallel()
	g := valuegen.New(1, 0.08)
	var fitting, refused, dropping, excused int
	for range 20_000 {
		source := g.Type(3)
		ty, err := safehcl.ParseType(source)
		if err != nil {
			t.Fatal(err)
		}
		value := g.Value(ty.Constraint)
		if value.IsNull() {
			continue
		}
		want, refusal := asVariable(value, ty)
		found, err := shape.Check(value, ty)
		if err != nil {
			t.Fatal(err)
		}
		converts, messages := refusal == nil, found.Messages()
		// cty gives the attributes that a map lacks a wrong type, and then trips over that.
		if !converts && len(messages) == 0 && strings.Contains(refusal.Error(), "types must all match") && strings.Contains(value.Type().GoString(), "cty.Map(") {
			excused++
			continue
		}
		fits := converts && !loses(value, want.Type())
		switch {
		case fits:
			fitting++
		case converts:
			dropping++
		default:
			refused++
		}

		got, err := shape.Conform(value, ty)
		if fits != (len(messages) == 0) || fits != (err == nil) {
			t.Fatalf("%#v\nas %s: fits is %t, (%v), but Check finds %q and Conform %v", value, source, fits, refusal, messages, err)
		}
		if !fits {
			continue
		}
		if asJSON(t, got) != asJSON(t, want) || got.Type().TestConformance(ty.Constraint.WithoutOptionalAttributesDeep()) != nil {
			t.Fatalf("%#v\nas %s\nConform gives %#v\nand a variable %#v", value, source, got, want)
		}
		if filled, err := shape.Fill(value, ty); err != nil || !filled.RawEquals(got) {
			t.Fatalf("%#v\nas %s\nFill gives %#v, %v\nand Conform %#v", value, source, filled, err, got)
		}
	}
	if min(fitting, refused, dropping) < 300 || excused > 10 {
		t.Errorf("%d fit, %d are refused, %d lose an attribute and %d are excused", fitting, refused, dropping, excused)
	}
}

func TestProblemsHaveCodesAndPaths(t *testing.T) {
	t.Parallel()
	ty, _ := safehcl.ParseType("list(object({ port = number, size = number }))")
	element := cty.ObjectVal(map[string]cty.Value{"port": cty.True, "szie": cty.DynamicVal})
	found, err := shape.Check(cty.TupleVal([]cty.Value{element, cty.DynamicVal}), ty)
	if err != nil || !found.Undecided || len(found.Diagnostics) != 3 {
		t.Fatalf("got %+v, %v", found, err)
	}
	for i, want := range []diag.Diagnostic{
		{Code: shape.CodeWrongType, Path: cty.IndexIntPath(0).GetAttr("port")},
		{Code: shape.CodeMissingAttribute, Path: cty.IndexIntPath(0).GetAttr("size")},
		{Code: shape.CodeUndeclaredAttribute, Path: cty.IndexIntPath(0).GetAttr("szie")},
	} {
		if got := found.Diagnostics[i]; got.Code != want.Code || !got.Path.Equals(want.Path) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

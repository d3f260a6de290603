package limits

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func repeated[T any](times int, value T, wrap func(T) T) T {
	for range times {
		value = wrap(value)
	}
	return value
}

func inTuple(value cty.Value) cty.Value { return cty.TupleVal([]cty.Value{value}) }
func doubled(value cty.Value) cty.Value { return cty.TupleVal([]cty.Value{value, value}) }

func TestCheckDepth(t *testing.T) {
	for name, wrap := range map[string]func(cty.Type) cty.Type{
		"list": cty.List, "set": cty.Set, "map": cty.Map,
		"tuple":  func(ty cty.Type) cty.Type { return cty.Tuple([]cty.Type{cty.Bool, ty}) },
		"object": func(ty cty.Type) cty.Type { return cty.Object(map[string]cty.Type{"a": cty.Bool, "b": ty}) },
	} {
		if err := CheckDepth(repeated(MaxDepth, cty.String, wrap)); err != nil {
			t.Errorf("%s at the limit: %v", name, err)
		}
		if err := CheckDepth(repeated(MaxDepth+1, cty.String, wrap)); !errors.Is(err, ErrDepth) {
			t.Errorf("%s past the limit: %v", name, err)
		}
	}
}

func TestCheckResult(t *testing.T) {
	text := strings.Repeat("a", MaxResultBytes+1)
	for _, row := range []struct {
		name  string
		value cty.Value
		want  error
	}{
		{"null and unknown", cty.TupleVal([]cty.Value{cty.NullVal(cty.String), cty.DynamicVal}), nil},
		{"text at the limit", cty.StringVal(text[1:]), nil},
		{"text past the limit", cty.StringVal(text), ErrResultSize},
		{"a long key", cty.MapVal(map[string]cty.Value{text: cty.True}), ErrResultSize},
		{"shared parts", repeated(100, cty.StringVal(text[:1<<20]), doubled), ErrResultSize},
		{"depth at the limit", repeated(MaxDepth, cty.True, inTuple), nil},
		{"depth past the limit", repeated(MaxDepth+1, cty.True, inTuple), ErrDepth},
		{"a null of a deep type", inTuple(cty.NullVal(repeated(MaxDepth, cty.String, cty.List))), ErrDepth},
		{"a number at the limit", cty.MustParseNumberVal("1e10000"), nil},
		{"infinity", cty.PositiveInfinity, nil},
		{"a huge number", inTuple(cty.MustParseNumberVal("1e10002")), ErrExponent},
		{"a tiny number", cty.MustParseNumberVal("-1e-10002"), ErrExponent},
	} {
		if err := CheckResult(row.value); !errors.Is(err, row.want) {
			t.Errorf("%s: got %v, want %v", row.name, err, row.want)
		}
	}
}

func TestCheckNumberText(t *testing.T) {
	for _, row := range []struct {
		name, text string
		want       error
	}{
		{"empty", "", nil},
		{"ordinary", "-1.5e300", nil},
		{"a word", "e30000000", nil},
		{"a hash that starts like a number", "1e3000000f", nil},
		{"zero", "0e30000000", nil},
		{"huge", "1e30000000", ErrExponent},
		{"tiny", "+.1E-30000000", ErrExponent},
		{"a binary exponent", "1p90000000", ErrExponent},
		{"written out", "1" + strings.Repeat("0", MaxExponent+1), ErrExponent},
		{"a long fraction", "0." + strings.Repeat("3", 1<<22), ErrExponent},
	} {
		if err := CheckNumberText(row.text); !errors.Is(err, row.want) {
			t.Errorf("%s: got %v, want %v", row.name, err, row.want)
		}
	}
}

func TestExceeded(t *testing.T) {
	for _, limit := range []error{ErrResultSize, ErrSourceSize, ErrDepth, ErrExponent, ErrDefaults} {
		if !Exceeded(fmt.Errorf("it is %w", limit)) || Exceeded(errors.New(limit.Error())) {
			t.Errorf("Exceeded is wrong about: %v", limit)
		}
	}
}

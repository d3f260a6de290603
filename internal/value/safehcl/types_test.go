package safehcl

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

func nested(times int, before, core, after string) string {
	return strings.Repeat(before, times) + core + strings.Repeat(after, times)
}

func withDefault(ty, value string) string {
	return fmt.Sprintf("object({ a = optional(%s, %s) })", ty, value)
}

func TestParseTypeLimits(t *testing.T) {
	t.Parallel()
	var wide strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&wide, "a%d = optional(number, -1) # note\n", i)
	}
	for _, row := range []struct {
		name, source string
		want         error
	}{
		{"lists at the limit", nested(limits.MaxDepth, "list(", "string", ")"), nil},
		{"optional objects at the limit", nested(limits.MaxDepth, "object({ a = optional(", "string", ") })"), nil},
		{"objects with defaults", nested(50, "object({ a = optional(", "object({})", ", {}) })"), nil},
		{"many attributes", "object({\n" + wide.String() + "})", nil},
		{"lists past the limit", nested(limits.MaxDepth+1, "list(", "string", ")"), limits.ErrDepth},
		{"lists far past the limit", nested(100_000, "list(", "string", ")"), limits.ErrDepth},
		{"too long", "string" + strings.Repeat(" ", limits.MaxSourceBytes), limits.ErrSourceSize},
		{"a chain of negations", withDefault("bool", strings.Repeat("!", 1<<18)+"true"), limits.ErrDepth},
		{"a huge number", withDefault("string", "1e30000000"), limits.ErrExponent},
		{"a huge number in a string", withDefault("set(number)", `["1e30000000"]`), limits.ErrExponent},
		{"a huge product", withDefault("string", "1e9000 * 1e9000"), limits.ErrExponent},
		{"loops that double a string", withDefault("list(string)", nested(60, "[for v in ", `["a"]`, ` : "${v}${v}"]`)), limits.ErrResultSize},
	} {
		if _, err := ParseType(row.source); !errors.Is(err, row.want) {
			t.Errorf("%s: got %.300v, want %v", row.name, err, row.want)
		}
	}
}

func TestParseTypeErrors(t *testing.T) {
	t.Parallel()
	for _, row := range []struct{ name, source, want string }{
		{"empty", "", "the type is not valid at line 1, column 1"},
		{"a misspelling", "map(\n  strng)", `at line 2, column 3: The keyword "strng" is not a valid type`},
		{"a default of another type", withDefault("list(number)", `[1, "CANARY"]`), "column 37: the default does not fit the attribute's type: at [1]: a number is required"},
		{"a function in a default", withDefault("string", `upper("CANARY")`), "functions may not be called here"},
		{"a variable in a default", withDefault("string", "var.a"), "Variables may not be used here"},
	} {
		if _, err := ParseType(row.source); err == nil || !strings.Contains(err.Error(), row.want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%s: got %v, want %s", row.name, err, row.want)
		}
	}
}

func TestTypeConvertLimits(t *testing.T) {
	t.Parallel()
	empty := cty.TupleVal([]cty.Value{cty.EmptyObjectVal})
	huge := cty.TupleVal([]cty.Value{cty.StringVal("1e30000000"), cty.True})
	for _, row := range []struct {
		name, source string
		value        cty.Value
	}{
		{"a huge number", "tuple([number, any])", huge},
		{"a huge number in a set", "set(number)", huge},
		{"defaults that double", nested(40, "list(object({ a = optional(", "list(object({}))", ", [{}, {}]) }))"), empty},
	} {
		if _, err := mustParse(t, row.source).Convert(row.value); !limits.Exceeded(err) {
			t.Errorf("%s: got %v, want a limit", row.name, err)
		}
	}
}

func objects(count int) cty.Value {
	elements := make([]cty.Value, count)
	for i := range elements {
		elements[i] = cty.ObjectVal(map[string]cty.Value{"name": cty.NumberIntVal(int64(i))})
	}
	return cty.TupleVal(elements)
}

const listOfObjects = "list(object({ name = string, size = optional(number, 1) }))"

func TestTypeConvertTakesALongList(t *testing.T) {
	t.Parallel()
	if converted, err := mustParse(t, listOfObjects).Convert(objects(100_000)); err != nil || converted.LengthInt() != 100_000 {
		t.Error(err)
	}
}

func BenchmarkTypeConvert(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			ty, value := mustParse(b, listOfObjects), objects(count)
			for b.Loop() {
				_, _ = ty.Convert(value)
			}
		})
	}
}

func FuzzParseType(f *testing.F) {
	f.Add(withDefault("set(object({ b = optional(number, 1) }))", `[for v in [1, 2] : { b = "${v}" }]`))
	f.Add("tuple([map(any), object({ a = optional(any, true ? [] : [1]) })])")
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := ParseType(source)
		if err != nil {
			return
		}
		want, wantErr := libraryConvert(t, source, cty.EmptyObjectVal)
		if got, err := parsed.Convert(cty.EmptyObjectVal); err == nil && wantErr == nil && !got.RawEquals(want) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	})
}

package function_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func tupleOf(n int, element func(i int) cty.Value) cty.Value {
	elements := make([]cty.Value, n)
	for i := range elements {
		elements[i] = element(i)
	}
	return cty.TupleVal(elements)
}

func TestEqualPrefixesGiveOneMessageEach(t *testing.T) {
	t.Parallel()
	got, err := call("check_cidrs", tupleOf(10_000, func(int) cty.Value { return cty.StringVal("10.0.0.0/8") }))
	if err != nil || got.LengthInt() != 9_999 {
		t.Errorf("got %.200v and the error %v", got.GoString(), err)
	}
}

func TestAQuadraticListOfProblemsStopsAtTheLimit(t *testing.T) {
	t.Parallel()
	var attributes strings.Builder
	for i := range 5_000 {
		fmt.Fprintf(&attributes, "attribute_%d = string,", i)
	}
	_, err := call("check_type", tupleOf(10_000, func(int) cty.Value { return cty.EmptyObjectVal }), cty.StringVal("list(object({"+attributes.String()+"}))"))
	if err == nil || !strings.Contains(err.Error(), "32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestALongVersionOrConstraintIsRefused(t *testing.T) {
	t.Parallel()
	long, short := cty.StringVal(strings.Repeat("1.", 1<<19)+"1"), cty.StringVal("1")
	if got, err := call("check_version", long, short); err != nil || !strings.Contains(got.GoString(), "limit of 1024 bytes") {
		t.Errorf("a long version gives %.200s and the error %v", got.GoString(), err)
	}
	if _, err := call("check_version", short, long); err == nil || !strings.Contains(err.Error(), "limit of 1024 bytes") {
		t.Errorf("a long constraint gives the error %.200v", err)
	}
}

func BenchmarkRules(b *testing.B) {
	prefix := func(i int) cty.Value { return cty.StringVal(fmt.Sprintf("10.%d.%d.%d/28", i>>12, i>>4&255, i&15<<4)) }
	object := func(sizeName string) func(int) cty.Value {
		return func(i int) cty.Value {
			return cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(fmt.Sprint("disk-", i)), sizeName: cty.NumberIntVal(int64(i))})
		}
	}
	ty := cty.StringVal(`list(object({ name = string, size = optional(number), tier = optional(string, "hot") }))`)
	schema := cty.StringVal(`{"items": {"required": ["name"], "additionalProperties": false, "properties": {"name": {"pattern": "^disk"}, "size": {"type": "integer", "minimum": 0}}}}`)

	for _, row := range []struct {
		function, input string
		element         func(int) cty.Value
		rest            []cty.Value
	}{
		{"check_cidrs", "apart", prefix, []cty.Value{cty.StringVal("10.0.0.0/8")}},
		{"check_cidrs", "equal", func(int) cty.Value { return prefix(0) }, nil},
		{"check_members", "outside", prefix, []cty.Value{cty.ListVal([]cty.Value{prefix(0), prefix(1)})}},
		{"check_quoting", "honest", object("size"), nil},
		{"check_type", "fitting", object("size"), []cty.Value{ty}},
		{"check_type", "misspelt", object("szie"), []cty.Value{ty}},
		{"check_type", "any", object("size"), []cty.Value{cty.StringVal("list(any)")}},
		{"conform", "mixed", func(i int) cty.Value { return []cty.Value{cty.True, prefix(i)}[i%2] }, []cty.Value{cty.StringVal("list(any)")}},
		{"check_schema", "fitting", object("size"), []cty.Value{schema}},
		{"check_schema", "misspelt", object("szie"), []cty.Value{schema}},
		{"conform", "fitting", object("size"), []cty.Value{ty}},
		{"fill", "fitting", object("size"), []cty.Value{ty}},
		{"encode_var", "fitting", object("size"), []cty.Value{ty}},
	} {
		for _, n := range []int{1_000, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%s/%d", row.function, row.input, n), func(b *testing.B) {
				args := append([]cty.Value{tupleOf(n, row.element)}, row.rest...)
				b.ReportAllocs()
				for b.Loop() {
					if _, err := call(row.function, args...); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestDefaultsThatDoubleStopAtTheLimit(t *testing.T) {
	t.Parallel()
	for _, level := range [][2]string{
		{"object({ a = optional(list(", "), [{}, {}]) })"},
		{"object({ a = optional(object({ b = list(", ") }), { b = [{}, {}] }) })"},
	} {
		ty := strings.Repeat(level[0], 40) + "object({})" + strings.Repeat(level[1], 40)
		if _, err := call("conform", cty.EmptyObjectVal, cty.StringVal(ty)); err == nil || !strings.Contains(err.Error(), "nested defaults") {
			t.Errorf("got %v", err)
		}
	}
}

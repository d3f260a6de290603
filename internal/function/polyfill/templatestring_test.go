package polyfill

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func TestTemplateErrors(t *testing.T) {
	for _, row := range []struct{ name, template, want string }{
		{"syntax", "a\n${1 +}", "in the template at line 2, column 6: Expected the start of an expression"},
		{"a shell variable", "echo ${HOME}", `column 8: vars has no "HOME"; add it, or write $${ for a literal ${`},
		{"a misspelt function", `${uper("a")}`, "column 3: there is no function named uper; the nearest is upper"},
		{"too few arguments", "${upper()}", "upper takes 1 argument, not 0"},
		{"too few for a variadic function", "${format()}", "format takes at least 1 argument, not 0"},
		{"a null argument", `${join(",", null)}`, "join failed on argument 2: it must not be null"},
		{"a part of an argument", `${join(",", ["a", []])}`, "join failed on argument 2: at [1]: string required"},
		{"an inner call", `${upper(jsondecode("[1, x]"))}`, "column 9: jsondecode failed: the text is not valid JSON at byte 5"},
		{"a verb", `${format("%d", "x")}`, "format failed: an argument does not suit its verb"},
		{"a null to format", `${format("%s", null)}`, "a null can be formatted only with %v"},
		{"too few to format", `${format("%s")}`, "more verbs than there are arguments"},
		{"too many to format", `${format("a", 1)}`, "more arguments than the format uses"},
		{"uneven lists", `${formatlist("%s%s", [1], [1, 2])}`, "the lists must all have the same length"},
		{"a pattern", `${regex("(", "")}`, "regex failed on argument 1: the regular expression is not valid: missing closing )"},
		{"YAML", `${yamldecode("a: 1\nb: !x 2")}`, "only standard tags; see near its line"},
		{"CSV", `${csvdecode("a,b\n1")}`, "on line 2: wrong number of fields"},
		{"a date format", `${formatdate("Q", "2024-01-01T00:00:00Z")}`, "formatdate failed on argument 1"},
		{"a timestamp", `${formatdate("YY", "x")}`, "formatdate failed on argument 2: it must be an RFC 3339 timestamp"},
		{"a panic in a library", "${pow(-1, 0.5)}", "pow failed: it has no result for these arguments"},
		{"every argument of try", "${try(r.a, r[1000])}", "every argument of try failed, the last at line 1, column 13: The given key"},
		{"the clock inside try", `${try(timestamp(), "")}`, "timestamp needs the clock; call it outside the template, and pass the value in vars"},
		{"marks inside can", "${can(core::sensitive(1))}", "sensitive needs the marks of values"},
		{"a provider's function", "${provider::aws::arn_parse(1)}", "provider::aws::arn_parse needs a provider"},
		{"a nested template", `${templatestring("\n$${[][0]}", {})}`, "line 1, column 3: templatestring failed: in the template at line 2, column 5"},
	} {
		if _, err := render(row.template); !strings.Contains(fmt.Sprint(err), row.want) || errors.As(err, new(function.ArgError)) {
			t.Errorf("%s: got %v, want a call's error with %s", row.name, err, row.want)
		}
	}
}

func TestRefusedFunctionsMayStandInABranchNotTaken(t *testing.T) {
	if result, err := render(`${true ? "a" : file("b")}%{ if false }${uuid()}%{ endif }`); err != nil || result.AsString() != "a" {
		t.Errorf("got %#v, %v", result, err)
	}
}

// What a template says at plan must hold at apply, or the engine ends the run.
func TestResultsWithUnknownsHoldOnceTheyAreKnown(t *testing.T) {
	call := func(expr string, text cty.Value) (cty.Value, error) {
		list := cty.ListVal([]cty.Value{cty.StringVal("a"), text})
		whole := list
		if !text.IsKnown() {
			whole = cty.UnknownVal(list.Type())
		}
		vars := cty.ObjectVal(map[string]cty.Value{"u": text, "part": list, "whole": whole})
		return function.New(renderer{}.spec()).Call([]cty.Value{cty.StringVal("${" + expr + "}"), vars})
	}
	forms := []string{
		"length(@)", "length(toset(@))", "distinct(@)", `index(@, "a")`, "index(@, u)", `contains(@, "b")`, "one(distinct(@))", "try(one(toset(@)), 0)", "element(@, 1)",
		"tolist(toset(@))", `matchkeys(@, @, ["a"])`, "matchkeys(@, @, [])", "transpose({ k = @ })", `alltrue([for v in @ : v == "a"])`, `anytrue([for v in @ : v == "b"])`,
		"sum([for v in @ : length(v)])", `lookup({ a = 1 }, u, length(@))`, `lookup({ a = @ }, "a")`, `join(u, @)`, `formatlist("%s%s", @, u)`, `format(u == "a" ? "%v" : "%#v", @)`,
		"setproduct(@, @)", `setunion(@, ["b"])`, "concat(@, @)", "coalesce(@...)", "flatten([@])", "jsonencode(@)", "yamlencode(@)", "can(@[1])", `startswith("a-${@[1]}", "a")`,
		`replace(@[1], "/a/", u)`, "regexall(u, @[1])", "indent(length(u), @[1])", "range(length(@[1]))", `templatestring("$${l[1]}", { l = @ })`, `trim(u, @[1])`, `split(u, @[1])`,
	}
	for _, form := range forms {
		for _, name := range []string{"part", "whole"} {
			expr := strings.ReplaceAll(form, "@", name)
			planned, err := call(expr, cty.UnknownVal(cty.String))
			if err != nil {
				t.Errorf("%s: %v", expr, err)
				continue
			}
			for _, text := range []string{"a", "b"} {
				applied, err := call(expr, cty.StringVal(text))
				if err == nil && (applied.Type().TestConformance(planned.Type()) != nil || difference(applied, planned, nil) != nil) {
					t.Errorf("%s: planned %#v, applied %#v", expr, planned, applied)
				}
			}
		}
	}
}

func BenchmarkTemplateString(b *testing.B) {
	templateString := function.New(renderer{}.spec())
	args := []cty.Value{
		cty.StringVal("%{ for i in range(n) }server ${lower(name)}-${i};\n%{ endfor }"),
		cty.ObjectVal(map[string]cty.Value{"n": cty.NumberIntVal(10), "name": cty.StringVal("Web")}),
	}
	for b.Loop() {
		if _, err := templateString.Call(args); err != nil {
			b.Fatal(err)
		}
	}
}

package differential

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var seed = flag.Uint64("seed", 1, "the seed of the generated expressions")

var (
	texts = []string{
		`""`, `"a"`, `"CANARY"`, `"Hello, wörld"`, `"e\u0301👨‍👩‍👧"`, `" a\tb\r\n"`, `"12"`, `"-1.5e3"`, `"true"`, `"/"`, `"/[a-z]+/"`, `"a,b\n1,2"`, `"%s-%d"`, `"%v"`,
		`"10.0.0.0/16"`, `"010.1.2.3/30"`, `"fd00::/56"`, `"2024-02-29T12:00:00Z"`, `"1h"`, `"aGk="`, `"UTF-16BE"`, `"{\"a\": [1]}"`, `"(.)(b)?"`,
	}
	numbers = []string{"0", "1", "2", "3", "8", "-1", "-2", "0.5", "-2.75", "255", "9007199254740993", "1e19", "-1e40", "1e-30", `"2"`}
	lists   = []string{
		"[]", "[1]", `["a", "b", "a"]`, "[3, 1, 2]", `[1, "CANARY", true]`, "[true, false]", "[null]", `["", null, "x"]`, "[[1], [2, 3]]", "[{a = 1}, {a = 2}]", "[[], {}]",
		`tolist(["b", "a"])`, "tolist([2.5, 1e30])", `toset(["b", "a"])`, "toset([1, 2])", "toset([])", "range(0)", "tolist(null)",
	}
	objects = []string{"{}", "{a = 1}", `{a = "CANARY", b = [1]}`, `{a = ["x"], b = ["x", "y"]}`, "{a = null}", `tomap({a = "x", "é" = "y"})`, "tomap({a = 1})", "tomap({})"}
	others  = []string{"null", "true", "false", "tostring(null)", "tonumber(null)"}
	values  = slices.Concat(texts[:9], numbers[:8], lists, lists, objects, objects, others)
)

type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(*seed, 0))} }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// argument mostly suits its parameter.
func (g generator) argument(ty cty.Type) string {
	switch {
	case g.IntN(10) == 0:
	case ty == cty.String:
		return g.pick(texts...)
	case ty == cty.Number:
		return g.pick(numbers...)
	case ty.IsListType() || ty.IsSetType():
		return g.pick(lists...)
	case ty.IsMapType():
		return g.pick(objects...)
	}
	return g.pick(values...)
}

func (g generator) call(name string, signature *tfjson.FunctionSignature) string {
	var args []string
	for _, param := range signature.Parameters {
		args = append(args, g.argument(param.Type))
	}
	if signature.VariadicParameter != nil {
		for range g.IntN(4) {
			args = append(args, g.argument(signature.VariadicParameter.Type))
		}
	}
	return fmt.Sprintf("%s(%s)", name, strings.Join(args, ", "))
}

// validArguments are for the functions that random arguments hardly ever suit.
var validArguments = map[string][]string{
	"base64gunzip":     {`base64gzip("a")`},
	"cidrcontains":     {`"10.0.0.0/8"`, `"10.0.0.0/16"`},
	"index":            {`["b", "a", 1]`, `"a"`},
	"parseint":         {`"12"`, "16"},
	"slice":            {"[3, 1, 2]", "0", "2"},
	"textdecodebase64": {`"aGk="`, `"UTF-16BE"`},
	"textencodebase64": {`"a"`, `"UTF-16BE"`},
	"timeadd":          {`"2024-02-29T12:00:00Z"`, `"1h"`},
	"timecmp":          {`"2024-02-29T12:00:00Z"`, `"2024-02-29T12:00:00+01:00"`},
	"tobool":           {`"true"`},
	"uuidv5":           {`"dns"`, `"a"`},
}

// nearlyValidCalls returns a valid call, and calls that differ from it in one argument.
func (g generator) nearlyValidCalls(name string, signature *tfjson.FunctionSignature) []string {
	valid := validArguments[name]
	if valid == nil {
		return nil
	}
	calls := []string{name + "(" + strings.Join(valid, ", ") + ")"}
	for i := range 4 * len(valid) {
		args, changed := slices.Clone(valid), i%len(valid)
		args[changed] = g.argument(signature.Parameters[changed].Type)
		calls = append(calls, name+"("+strings.Join(args, ", ")+")")
	}
	return calls
}

func TestGeneratedCalls(t *testing.T) {
	t.Parallel()
	g, all := newGenerator(), signatures(t, acctest.ReferenceTofu)
	calls := rsaCalls(t)[:1]
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if refused(name) {
			continue
		}
		calls = append(calls, newGenerator().nearlyValidCalls(name, all[name])...)
		for range 12 * (1 + len(all[name].Parameters)) {
			// OpenTofu runs out of memory on an indent of 2^53 spaces.
			if call := g.call(name, all[name]); !strings.HasPrefix(call, "indent(9007") {
				calls = append(calls, call)
			}
		}
	}
	slices.Sort(calls)
	// Another seed is for exploring, and may by chance give a function no valid call.
	var required []string
	if *seed == 1 {
		required = offered(t)
	}
	compare(t, acctest.ReferenceTofu, inTemplates(slices.Compact(calls)), required...)
}

func (g generator) expression(depth int) string {
	if depth == 0 {
		return g.pick(g.pick(values...), g.pick(numbers...), g.pick("s", "n", "l", "o", "o.a", "l[0]", "true"))
	}
	form := g.pick("(@ + @)", "(@ * n)", "(n % @)", "(@ == @)", "(@ < n)", "(true && @)", "(-@)", "(true ? @ : @)", "(n < 0 ? @ : @)", "[@, @]", "{(@) = @}",
		"(@)[@]", "(@)[*]", "[for k, v in @ : [k, v]]", "[for v in l : @ if v != @]", `"<${@}>"`, "try(@, @)", "can(@)")
	for range strings.Count(form, "@") {
		form = strings.Replace(form, "@", g.expression(g.IntN(depth)), 1)
	}
	return form
}

func (g generator) template(depth int) string {
	var text strings.Builder
	trim := func() string { return g.pick("", "", "~") }
	directive := func(body string) { text.WriteString("%{" + trim() + " " + body + " " + trim() + "}") }
	for range 1 + g.IntN(4) {
		switch kind := g.IntN(6); {
		case kind == 0:
			text.WriteString("${" + trim() + g.pick("s", "n", "o.a", `"q"`, g.expression(0)) + trim() + "}")
		case kind == 1 && depth > 0:
			directive("if " + g.pick("true", "false", "n > 1", `"true"`, g.expression(0)))
			text.WriteString(g.template(depth - 1))
			if g.IntN(2) == 0 {
				directive("else")
				text.WriteString(g.template(depth - 1))
			}
			directive("endif")
		case kind == 2 && depth > 0:
			directive(g.pick("for s in l", "for n, s in l", "for s, n in o", "for s in []"))
			text.WriteString(g.template(depth - 1))
			directive("endfor")
		default:
			text.WriteString(g.pick("a", " ", "\n", "  b \r\n", "é", "\u0301", "$${x}", "%%{y}", "$", "%", `\n"`, "}", canary, canary+" "))
		}
	}
	return text.String()
}

func TestGeneratedTemplates(t *testing.T) {
	t.Parallel()
	g := newGenerator()
	templates := []string{
		"", "${", "${}", "%{", "%{ CANARY }", "%{ if true }", "%{ endif }", "%{ for s in l }%{ else }%{ endfor }", "${s CANARY}", `${"\CANARY"}`, "${true ? 1 : missing}",
		"${try(missing, 1)}", "${null}", "a${null}", "\uFEFFa", "${<<-E\n  a ${s}\n   b\n  E\n}", "${s /* c */}${n # c\n}", "${{a.b = 1}}", "${{s = 1, (s) = 2}}",
		strings.Repeat("text $a\n  ${~ s ~}  \n%{ if n > 1 ~}\n b\n%{ endif ~}\nc\nd\n", 100),
	}
	for range 300 {
		templates = append(templates, g.template(2), "${"+g.expression(3)+"}")
	}
	var calls []string
	for _, template := range templates {
		calls = append(calls, fmt.Sprintf(`templatestring(%s, { s = "x", n = 2, l = ["p", "q"], o = { a = 1 } })`, quote(template)))
	}
	for _, vars := range slices.Concat(objects, []string{"[]", `"a"`, "tomap(null)", `{"a b" = 1}`, `{"1a" = 1}`, `{a = 1, "b-c" = 1, _d = 1}`, `{a = 1, "" = 1}`}) {
		calls = append(calls, fmt.Sprintf(`templatestring("$${a}", %s)`, vars), fmt.Sprintf(`templatestring(1, %s)`, vars))
	}
	compare(t, acctest.ReferenceTofu, prefixed(calls), "templatestring")
}

func TestConvert(t *testing.T) {
	t.Parallel()
	types := []string{
		"string", "number", "bool", "any", "list(string)", "list(any)", "set(number)", "set(any)", "map(string)", "map(any)", "map(list(any))", "list(list(number))",
		"tuple([any, string])", "tuple([])", "object({})", "object({ a = string })", `object({ a = optional(number, "7"), c = optional(list(string), [for v in [1] : v]) })`,
		"list(object({ a = optional(any), b = optional(object({ c = optional(bool, true) }), {}) }))", "set(object({ a = string }))",
	}
	var pairs []pair
	add := func(value, ty string) {
		pairs = append(pairs, pair{native: fmt.Sprintf("convert(%s, %s)", value, ty), guard: fmt.Sprintf("provider::guard::convert(%s, %s)", value, quote(ty))})
	}
	for _, ty := range types {
		for _, value := range slices.Concat(texts[:9], numbers[:2], numbers[10:14], lists, objects, others, []string{"[{}, { b = {} }, null]", `tolist([{ a = "1", z = 1 }])`}) {
			add(value, ty)
		}
	}
	for _, invalid := range []string{
		`"string"`, "list(string, string)", "optional(string)", "object({ a = optional(number, true) })", `object({ a = optional(string, upper("a")) })`, `object({ "a b" = string })`, "tuple(string)", "1",
	} {
		add("{}", invalid)
	}
	compare(t, acctest.ReferenceTerraform, pairs, "convert")
}

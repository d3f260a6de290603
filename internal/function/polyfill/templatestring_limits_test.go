package polyfill

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// render gives a template the variables t, which is the template itself, r, of 1,000 numbers, and mb, a megabyte of text.
func render(template string) (cty.Value, error) {
	numbers := make([]cty.Value, 1000)
	for i := range numbers {
		numbers[i] = cty.NumberIntVal(int64(i))
	}
	vars := cty.ObjectVal(map[string]cty.Value{"t": cty.StringVal(template), "r": cty.ListVal(numbers), "mb": cty.StringVal(strings.Repeat("a", 1<<20))})
	return function.New(renderer{}.spec()).Call([]cty.Value{cty.StringVal(template), vars})
}

// iterate feeds an expression of x into itself.
func iterate(times int, start, step string) string {
	return "${" + strings.Repeat("[for x in ", times) + "[" + start + "]" + strings.Repeat(" : "+step+"]", times) + " == null}"
}

func often(body string) string {
	return "%{ for i in r }%{ for j in r }" + body + "%{ endfor }%{ endfor }"
}

func yamlAliases(levels int) string {
	text := `a0: &a0 [x, x]\n`
	for i := range levels {
		text += fmt.Sprintf(`a%d: &a%[1]d [*a%d, *a%[2]d]\n`, i+1, i)
	}
	return `${yamldecode("` + text + `")}`
}

type blowUp struct {
	name, template string
	want           error
}

func blowUps() []blowUp {
	return []blowUp{
		{"a long template", strings.Repeat("a", limits.MaxSourceBytes+1), limits.ErrSourceSize},
		{"deep brackets", "${" + strings.Repeat("(", 100_000), limits.ErrDepth},
		{"deep directives", strings.Repeat("%{ if true }", 1000), limits.ErrDepth},
		{"recursion", "${templatestring(t, { t = t })}", limits.ErrDepth},
		{"recursion inside deep brackets", "${" + strings.Repeat("(", 250) + "templatestring(t, { t = t })" + strings.Repeat(")", 250) + "}", limits.ErrDepth},
		{"recursion that branches", "${templatestring(t, { t = t })}${templatestring(t, { t = t })}", limits.ErrDepth},
		{"recursion that branches in a tuple", "${[templatestring(t, { t = t }), templatestring(t, { t = t })]}", limits.ErrDepth},
		{"a limit inside can, after another error", `${can([r.a, indent(1e15, "a")])}`, limits.ErrResultSize},
		{"a tuple that doubles", iterate(60, "mb", "[x, x]"), limits.ErrResultSize},
		{"recursion inside try", `${try(templatestring(t, { t = t }), "")}`, limits.ErrDepth},
		{"a large result", often("${mb}"), limits.ErrResultSize},
		{"a string that doubles", iterate(60, `"a"`, `"${x}${x}"`), limits.ErrResultSize},
		{"a value that deepens", iterate(100, "1", "[[[x]]]"), limits.ErrDepth},
		{"a number that squares", iterate(60, "10", "x * x"), limits.ErrExponent},
		{"escapes that double", iterate(60, `"\""`, "jsonencode(x)"), limits.ErrResultSize},
		{"a huge literal", "a${1e30000000}", limits.ErrExponent},
		{"a huge operand", `${"1e600000000" + 1}`, limits.ErrExponent},
		{"a huge literal index", `${r["1e600000000"]}`, limits.ErrExponent},
		{"a huge index", `${r[lower("1e600000000")]}`, limits.ErrExponent},
		{"a huge argument", `${try(ceil("1e600000000"), 0)}`, limits.ErrExponent},
		{"a huge term", `${sum(["1e-600000000", 1])}`, limits.ErrExponent},
		{"a huge default", `${lookup(tomap({ a = 1 }), "b", "1e30000000")}`, limits.ErrExponent},
		{"a huge number to format", `${format("%[2]s%[1]d", "1e30000000", 1)}`, limits.ErrExponent},
		{"many digits", `${tonumber(replace(mb, "a", "1"))}`, limits.ErrExponent},
		{"many digits to parseint", "${parseint(mb, 16)}", limits.ErrExponent},
		{"a format's width", `${format("%99999999999999999999s", "")}`, limits.ErrResultSize},
		{"a format's precision", `${format("%.2000000000f", 1)}`, limits.ErrResultSize},
		{"a format that repeats", `${format(replace(substr(mb, 0, 1000), "a", "%[1]s"), mb)}`, limits.ErrResultSize},
		{"a format for each row", `${formatlist("%s%s", r, mb)}`, limits.ErrResultSize},
		{"indent", `${indent(1e15, "a")}`, limits.ErrResultSize},
		{"join", "${join(mb, r)}", limits.ErrResultSize},
		{"replace", `${replace(mb, "", mb)}`, limits.ErrResultSize},
		{"replace with references", `${replace(mb, "/.+/", replace(substr(mb, 0, 1000), "a", "$0"))}`, limits.ErrResultSize},
		{"setproduct", "${setproduct(r, r, r, r)}", limits.ErrResultSize},
		{"a long namespace", "${a" + strings.Repeat("::a", 100_000) + "()}", limits.ErrDepth},
		{"deep JSON", `${jsondecode(replace(mb, "a", "["))}`, limits.ErrDepth},
		{"a huge number in JSON", `${jsondecode("[1e30000000]")}`, limits.ErrExponent},
		{"deep YAML", `${yamldecode(replace(mb, "a", "- "))}`, limits.ErrDepth},
		{"YAML aliases", yamlAliases(60), limits.ErrResultSize},
		{"a huge key in YAML", `${yamldecode("1.0e+30000000: a")}`, limits.ErrExponent},
	}
}

func TestTemplatesStopAtALimit(t *testing.T) {
	for _, row := range blowUps() {
		t.Run(row.name, func(t *testing.T) {
			if _, err := render(row.template); !errors.Is(err, row.want) || len(err.Error()) > 400 {
				t.Errorf("got %.500v, want a short error with: %v", err, row.want)
			}
		})
	}
}

func TestLargeTemplatesStayWithinTheLimits(t *testing.T) {
	for _, row := range []struct {
		name, template string
		length         int
	}{
		{"the longest template", strings.Repeat("a line of text.\n", limits.MaxSourceBytes/16), limits.MaxSourceBytes},
		{"many interpolations", strings.Repeat("n = ${r[7]}\n", 50_000), 300_000},
		{"a long block of lines", "%{ if true }" + strings.Repeat("a line of text.\n", 10_000) + "%{ endif }", 160_000},
		{"a million iterations", often("."), 1_000_000},
		{"30 MiB", "%{ for i in range(30) }${mb}%{ endfor }", 30 << 20},
		{"length in a loop", "%{ for l in [flatten([for i in range(20) : r])] }%{ for i, _ in l }%{ if i < length(l) - 1 },%{ endif }%{ endfor }%{ endfor }", 19_999},
		{"a long join", `${join("", flatten([for i in range(100) : [for j in r : "."]]))}`, 100_000},
		{"large sets", `${join("", setunion([for s in [flatten([for i in range(10) : [for j in r : format("%d%03d", i, j)]])] : [s, s]][0]...))}`, 40_000},
		{"many matches", `${replace(mb, "/a{8}/", "b")}`, 1 << 17},
		{"recursion that ends", `${templatestring(` + "\"$${templatestring(u, { u = u, n = 200 })}\"" + `, { u = "%%{ if n > 0 }.$${templatestring(u, { u = u, n = n - 1 })}%%{ endif }" })}`, 200},
		{"a search for each element", `%{ for l in [[for n in concat(r, r) : "u${n}"]] }%{ for u in l }${contains(l, u) ? "." : ""}%{ endfor }%{ endfor }`, 2000},
		{"a key that looks like a huge number", `${{ "1e3000000" = "a" }["1e3000000"]}${{ "1e3000000" = "a" }[lower("1e3000000")]}`, 2},
		{"try in try", "${" + strings.Repeat("try(", 100) + `"a"` + strings.Repeat(")", 100) + "}", 1},
	} {
		t.Run(row.name, func(t *testing.T) {
			result, err := render(row.template)
			if err != nil {
				t.Fatal(err)
			}
			if got := len(result.AsString()); got != row.length {
				t.Errorf("got %d bytes, want %d", got, row.length)
			}
		})
	}
}

func BenchmarkTemplateLimits(b *testing.B) {
	for _, row := range blowUps() {
		b.Run(row.name, func(b *testing.B) {
			for b.Loop() {
				_, _ = render(row.template)
			}
		})
	}
}

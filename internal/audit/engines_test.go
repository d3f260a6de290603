package audit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/valuegen"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A planting is an expression with one planted key, and a type for it in which LEAF stands for the type of the
// object that has that key.
type planting struct{ expr, ty string }

type planter struct {
	valuegen.Generator

	t      *testing.T
	locals []string
}

func (p *planter) plant(depth int) planting {
	if depth == 0 {
		return planting{p.disguise(`{ name = "a", planted = "MARK" }`, "merge(E, {})", "tomap(E)"), "LEAF"}
	}
	inner := p.plant(depth - 1)
	switch p.IntN(4) {
	case 0:
		expr := p.disguise("["+inner.expr+"]", "concat([], E)", "tolist(E)", "toset(E)", "[for v in E : v]")
		return planting{expr, valuegen.Pick(p.Generator, "list", "set") + "(" + inner.ty + ")"}
	case 1:
		expr := p.disguise("{ k = "+inner.expr+" }", "merge({}, E)", "tomap(E)", "{ for k, v in E : upper(k) => v }")
		return planting{expr, "map(" + inner.ty + ")"}
	case 2:
		return planting{p.disguise(`["a", `+inner.expr+"]", "[for v in E : v]"), "tuple([string, " + inner.ty + "])"}
	default:
		ty, value := p.neighbor()
		expr := p.disguise("{ a = "+inner.expr+", b = "+value+" }", "merge(E, {})", "{ for k, v in E : k => v }")
		return planting{expr, "object({ a = " + inner.ty + ", b = " + ty + " })"}
	}
}

// neighbor returns a generated type and a value that fits it.
func (p *planter) neighbor() (ty, value string) {
	for {
		// With these two, a value that converts once need not convert again.
		if ty = p.Type(2); !strings.Contains(ty, "any") && !strings.Contains(ty, "set(") {
			parsed, err := safehcl.ParseType(ty)
			acctest.Must(p.t, err)
			return ty, string(hclwrite.TokensForValue(p.Value(parsed.Constraint)).Bytes())
		}
	}
}

// disguise wraps an expression in a form that keeps its content. In a form, E stands for the expression.
func (p *planter) disguise(expr string, forms ...string) string {
	forms = append(forms, "E", "(E)", "(true ? E : null)", "try(E, null)", "coalesce(E)", "[E][0]", "{ x = E }.x", "local")
	form := valuegen.Pick(p.Generator, forms...)
	if form != "local" {
		return strings.Replace(form, "E", expr, 1)
	}
	p.locals = append(p.locals, local(fmt.Sprint("l", len(p.locals)), expr))
	return fmt.Sprint("local.l", len(p.locals)-1)
}

// A planted key passes through two types. The audit must report it exactly where the engine does not deliver it.
func TestTheAuditAgreesWithTheEnginesOnWhatIsDropped(t *testing.T) {
	t.Parallel()
	for seed, engine := range []string{"terraform-1.15.5", "opentofu-1.11.5"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			const cases = 100
			w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
			p := &planter{Generator: valuegen.New(uint64(seed), 0), t: t}
			for i := range cases {
				p.locals = p.locals[:0]
				planted, dir := p.plant(p.IntN(4)), fmt.Sprint("m", i)
				withLeaf := func() string {
					return strings.Replace(planted.ty, "LEAF", valuegen.Pick(p.Generator, "any", "map(string)",
						"object({ name = string })", "object({ name = string, planted = optional(string) })"), 1)
				}
				config := strings.Join(p.locals, "") + call(dir, planted.expr) +
					fmt.Sprintf("output %q { value = strcontains(jsonencode(module.%[1]s.out), \"MARK\") }\n", dir)
				files{
					dir + ".tf":            strings.NewReplacer("local.l", "local."+dir+"_", "{\n  l", "{\n  "+dir+"_").Replace(config),
					dir + "/main.tf":       variable(withLeaf()) + call("child", "var.in") + `output "out" { value = module.child.out }`,
					dir + "/child/main.tf": variable(withLeaf()) + `output "out" { value = var.in }`,
				}.WriteTo(t, w.Dir)
			}

			reported := map[string]bool{}
			for _, found := range Run(load(t, w.Dir), Request{Notes: true}) {
				if !strings.Contains(found.Summary, `"planted"`) {
					t.Errorf("%s: %s", found.Range, found.Message())
				}
				reported[strings.TrimSuffix(found.Range.Filename, ".tf")] = true
			}
			dropped := 0
			for name, output := range w.SavedPlan().OutputChanges {
				if output.After == false {
					dropped++
				}
				if output.After == reported[name] {
					t.Errorf("delivered and reported are both %v:\n%s%s%s", output.After,
						w.Read(name+".tf"), w.Read(name+"/main.tf"), w.Read(name+"/child/main.tf"))
				}
			}
			if dropped < cases/5 || dropped > cases*4/5 {
				t.Errorf("the engine dropped %d of %d keys, which tests only one side", dropped, cases)
			}
		})
	}
}

package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// A generator writes a tree of modules that the engines can apply. Everything refers only to what was written
// before it, so there is no cycle. References sit in [value, references...][0], which passes on no change:
// a resource changes only if it reads the file rev.
type generator struct {
	*rand.Rand

	// validations is whether a variable's validation may refer to other things, which takes version 1.9.
	validations bool
	files       files
}

func generate(seed uint64, steps int, validations bool) files {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), validations: validations, files: files{"rev": "0"}}
	g.module(".", 0, steps)
	return g.files
}

// A draft is a module that is being written.
type draft struct {
	strings.Builder

	// values can stand in an expression, and targets in depends_on.
	values, targets []string
	inputs, outputs []string
	// providers has the configurations of guard that can be used so far.
	providers []string
	called    map[string]*draft
}

func (d *draft) printf(format string, args ...any) { fmt.Fprintf(&d.Builder, format+"\n", args...) }

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// some favours what is recent, which makes long chains.
func (g *generator) some(pool []string, most int) []string {
	var picked []string
	for range min(g.IntN(most+1), len(pool)) {
		picked = append(picked, g.oneOf(pool[max(0, len(pool)-4-g.IntN(len(pool))):]...))
	}
	return picked
}

func (g *generator) expr(d *draft, value string, most int) string {
	return "[" + strings.Join(append([]string{value}, g.some(d.values, most)...), ", ") + "][0]"
}

func (g *generator) dependsOn(d *draft) string {
	if targets := g.some(d.targets, 1); len(targets) > 0 && g.IntN(2) == 0 {
		return "depends_on = [" + targets[0] + "]"
	}
	return ""
}

func (g *generator) module(dir string, depth, steps int) *draft {
	d := &draft{called: map[string]*draft{}}
	d.printf("%s\nvariable \"n\" {\ndefault = 1\n}", acctest.RequiredProviders)
	if depth > 0 {
		d.providers = []string{"guard"}
	}
	for i := range steps {
		switch roll := g.IntN(20); {
		case depth > 0 && (i == 0 || roll < 3):
			g.variable(d, fmt.Sprint("v", i))
		case depth > 0 && (i == steps-1 || roll < 5) && g.IntN(4) > 0:
			d.printf("output \"o%d\" {\nvalue = %s\n%s\n}", i, g.expr(d, "1", 2), g.dependsOn(d))
			d.outputs = append(d.outputs, fmt.Sprint("o", i))
		case depth == 0 && (i == 2 || i > 2 && roll < 2):
			g.provider(d, i)
		case roll < 7:
			d.printf("locals {\nl%d = %s\n}", i, g.expr(d, "1", 2))
			d.values = append(d.values, fmt.Sprint("local.l", i))
		case roll < 8:
			d.printf("data \"terraform_remote_state\" \"d%d\" {\ncount = 0\nbackend = %s\n%s\n}", i,
				g.expr(d, `"local"`, 2), g.dependsOn(d))
			d.values = append(d.values, fmt.Sprint("data.terraform_remote_state.d", i))
		case roll < 13-depth*2 && len(d.providers) > 0:
			g.call(d, dir, fmt.Sprint("m", i), depth)
		default:
			g.resource(d, fmt.Sprint("r", i))
		}
	}
	g.files[dir+"/main.tf"] = d.String()
	return d
}

func (g *generator) variable(d *draft, name string) {
	// Draw in any case, so that a seed gives one tree for all engines.
	rule := fmt.Sprintf("validation {\ncondition = %s\nerror_message = \"No.\"\n}", g.expr(d, "var."+name+" != 0", 1))
	if g.IntN(3) > 0 || !g.validations {
		rule = ""
	}
	d.printf("variable %q {\ndefault = 1\n%s\n}", name, rule)
	d.values, d.inputs = append(d.values, "var."+name), append(d.inputs, name)
}

func (g *generator) provider(d *draft, i int) {
	name, alias := "guard", ""
	if len(d.providers) > 0 {
		name, alias = fmt.Sprint("guard.p", i), fmt.Sprintf(`alias = "p%d"`, i)
	}
	d.printf("provider \"guard\" {\n%s\nmode = %s\n}", alias, g.expr(d, `"enforce"`, 1))
	d.providers = append(d.providers, name)
}

func (g *generator) resource(d *draft, name string) {
	resourceType, argument, provider := "terraform_data", "input", ""
	if len(d.providers) > 0 && g.IntN(5) == 0 {
		resourceType, argument, provider = "guard_anchor", "value", "provider = "+g.oneOf(d.providers...)
	}
	address := resourceType + "." + name
	repeat, forms := "", []string{address, address + "." + argument}
	switch g.IntN(9) {
	case 0:
		repeat, forms = "count = "+g.expr(d, "2", 1), []string{address + "[*]." + argument, address + "[0]"}
	case 1:
		repeat, forms = `for_each = toset(["a", "b"])`, []string{address, address + `["a"]`}
	case 2, 3:
		repeat, forms = "count = var.n > 0 ? 1 : 0", []string{address, "try(" + address + "[0], 0)"}
	case 4:
		repeat, forms = "count = 0", []string{address}
	}
	revision := g.oneOf(`file("rev")`, `file("rev")`, `var.n > 0 ? file("rev") : ""`, `var.n > 0 ? "" : file("rev")`, `""`)
	extra := g.oneOf("", "", "", "", "connection {\nhost = "+g.expr(d, `"x"`, 1)+"\n}",
		"lifecycle {\nprecondition {\ncondition = var.n >= 0\nerror_message = "+g.expr(d, `"No."`, 1)+"\n}\n}")
	d.printf("resource %q %q {\n%s\n%s\n%s = %s\n%s\n%s\n}", resourceType, name, provider, repeat, argument,
		g.expr(d, revision, 2), g.dependsOn(d), extra)
	d.values, d.targets = append(d.values, forms...), append(d.targets, address)
}

func (g *generator) call(d *draft, dir, name string, depth int) {
	// One call in five is to the folder of the last.
	folder := fmt.Sprint("f", len(d.called)-1)
	if len(d.called) == 0 || g.IntN(5) > 0 {
		folder = fmt.Sprint("f", len(d.called))
		d.called[folder] = g.module(dir+"/"+folder, depth+1, 2+g.IntN(9))
	}
	child, address := d.called[folder], "module."+name

	repeat, instance := "n = var.n", address
	switch g.IntN(6) {
	case 0:
		repeat, instance = "count = "+g.expr(d, "2", 1)+"\nn = count.index", address+"[0]"
	case 1:
		repeat, instance = "for_each = { a = 0, b = 1 }\nn = each.value", address+`["b"]`
	}
	d.printf("module %q {\nsource = \"./%s\"\n%s\n%s", name, folder, repeat, g.oneOf("", g.dependsOn(d)))
	if depth == 0 && g.IntN(3) == 0 {
		d.printf("providers = { guard = %s }", g.oneOf(d.providers...))
	}
	for _, input := range child.inputs {
		if g.IntN(5) > 0 {
			d.printf("%s = %s", input, g.expr(d, "1", 2))
		}
	}
	d.printf("}")

	d.values, d.targets = append(d.values, g.oneOf(address, "try("+instance+", 0)")), append(d.targets, address)
	for _, output := range slices.Backward(child.outputs) {
		d.values, d.targets = append(d.values, instance+"."+output), append(d.targets, address+"."+output)
	}
}

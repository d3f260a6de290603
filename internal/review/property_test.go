package review_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var repositories = flag.Int("repositories", 2, "how many repositories the property test generates for each engine")

// A generator writes a repository from named choices. An edit is another answer to a few of them.
type generator struct {
	random  *rand.Rand
	choices map[string]int
	// asked has the names of the choices that the last repository had, each with its number of options.
	asked map[string]int
}

func (g *generator) pick(name string, options ...string) string {
	if _, isChosen := g.choices[name]; !isChosen {
		g.choices[name] = g.random.IntN(1 << 20)
	}
	g.asked[name] = len(options)
	return options[g.choices[name]%len(options)]
}

// mostly picks the first option three times in four.
func (g *generator) mostly(name, usual string, others ...string) string {
	return g.pick(name, append(slices.Repeat([]string{usual}, 3*len(others)), others...)...)
}

// text returns an expression that gives a string. inputs are those that it can be made from.
func (g *generator) text(name string, inputs []string) string {
	form := g.pick(name+" form", "%s", "%s", "%s", `"${%s}-a"`, `"${%s}-b"`, "lower(%s)", "md5(%s)", "jsonencode({ a = %s })",
		`jsonencode({ b = %s })`, `coalesce(%s, "c")`, `var.on ? %s : "off"`, `join("-", [%s, var.name])`)
	// The latest are the likeliest, which makes long chains.
	return fmt.Sprintf(form, g.pick(name+" input", slices.Concat(inputs, inputs[max(0, len(inputs)-3):])...))
}

// value returns an expression of any type.
func (g *generator) value(name string, inputs []string) string {
	form := g.mostly(name+" shape", "TEXT", "[TEXT]", "tolist([TEXT])", "{ a = TEXT, b = 1 }", `{ a = TEXT, b = "1" }`,
		`toset([TEXT, "z"])`, `toset(["z", TEXT])`, "null", "[]", "var.names", "sensitive(TEXT)")
	return strings.ReplaceAll(form, "TEXT", g.text(name, inputs))
}

// repeated returns the count or for_each of a block, what its instances can read, and a format that reads one of them.
func (g *generator) repeated(name string) (argument string, own []string, read string) {
	switch argument = g.pick(name+" repetition", "", "", "", "count = var.on ? 1 : 0", "count = length(var.names)", "for_each = toset(var.names)"); {
	case strings.HasPrefix(argument, "count = length"):
		return argument, []string{"var.names[count.index]"}, `try(%s[0].%s, "none")`
	case strings.HasPrefix(argument, "count"):
		return argument, nil, `try(%s[0].%s, "none")`
	case argument != "":
		return argument, []string{"each.key"}, `try(%s["a"].%s, "none")`
	}
	return "", nil, "%s.%s"
}

// named returns the label of a block, and perhaps a block that moves it there.
func (g *generator) named(name, prefix, label string) (chosen, moved string) {
	if g.mostly(name+" name", "", "new") == "" {
		return label, ""
	}
	return label + "_new", g.pick(name+" moved", "", fmt.Sprintf("moved {\n  from = %s%s\n  to = %[1]s%[2]s_new\n}\n", prefix, label))
}

// blocks returns some resources, data sources and local values, each of which can read those before it.
func (g *generator) blocks(where string, count int, inputs []string) (code string, outputs, resources []string) {
	for i := range count {
		name := fmt.Sprint(where, " ", i)
		if g.mostly(name+" presence", "", "absent") != "" {
			continue
		}
		// The type stays, as a moved block could not change it.
		kind := []string{"terraform_data", "terraform_data", "null_resource", "random_id", "data", "local"}[(i+len(where))%6]
		switch kind {
		case "local":
			code += fmt.Sprintf("locals {\n  l%d = %s\n}\n", i, g.text(name, inputs))
			inputs = append(inputs, fmt.Sprint("local.l", i))
			continue
		case "data":
			waits := ""
			if len(resources) > 0 {
				waits = g.pick(name+" waits", "", "depends_on = ["+g.pick(name+" for", resources...)+"]")
			}
			code += fmt.Sprintf("data \"null_data_source\" \"d%d\" {\n  inputs = { a = %s }\n  %s\n}\n", i, g.text(name, inputs), waits)
			inputs = append(inputs, fmt.Sprintf("data.null_data_source.d%d.outputs.a", i))
			continue
		}
		label, moved := g.named(name, kind+".", fmt.Sprint("r", i))
		repetition, own, read := g.repeated(name)
		own = slices.Concat(inputs, own)
		body, forcing, attribute := "", "", "id"
		switch kind {
		case "terraform_data":
			body, forcing = "input = "+g.text(name+" input", own)+"\n  triggers_replace = "+g.value(name+" triggers", own), "triggers_replace"
			attribute = g.pick(name+" attribute", "id", "output", "input")
		case "null_resource":
			body, forcing = "triggers = { a = "+g.text(name, own)+", b = "+g.mostly(name+" b", "1", `"1"`, "2", "null")+" }", "triggers"
		default:
			body, forcing = "byte_length = "+g.mostly(name+" length", "4", `"4"`, "5")+"\n  keepers = { a = "+g.text(name, own)+" }", "keepers"
			attribute = g.pick(name+" attribute", "id", "hex")
		}
		lifecycle := g.mostly(name+" lifecycle", "", "ignore_changes = ["+forcing+"]", "ignore_changes = all", "create_before_destroy = true")
		if len(resources) > 0 {
			lifecycle += "\n" + g.mostly(name+" trigger", "", "replace_triggered_by = ["+g.pick(name+" triggered", resources...)+"]")
		}
		code += fmt.Sprintf("resource %q %q {\n  %s\n  %s\n  lifecycle {\n%s\n  }\n}\n%s", kind, label, repetition, body, lifecycle, moved)
		inputs = append(inputs, fmt.Sprintf(read, kind+"."+label, attribute))
		// The engines refuse a trigger on a block that has no instances.
		if repetition == "" {
			resources = append(resources, kind+"."+label)
		}
	}
	return code, inputs, resources
}

// repository has a root module with two variables files, another root module, and a module that both call.
func (g *generator) repository() acctest.Files {
	g.asked = map[string]int{}
	names := func(name string) string {
		return g.pick(name, `["a", "b"]`, `["a", "b", "c"]`, `["z", "a", "b"]`, `["b"]`)
	}
	variables := func(where string) string {
		return fmt.Sprintf("variable \"on\" {\n  default = %s\n}\nvariable \"names\" {\n  default = %s\n}\nvariable \"name\" {}\n",
			g.mostly(where+" on", "true", "false"), names(where+" names"))
	}
	literals := []string{`"a"`, `"B"`, "var.name", `file("${path.module}/data.txt")`}
	code, outputs, _ := g.blocks("mod", 6, literals)
	files := acctest.Files{
		"modules/m/main.tf":  variables("mod") + code + "output \"out\" {\n  value = " + g.text("mod output", outputs) + "\n}\n",
		"modules/m/data.txt": g.pick("mod data", "one", "two"),
		"b/terraform.tfvars": "name = " + g.pick("b name", `"x"`, `"y"`) + "\n",
	}
	for _, root := range []string{"a", "b"} {
		code, inputs, resources := g.blocks(root, 5, literals)
		label, moved := g.named(root+" call", "module.", "m")
		repetition, own, read := g.repeated(root + " call")
		waits := ""
		if len(resources) > 0 {
			waits = g.pick(root+" call waits", "", "depends_on = ["+g.pick(root+" call for", resources...)+"]")
		}
		code += fmt.Sprintf("module %q {\n  source = \"../modules/m\"\n  %s\n  %s\n  name = %s\n  %s\n}\n%s", label, repetition, waits,
			g.text(root+" call", slices.Concat(inputs, own)), g.pick(root+" call names", "", "names = var.names"), moved)
		code += fmt.Sprintf("resource \"terraform_data\" \"last\" {\n  triggers_replace = %s\n}\n", fmt.Sprintf(read, "module."+label, "out"))
		files[root+"/main.tf"], files[root+"/data.txt"] = variables(root)+code, g.pick(root+" data", "one", "two")
	}
	for _, name := range []string{"dev", "prod"} {
		files["a/"+name+".tfvars"] = "name = " + g.pick(name+" name", `"x"`, `"y"`, `"X"`) + "\n" +
			g.pick(name+" on", "", "on = true\n", "on = false\n") + g.pick(name+" sets", "", "names = "+names(name+" names")+"\n")
	}
	return files
}

// A missed destroy is worse than no review. So whatever is edited, a review has all that the real plan does or calls it
// undecided, invents nothing, and calls a deployment unaffected only if that plans no change.
func TestAReviewAgreesWithThePlan(t *testing.T) {
	t.Parallel()
	const editsOfEach = 5
	acctest.OnBothEngines(t, func(t *testing.T, engine acctest.Engine) {
		var total score
		for seed := range uint64(*repositories) {
			if engine.Tofu {
				seed += 1000
			}
			g := &generator{random: rand.New(rand.NewPCG(seed, 0)), choices: map[string]int{}}
			base := g.repository()
			r := newRepository(t, engine, base)
			r.AddProvider("null")
			r.AddProvider("random")
			r.deploy()
			deployed, asked := g.choices, slices.Sorted(maps.Keys(g.asked))
			for edit := range editsOfEach {
				g.choices = maps.Clone(deployed)
				for range 2 + g.random.IntN(5) {
					g.choices[asked[g.random.IntN(len(asked))]] = g.random.IntN(1 << 20)
				}
				r.save(g.repository())
				for _, one := range deploymentsOf(t, r.review()) {
					total.compare(t, one, r.plan(one))
				}
				if t.Failed() {
					t.Fatalf("seed %d, edit %d:\n%s", seed, edit, r.git("diff", "--unified=200"))
				}
			}
		}
		t.Logf("guard decided %d of %d replacements and destroys", total.decided, total.planned)
		if total.decided*2 < total.planned || total.planned == 0 {
			t.Errorf("guard decided only %d of %d replacements and destroys", total.decided, total.planned)
		}
	})
}

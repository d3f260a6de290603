package why_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var trees = flag.Int("trees", 8, "how many generated trees to compare with each engine")

// A generator writes modules whose blocks wait for earlier ones in every way. All their values are known.
type generator struct {
	*rand.Rand

	files files
}

// module writes one, whose resources are updated while var.changed has a certain digit.
func (g generator) module(dir string, depth int) {
	// values can be read, and entries can be in a depends_on.
	values, entries := []string{"var.in"}, []string{"var.in"}
	value := func() string { return fmt.Sprintf(`[%s, "known"][1]`, values[g.IntN(len(values))]) }
	dependsOn := func(chance int) string {
		if g.IntN(chance) > 0 {
			return ""
		}
		return fmt.Sprintf("depends_on = [%s]\n", entries[g.IntN(len(entries))])
	}

	source := acctest.RequiredProviders + "variable \"in\" { default = 1 }\nvariable \"changed\" { default = \"\" }\n"
	for i := range 6 {
		name := fmt.Sprint("b", i)
		switch choice := g.IntN(8); {
		case choice < 3:
			count, address := []string{"", "", "count = 0", "count = 1"}[g.IntN(4)], "terraform_data."+name
			source += fmt.Sprintf("resource \"terraform_data\" %q {\n%s\ninput = [%s, strcontains(var.changed, \"%d\")]\n%s}\n",
				name, count, value(), g.IntN(6), dependsOn(4))
			values, entries = append(values, address), append(entries, address)
			if count == "count = 1" {
				values, entries = append(values, address+"[0].input"), append(entries, address+"[0]")
			}
		case choice == 3:
			source += fmt.Sprintf("locals { %s = %s }\n", name, value())
			values, entries = append(values, "local."+name), append(entries, "local."+name)
		case choice < 6 || depth == 0:
			var condition string
			if g.IntN(4) == 0 {
				condition = "lifecycle {\npostcondition {\ncondition = self.passed\nerror_message = \"No.\"\n}\n}\n"
			}
			source += fmt.Sprintf("data \"guard_check\" %q {\nwarnings = slice([%s], 0, 0)\n%s%s}\n", name, value(), dependsOn(4), condition)
			values, entries = append(values, "data.guard_check."+name), append(entries, "data.guard_check."+name)
		default:
			g.module(path.Join(dir, name), depth-1)
			source += fmt.Sprintf("module %q {\nsource = \"./%[1]s\"\nin = %s\nchanged = var.changed\n%s}\n", name, value(), dependsOn(2))
			values, entries = append(values, "module."+name+".out"), append(entries, "module."+name, "module."+name+".out")
		}
	}
	g.files[path.Join(dir, "main.tf")] = source + fmt.Sprintf("output \"out\" { value = %s }\n", value())
}

func TestTheGraphDefersWhatThePlanDefers(t *testing.T) {
	t.Parallel()
	config := files{"main.tf": `variable "changed" { default = "" }` + "\n"}
	for seed := range uint64(*trees) {
		name := fmt.Sprint("t", seed)
		generator{rand.New(rand.NewPCG(seed, 0)), config}.module(name, 2)
		config["main.tf"] += fmt.Sprintf("module %q {\nsource = \"./%[1]s\"\nchanged = var.changed\n}\n", name)
	}
	for name, engine := range map[string]module.Engine{acctest.ReferenceTerraform: module.Terraform, acctest.ReferenceTofu: module.OpenTofu} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := acctest.NewOn(t, acctest.Pinned(t, name), "")
			config.WriteTo(t, w.Dir)
			w.Init().OK()
			tree, err := module.Load(w.Dir)
			acctest.Must(t, err)
			holding := graph.New(tree, graph.TraitsOf(engine, "")).DeferringResources()

			compareDeferrals(t, w, holding, "")
			w.Apply().OK()
			for _, changed := range []string{"0", "1", "23"} {
				compareDeferrals(t, w, holding, changed)
			}
		})
	}
}

func compareDeferrals(t *testing.T, w *acctest.Workspace, holding map[string][]string, changed string) {
	t.Helper()
	changing, deferred := map[string]bool{}, map[string]bool{}
	for _, change := range w.SavedPlan("-var=changed=" + changed).ResourceChanges {
		address := strings.TrimSuffix(change.Address, "[0]")
		if change.Change.Actions.Read() {
			deferred[address] = true
		} else {
			changing[address] = !change.Change.Actions.NoOp()
		}
	}
	t.Logf("%d data sources are deferred", len(deferred))
	if len(deferred) == 0 {
		t.Errorf("the change %q defers nothing", changed)
	}
	for data, resources := range holding {
		if slices.ContainsFunc(resources, func(address string) bool { return changing[address] }) && !deferred[data] {
			t.Errorf("the change %q does not defer %s, which waits for %q", changed, data, resources)
		} else if slices.ContainsFunc(resources, func(address string) bool { return changing[address] }) {
			delete(deferred, data)
		}
	}
	if len(deferred) > 0 {
		t.Errorf("the change %q also defers %q", changed, slices.Sorted(maps.Keys(deferred)))
	}
}

package provider_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const (
	orderRoute = "module.network.terraform_data.nat_route"
	orderNodes = "module.cluster.terraform_data.nodes"

	orderUnordered = `module "network" {
  source = "../modules/network"
}

module "cluster" {
  source     = "../modules/cluster"
  subnet_ids = module.network.subnet_ids
}
`
)

// orderWorkspace returns an empty root module beside the guide's modules. The route is slow to come
// and the nodes are slow to go, so that they overlap unless they are ordered.
func orderWorkspace(t *testing.T) *acctest.Workspace {
	t.Helper()
	w := acctest.New(t, "")
	w.Dir = filepath.Join(w.Dir, "root")
	w.Copy("examples/guides/ordering/modules", "../modules")
	const slow = "resource \"terraform_data\" %q {\n  provisioner \"local-exec\" {\n    when = %s\n    command = \"sleep 0.3\"\n  }\n}\n"
	w.Write("../modules/network/override.tf", fmt.Sprintf(slow, "nat_route", "create"))
	w.Write("../modules/cluster/override.tf", fmt.Sprintf(slow, "nodes", "destroy"))
	w.Write("versions.tf", acctest.RequiredProviders)
	return w
}

func orderHoldsThroughLifecycle(w *acctest.Workspace) {
	created := []string{orderRoute + ": Creation complete", orderNodes + ": Creating..."}
	destroyed := []string{orderNodes + ": Destruction complete", orderRoute + ": Destroying..."}
	w.Apply().OK().InOrder(created...)
	w.Plan().NoChanges()
	w.Apply("-replace="+orderRoute, "-replace="+orderNodes).OK().InOrder(append(destroyed, created...)...)
	w.Destroy().OK().InOrder(destroyed...)
}

func TestOrderRecipes(t *testing.T) {
	t.Parallel()
	for _, recipe := range []struct{ folder, since, provedSince string }{
		{"examples/guides/ordering/after", "1.8", "1.8"},
		{"examples/guides/ordering/anchor", "1.5", "1.7"},
		{"examples/guides/ordering/terraform-data", "1.7", "1.7"},
		{"examples/guides/ordering/native", "1.5", "1.5"},
	} {
		t.Run(filepath.Base(recipe.folder), func(t *testing.T) {
			t.Parallel()
			acctest.NeedVersion(t, recipe.since, "such order")
			w := orderWorkspace(t)
			w.Copy(recipe.folder, ".")
			if w.Engine.AtLeast(recipe.provedSince) {
				w.Copy("examples/data-sources/guard_order", ".")
			}
			orderHoldsThroughLifecycle(w)
		})
	}
}

func TestOrderRecipeDefer(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	w := orderWorkspace(t)
	w.Copy("examples/guides/ordering/defer", ".")
	const lookup = "module.lookup.data.guard_check.subnet"
	w.Apply().OK().InOrder(lookup+" will be read during apply", orderRoute+": Creation complete", lookup+": Reading...")
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestOrderAdviceFollowedToTheLetter(t *testing.T) {
	t.Parallel()
	w := orderWorkspace(t)
	w.Write("main.tf", orderUnordered)
	w.Copy("examples/data-sources/guard_order", ".")

	diagnostics := w.Plan("-json").Fails().Diagnostics()
	if len(diagnostics) != 1 {
		t.Fatalf("got %+v, want one error", diagnostics)
	}
	message := diagnostics[0].Summary + "\n\n" + diagnostics[0].Detail
	guide, err := os.ReadFile(filepath.Join(acctest.Root(), "templates", "guides", "ordering.md.tmpl"))
	acctest.Must(t, err)
	if w.Engine.AtLeast("1.8") && !strings.Contains(string(guide), "Error: "+message+"\n```") {
		t.Errorf("the guide does not show this failure:\n%s", message)
	}

	// Guard is right to fail: without the edit, the nodes start too soon.
	w.Env["GUARD_MODE"] = "warn"
	w.Apply().OK().InOrder(orderNodes+": Creating...", orderRoute+": Creation complete")
	w.Destroy().OK()
	delete(w.Env, "GUARD_MODE")

	acctest.FollowAdvice(t, w.Dir, message)
	orderHoldsThroughLifecycle(w)

	// The module's next version no longer uses the input for its nodes.
	w.Write("../modules/cluster/main.tf", strings.Replace(w.Read("../modules/cluster/main.tf"), "var.subnet_ids", "[]", 1))
	w.Plan().Fails(orderNodes + " does not wait for " + orderRoute).Hides("subnet_ids (blocks")
}

func TestOrderExports(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
provider "guard" { mode = "warn" }
module "twice_a" { source = "./inner" }
module "twice_b" { source = "./inner" }
resource "terraform_data" "a" {}
resource "terraform_data" "b" { depends_on = [terraform_data.a] }
module "secret" {
  source = "./secret"
  token  = sensitive("CANARY")
}

data "guard_order" "passes" {
  dir      = null
  severity = null
  first    = [sensitive("*.a")]
  then     = ["terraform_data.b", "*.b"]
}
data "guard_order" "unknown" {
  first = [terraform_data.a.id == "" ? "" : "terraform_data.b"]
  then  = ["terraform_data.a"]
}
data "guard_order" "warns" {
  severity = "warning"
  first    = ["terraform_data.a"]
  then     = ["module.secret"]
}
output "passes" { value = [data.guard_order.passes.passed, data.guard_order.passes.failures, data.guard_order.passes.matched] }
output "unknown" { value = [data.guard_order.unknown.passed, split("\n", one(data.guard_order.unknown.failures))[0]] }
output "warns" { value = [data.guard_order.warns.passed, data.guard_order.warns.failures] }
output "inner" { value = module.twice_a.matched }
`)
	w.Module("inner", `
resource "terraform_data" "x" {}
resource "terraform_data" "y" { input = terraform_data.x.id }
data "guard_order" "this" {
  dir   = path.module
  first = ["terraform_data.x"]
  then  = ["terraform_data.y"]
}
output "matched" { value = data.guard_order.this.matched.then }
`)
	w.Write("secret/main.tf", "variable \"token\" {}\nresource \"terraform_data\" \"user\" { triggers_replace = var.token }\n")
	w.Env["TF_DATA_DIR"] = t.TempDir()

	w.Apply().OK().Hides("CANARY").Shows("data.guard_order.unknown will be read during apply", "The order is the other way round", "VALUE stands for what token is set to now")
	w.WantOutput("passes", `[true, [], {"first": ["terraform_data.a"], "then": ["terraform_data.b"]}]`)
	w.WantOutput("unknown", `[false, "terraform_data.a does not wait for terraform_data.b"]`)
	w.WantOutput("warns", `[true, []]`)
	w.WantOutput("inner", `["module.twice_a.terraform_data.y", "module.twice_b.terraform_data.y"]`)
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestOrderRefusesBadArguments(t *testing.T) {
	t.Parallel()
	type row struct{ name, arguments, want string }
	const good = `["terraform_data.a"]`
	for stage, rows := range map[string][]row{
		"validate": {
			{"empty", "first = []\nthen = " + good, "first must have at least one pattern"},
			{"null_pattern", "first = [null]\nthen = " + good, "must not be null"},
			{"null_list", "first = null\nthen = " + good, "first"},
			{"key", `then = ["terraform_data.a[0]"]` + "\nfirst = " + good, "then[0] must not have an instance key"},
			{"severity", `severity = "info"` + "\nfirst = " + good + "\nthen = " + good, `must be "error" or "warning"`},
		},
		"plan": {
			{"late_key", `then = ["terraform_data.a${var.key}"]` + "\nfirst = " + good, "must not have an instance key"},
			{"dir", `dir = "nowhere"` + "\nfirst = " + good + "\nthen = " + good, "Set dir = path.module"},
			{"typo", `first = ["terraform_dta.a"]` + "\nthen = " + good, `Did you mean "terraform_data.a"?`},
		},
	} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			w := acctest.New(t, "variable \"key\" { default = \"[0]\" }\nresource \"terraform_data\" \"a\" {}\n")
			for _, r := range rows {
				w.Write(r.name+".tf", fmt.Sprintf("data \"guard_order\" %q {\n%s\n}\n", r.name, r.arguments))
			}
			reported := map[string]string{}
			for _, diagnostic := range w.Plan("-json").Fails().Diagnostics() {
				reported[diagnostic.Range.Filename] += diagnostic.Summary + " " + diagnostic.Detail
			}
			for _, r := range rows {
				if got := reported[r.name+".tf"]; !strings.Contains(got, r.want) {
					t.Errorf("%s: got %q, want %q", r.name, got, r.want)
				}
			}
		})
	}
}

func TestOrderReadsTheFilesOfItsEngine(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
resource "terraform_data" "a" {}
data "guard_order" "this" {
  first = ["terraform_data.a"]
  then  = ["terraform_data.b"]
}
`)
	w.Write("b.tf", "\uFEFFresource \"terraform_data\" \"b\" {\r\n  depends_on = [terraform_data.a]\r\n}\r\n")
	w.Write("b.tofu", `resource "terraform_data" "b" {}`)
	if w.Engine.Tofu {
		w.Plan().Fails(`In resource "terraform_data" "b" at b.tofu line 1`)
	} else {
		w.Plan().Changes()
	}
}

func TestOrderPastAnAnchorNeedsTerraform17(t *testing.T) {
	t.Parallel()
	w := orderWorkspace(t)
	w.Copy("examples/guides/ordering/anchor", ".")
	w.Copy("examples/data-sources/guard_order", ".")
	if w.Engine.AtLeast("1.7") {
		w.Plan().Changes()
	} else {
		w.Plan().Fails("Terraform 1.5 drops that", "subnet_ids = [guard_anchor.egress.value, module.network.nat_route_id][0]")
	}
}

func TestAdviceOfSeveralOrdersCanBeFollowedInTurn(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
locals { ids = [] }
module "cluster" {
  source     = "./cluster"
  subnet_ids = local.ids
}
resource "terraform_data" "route" {}
resource "terraform_data" "dns" {}
resource "terraform_data" "role" {}
data "guard_order" "each" {
  for_each = toset(["route", "dns", "role"])
  first    = ["terraform_data.${each.key}"]
  then     = ["module.cluster"]
}
`)
	w.Write("cluster/main.tf", "variable \"subnet_ids\" {}\nresource \"terraform_data\" \"nodes\" { input = var.subnet_ids }\n")
	edits := 0
	for range 3 {
		edits += acctest.FollowAdvice(t, w.Dir, w.Plan("-json").Fails().Diagnostics()[0].Detail)
	}
	if edits != 3 {
		t.Errorf("followed %d edits, want 3", edits)
	}
	w.Plan().Changes()
}

func TestOrderPastAKeyInARepeatedModuleHoldsOnTerraform(t *testing.T) {
	t.Parallel()
	acctest.NeedVersion(t, "1.7", "order past a resource")
	w := acctest.New(t, `
module "each" {
  source   = "./inner"
  for_each = toset(["a", "b"])
}
data "guard_order" "this" {
  first = ["*.first"]
  then  = ["*.then"]
}
`)
	w.Write("inner/main.tf", `
resource "terraform_data" "first" {}
resource "terraform_data" "between" {
  count = 1
  input = terraform_data.first.id
}
resource "terraform_data" "then" { input = terraform_data.between[0].id }
`)
	if w.Engine.Tofu {
		w.Plan().Fails("OpenTofu drops that")
	} else {
		w.Plan().Changes()
	}
}

package why_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files = acctest.Files

const nullProvider = `terraform {
  required_providers {
    null = { source = "hashicorp/null" }
    guard = { source = "terraformproviderguard/guard" }
  }
}
`

// network is slow to create, so that whatever does not wait for it comes first.
const network = `
variable "tag" { default = "a" }
resource "terraform_data" "net" {
  input = var.tag
  provisioner "local-exec" { command = "sleep 0.3" }
}
`

// caller has a depends_on on line 7.
const caller = `module "app" {
  source = "git::https://git.example.com/acme/app.git?ref=v1"
  zone   = var.zone

  # The network must be there first.

  depends_on = [terraform_data.net]
}
variable "zone" { default = "a" }
`

// zones is a data source that no resource can change, and lookup is one that may read what another creates.
const (
	zones  = `data "null_data_source" "zones" { inputs = { a = "1", b = "2" } }` + "\n"
	lookup = `data "guard_check" "lookup" {}` + "\n"
)

// onEachEngine runs a test in a workspace whose root module calls a downloaded module with a depends_on.
func onEachEngine(t *testing.T, downloaded string, test func(*testing.T, *acctest.Workspace)) {
	t.Helper()
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/app", "v1", files{"main.tf": nullProvider + `variable "zone" {}` + "\n" + downloaded + "\nlocals { zone = var.zone }"})
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, engine), ""))
			w.AddProvider("null")
			w.ChooseEngine()
			files{"main.tf": caller, "net.tf": nullProvider + network}.WriteTo(t, w.Dir)
			w.Init().OK()
			test(t, w)
		})
	}
}

// theDeferral returns the one finding of an audit, besides that the plan failed. It must be deferred-data.
func theDeferral(t *testing.T, w *acctest.Workspace, severity string, args ...string) acctest.Finding {
	t.Helper()
	const line = 7 // Every case has its depends_on there.
	result := w.Guard(append([]string{"audit", "-format=json", "-notes"}, args...)...)
	var found []acctest.Finding
	for _, one := range result.Findings() {
		if one.Code != "invalid-plan" && one.Code != "undecided" {
			found = append(found, one)
		}
	}
	if len(found) != 1 || found[0].Code != "deferred-data" || found[0].Severity != severity || found[0].File != "main.tf" || found[0].Line != line {
		t.Fatalf("want one %s on line %d of main.tf, got:\n%s", severity, line, result.Output)
	}
	return found[0]
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func removeDependsOn(w *acctest.Workspace, instead string) {
	w.Write("main.tf", strings.Replace(w.Read("main.tf"), "depends_on = [terraform_data.net]", instead, 1))
}

func TestACountThatNeedsADeferredDataSource(t *testing.T) {
	const nodes = `
resource "terraform_data" "node" {
  count = length(data.null_data_source.zones.outputs)
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 0.3"
  }
}
output "zone" { value = var.zone }
`
	onEachEngine(t, zones+lookup+nodes, func(t *testing.T, w *acctest.Workspace) {
		w.Write("reader.tf", `resource "terraform_data" "reader" { input = module.app.zone }`)
		found := theDeferral(t, w, "warning")
		wantIn(t, found.Summary+found.Detail, "makes plans fail whenever terraform_data.net changes", "2 data sources",
			"count of module.app.terraform_data.node", "terraform_data.reader, at reader.tf line 1, waits only through an output")

		w.Write("audit.tf", `data "guard_audit" "all" {}`)
		w.Plan("-out=failed").Fails("Invalid count argument", "This depends_on makes plans fail", `data "guard_patch"`)
		if failed := theDeferral(t, w, "warning", "-plan=failed"); failed.Fix != found.Fix {
			t.Errorf("the fix for the failed plan is %q, and was %q", failed.Fix, found.Fix)
		}
		w.Guard("why", "-plan=failed", "module.app.terraform_data.node").OK().
			Shows("are not known", "is not read until apply", "on main.tf line 7")

		removeDependsOn(w, "")
		w.Write("fix.tf", found.Fix)
		w.Write("reader.tf", "resource \"terraform_data\" \"reader\" {\ninput = module.app.zone\ndepends_on = [terraform_data.net]\n}")
		w.Guard("init").OK()
		w.Guard("audit").OK().FindsNothing()
		w.Apply().OK().Shows("data.guard_check.lookup will be read during apply").
			Hides("data.null_data_source.zones will be read").
			InOrder("terraform_data.net: Creation complete", "module.app.terraform_data.node[0]: Creating")
		w.Plan().NoChanges()
		w.Destroy().OK().InOrder("module.app.terraform_data.node[0]: Destruction complete", "terraform_data.net: Destroying")
	})
}

func TestALookupThatFeedsACountHasNoFix(t *testing.T) {
	const node = `resource "terraform_data" "node" { count = length(data.guard_check.lookup.failures) }`
	onEachEngine(t, lookup+node, func(t *testing.T, w *acctest.Workspace) {
		found := theDeferral(t, w, "warning")
		if wantIn(t, found.Detail, "decide on module.app.data.guard_check.lookup, at .terraform/modules/app/main.tf line 8"); found.Fix != "" {
			t.Errorf("got the fix %s", found.Fix)
		}
		w.Plan().Fails("Invalid count argument")
	})
}

func TestWaitingForALookupMayBeThePoint(t *testing.T) {
	onEachEngine(t, lookup+`resource "terraform_data" "node" { input = data.guard_check.lookup.passed }`,
		func(t *testing.T, w *acctest.Workspace) {
			theDeferral(t, w, "note")
			w.Guard("why", "module.app.data.guard_check.lookup").OK().Shows("is not read until apply", "on main.tf line 7")
		})
}

func TestWhatADeferralHarmsInAPlan(t *testing.T) {
	const harmed = `
resource "terraform_data" "node" {
  triggers_replace = data.null_data_source.zones.outputs.a
  lifecycle {
    precondition {
      condition     = contains(keys(data.null_data_source.zones.outputs), var.zone)
      error_message = "There is no such zone."
    }
  }
}
resource "terraform_data" "attachment" { triggers_replace = terraform_data.node.id }
resource "terraform_data" "alias" { input = terraform_data.attachment.id }
resource "terraform_data" "user" { triggers_replace = terraform_data.alias.output }
resource "terraform_data" "zonal" { triggers_replace = var.zone }
resource "terraform_data" "record" { triggers_replace = terraform_data.zonal.id }
`
	onEachEngine(t, zones+harmed, func(t *testing.T, w *acctest.Workspace) {
		w.Apply().OK()
		w.Plan("-out=quiet").NoChanges()
		w.Guard("audit", "-plan=quiet").OK().FindsNothing()

		w.Write("terraform.tfvars", "tag = \"b\"\nzone = \"CANARY\"\n")
		w.Plan("-out=tfplan").Changes()
		found := theDeferral(t, w, "warning", "-plan=tfplan")
		wantIn(t, found.Summary+found.Detail, "replaces 2 resources, because terraform_data.net changes",
			"move to apply, where other changes may come first:\n  precondition of module.app.terraform_data.node\n",
			"may really change:\n  triggers_replace of module.app.terraform_data.node\n",
			"in turn:\n  module.app.terraform_data.attachment\n")

		why := func(address string) acctest.Result {
			return w.Guard("why", "-plan=tfplan", address).OK().Hides("CANARY")
		}
		why("module.app.terraform_data.node").Shows("is replaced", "on main.tf line 7", "this plan changes terraform_data.net")
		why("module.app.terraform_data.attachment").Shows("is replaced", "module.app.terraform_data.node.id", "on main.tf line 7")
		why("module.app.terraform_data.user").InOrder("on main.tf line 7", "goes back to module.app.terraform_data.node",
			"this plan changes terraform_data.net", "alias.output", "attachment.id", "node.id", "zones.outputs", "depends_on of module.app")
		why("module.app.terraform_data.record").Shows("on terraform.tfvars line 2", "goes back to module.app.terraform_data.zonal")
		why("module.app").Shows("module.app.terraform_data.node is replaced", "module.app.terraform_data.zonal is replaced")
		why("module.app.terraform_data.zonal").Shows("triggers_replace changes", "on terraform.tfvars line 2")
	})
}

func TestTheFixBlocksNoInputThatDefersADataSource(t *testing.T) {
	onEachEngine(t, "", func(t *testing.T, w *acctest.Workspace) {
		w.Write("app/main.tf", nullProvider+`variable "zone" {}
variable "zoned" { default = true }
data "null_data_source" "zones" {
  inputs = { a = "1" }
  lifecycle {
    postcondition {
      condition     = contains(keys(self.outputs), var.zone)
      error_message = "There is no such zone."
    }
  }
}
resource "terraform_data" "node" {
  for_each = data.null_data_source.zones.outputs
  input    = var.zoned
}`)
		w.Write("main.tf", strings.Replace(caller, "git::https://git.example.com/acme/app.git?ref=v1", "./app", 1))
		found := theDeferral(t, w, "warning")
		wantIn(t, found.Fix, "zoned = [true, terraform_data.net][0]")

		removeDependsOn(w, found.Fix)
		w.Init().OK()
		w.Plan().OK().Hides("will be read during apply")
	})
}

func TestTheFixForTheUsersOwnModule(t *testing.T) {
	onEachEngine(t, "", func(t *testing.T, w *acctest.Workspace) {
		w.Write("app/main.tf", nullProvider+zones+`variable "zone" {}
resource "terraform_data" "node" {
  for_each = data.null_data_source.zones.outputs
  input    = var.zone
}`)
		w.Write("main.tf", strings.Replace(caller, "git::https://git.example.com/acme/app.git?ref=v1", "./app", 1))
		found := theDeferral(t, w, "warning")

		removeDependsOn(w, "")
		w.Write("main.tf", strings.Replace(w.Read("main.tf"), "zone   = var.zone", found.Fix, 1))
		w.Init().OK()
		w.Apply().OK().Hides("will be read during apply").
			InOrder("terraform_data.net: Creation complete", `module.app.terraform_data.node["a"]: Creating`)
		w.Destroy().OK().InOrder(`module.app.terraform_data.node["a"]: Destruction complete`, "terraform_data.net: Destroying")
	})
}

func TestUnknownInstances(t *testing.T) {
	t.Parallel()
	pass := func(to string) string {
		return "variable \"arns\" {}\nmodule \"m\" {\n  source = \"" + to + "\"\n  arns = var.arns\n}"
	}
	const policies = `resource "terraform_data" "policy" { count = 2 }` + "\n"
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
		w.ChooseEngine()
		want := w.WriteMarked(files{
			"main.tf": policies + `module "a" {
  source = "./a"
  <warning unknown-instances>arns = ["known", terraform_data.policy[0].id]
}`,
			"a/main.tf": pass("./b"), "a/b/main.tf": pass("./c"),
			"a/b/c/main.tf": `variable "arns" {}
resource "terraform_data" "attachment" { for_each = toset(var.arns) }
resource "terraform_data" "follows" { count = length(terraform_data.attachment) }`,
		})
		w.Init().OK()
		w.Guard("audit", "-format=json").OK().WantFindings(want).Shows("for_each of module.a.module.m.module.m.terraform_data.attachment")
		w.Plan("-out=failed").Fails("Invalid for_each argument")
		w.Guard("audit", "-plan=failed").Fails("planning failed", "is unknown until apply", "on main.tf line 4")

		w.Write("a/b/c/main.tf", `variable "arns" {}
resource "terraform_data" "counted" { count = length(var.arns) }
resource "terraform_data" "keyed" { for_each = { for i, arn in var.arns : i => arn } }`)
		w.Guard("audit", "-notes").OK().FindsNothing().Hides("decided")
		w.Plan().Changes()
	}
}

func TestWhy(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	files{
		"main.tf": `variable "names" { default = ["a", "b"] }
variable "unset" { default = null }
variable "secret" {
  default   = "CANARY"
  sensitive = true
}
resource "terraform_data" "key" {}
module "app" {
  source   = "./app"
  for_each = toset(var.names)
  key      = each.key == "a" ? terraform_data.key.id : var.secret
  nat      = false
}
`,
		"gone.tf": `resource "terraform_data" "gone" {}`,
		"app/main.tf": `variable "key" {}
variable "nat" {}
locals { name = "key-${var.key}" }
resource "terraform_data" "nat" { count = var.nat ? 1 : 0 }
resource "terraform_data" "node" { input = local.name }
output "name" { value = local.name }
`,
	}.WriteTo(t, w.Dir)
	why := func(args ...string) acctest.Result {
		return w.Guard(append([]string{"why"}, args...)...).Hides("CANARY")
	}
	lastStep := func(want string, line int, args ...string) {
		t.Helper()
		found := why(append([]string{"-format=json"}, args...)...).OK().Findings()
		if last := found[0].Trace[len(found[0].Trace)-1]; len(found) != 1 || found[0].Code != "explanation" ||
			found[0].Severity != "note" || !strings.Contains(found[0].Summary, want) || last.File != "main.tf" || last.Line != line {
			t.Errorf("why %q: want %q and a trace to line %d, got %+v", args, want, line, found)
		}
	}
	lastStep("is unknown until apply", 7, `module.app["a"].local.name`)
	lastStep("is unknown until apply", 7, `module.app["a"].output.name`)
	lastStep("is unknown until apply", 7, "module.app.terraform_data.node")
	lastStep("is known at plan", 4, `module.app["b"].var.key`)
	lastStep("is known at plan", 2, "var.unset")
	lastStep("has no instances", 12, "module.app.terraform_data.nat")
	lastStep(`has no instance ["c"]`, 1, `module.app["c"].local.name`)
	why("-var=names=x", "module.app").Shows("are not known")
	why("module.app.local.naem").Fails("There is no", "Did you mean module.app.local.name?")
	why("terraform_data.node").Fails("Did you mean module.app.terraform_data.node?")
	for _, text := range []string{"module.app[a]", "", "var", "a[0]", "module.a[0][1]", "var.a.b.c"} {
		why(text).Fails("no address")
	}

	w.Apply().OK()
	w.Write("gone.tf", "")
	w.Write("main.tf", strings.Replace(w.Read("main.tf"), `["a", "b"]`, `["a"]`, 1))
	w.Plan("-out=tfplan", "-replace=terraform_data.key").Changes()
	lastStep(`module.app["b"].terraform_data.node is destroyed`, 1, "-plan=tfplan", `module.app["b"]`)
	why("-plan=tfplan", "terraform_data.gone").OK().Shows("is destroyed", "The configuration has no terraform_data.gone")
	why("-plan=tfplan", "terraform_data.key").OK().Shows("is replaced", "-replace")
}

func TestWhyInAPlanThatLacksTheResource(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		w := acctest.NewOn(t, acctest.Pinned(t, engine), `variable "n" { default = 0 }
resource "terraform_data" "failing" { input = ["a"][var.n] }
resource "terraform_data" "waiting" { input = terraform_data.failing.output }
resource "terraform_data" "other" {}`)
		w.ChooseEngine()
		w.Apply().OK()
		w.Plan("-var=n=1", "-out=failed").Fails()
		w.Plan("-target=terraform_data.other", "-out=targeted").OK()
		for address, want := range map[string]string{
			"terraform_data.failing": "is not in the plan, which is incomplete", "terraform_data.waiting": "is not in the plan",
			"terraform_data.other": "has no answer for", "var.n": "is known at plan",
		} {
			w.Guard("why", "-plan=failed", address).OK().Shows("planning failed", want).Hides("needs no explanation")
		}
		w.Guard("why", "-plan=targeted", "terraform_data.failing").OK().Shows("is not in the plan", "-target")
		w.Guard("why", "-plan=targeted", "terraform_data.other").OK().Shows("needs no explanation").Hides("incomplete")
	}
}

func TestInstancesWithOneCauseShareAnAnswer(t *testing.T) {
	t.Parallel()
	var entries string
	for i := range 2000 {
		entries += fmt.Sprintf("\"k]\\\"%d\" = %[1]d\n", i)
	}
	w := acctest.NewOn(t, acctest.Engine{}, "")
	files{"terraform.tfvars": "all = {\n" + entries + "}\n", "m/main.tf": `variable "n" {}`, "main.tf": `variable "all" {}
resource "terraform_data" "ip" { for_each = var.all }
resource "terraform_data" "key" {}
resource "terraform_data" "vm" {
  for_each = var.all
  input    = each.value == 7 ? terraform_data.key.id : terraform_data.ip[each.key].id
}
module "m" {
  source   = "./m"
  for_each = var.all
  n        = each.value
}`}.WriteTo(t, w.Dir)
	for address, want := range map[string]int{"terraform_data.vm": 2, "module.m.var.n": 4} {
		if got := w.Guard("why", "-format=json", address).OK().Shows("others").Findings(); len(got) != want {
			t.Errorf("%s has %d answers, and not %d", address, len(got), want)
		}
	}
}

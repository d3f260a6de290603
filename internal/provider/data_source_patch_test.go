package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// slowResource takes a while to create and to destroy. Its creation begins by making a file of its name, and does not
// end before the awaited files exist. So an apply that ends shows that their resources did not wait for this one.
func slowResource(name string, awaited ...string) string {
	return fmt.Sprintf(`
resource "terraform_data" %q {
  input = sensitive("CANARY")
  provisioner "local-exec" {
    command = "touch %[1]s; for i in $(seq 600); do ls %[2]s >/dev/null 2>&1 && sleep 0.2 && exit; sleep 0.1; done; exit 1"
  }
  provisioner "local-exec" {
    when    = destroy
    command = "sleep 0.2"
  }
}
`, name, strings.Join(awaited, " "))
}

func TestPatchedOrderIsReal(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/cluster", "v1", acctest.Files{
		"main.tf": slowResource("cni", "bystander", "nodes") + slowResource("addon") + `
module "group" {
  source   = "./group"
  for_each = toset(["a", "b"])
}
# This call of the nodes' folder is no target, so it lets cni end.
module "unpatched" { source = "./group" }
output "groups" { value = module.group }
`,
		"group/main.tf": slowResource("nodes") + slowResource("bystander") + `
data "terraform_remote_state" "lookup" {
  backend = "local"
  config  = { path = "empty.tfstate" }
}
output "name" { value = "group" }
`,
	})
	hosts.Tag("acme/network", "v1", acctest.Files{
		"main.tf":     "module \"nat\" {\n  source = \"./nat\"\n  count  = 2\n}\nmodule \"none\" {\n  source = \"./nat\"\n  count  = 0\n}\n",
		"nat/main.tf": slowResource("route", "bystander"),
	})
	w := hosts.Serve(acctest.New(t, slowResource("own", "bystander")+`
module "cluster" { source = "git::https://git.example.com/acme/cluster.git?ref=v1" }
module "wrapper" { source = "./wrapper" }
data "guard_patch" "nodes" {
  targets = ["module.cluster.module.group.*.nodes"]
  after   = ["module.cluster.terraform_data.cni", "*.route", "terraform_data.own"]
}
data "guard_patch" "addon" {
  targets = ["module.cluster.terraform_data.addon"]
  after   = ["module.cluster.module.group.*.nodes"]
}
data "guard_order" "sees_the_patch" {
  first = ["*.cni", "*.route"]
  then  = ["module.cluster.module.group.*.nodes"]
}
output "patch" { value = [data.guard_patch.nodes.passed, data.guard_patch.nodes.failures, data.guard_patch.nodes.matched] }
output "groups" { value = module.cluster.groups }
`))
	w.Write("wrapper/main.tf", `module "network" { source = "git::https://git.example.com/acme/network.git?ref=v1" }`)
	w.Write("empty.tfstate", `{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "a", "outputs": {}, "resources": []}`)

	w.Plan().Fails("This patch is not applied", "guard patch")
	w.Guard("patch").OK().Shows("apply once", ".gitignore").Hides("Warning")
	applied := w.Apply().OK().Hides("will be read during apply", "Warning")
	w.WantOutput("patch", `[true, [], ["module.cluster.module.group.terraform_data.nodes"]]`)
	w.WantOutput("groups", `{"a": {"name": "group"}, "b": {"name": "group"}}`)
	w.Plan().NoChanges()
	destroyed := w.Destroy().OK()

	wantOrder := func(first, then string) {
		applied.InOrder(first+": Creation complete", then+": Creating...")
		destroyed.InOrder(then+": Destruction complete", first+": Destroying...")
	}
	const route = "module.wrapper.module.network.module.nat[%d].terraform_data.route"
	for _, key := range []string{"a", "b"} {
		nodes := fmt.Sprintf("module.cluster.module.group[%q].terraform_data.nodes", key)
		for _, first := range []string{"module.cluster.terraform_data.cni", "terraform_data.own", fmt.Sprintf(route, 0), fmt.Sprintf(route, 1)} {
			wantOrder(first, nodes)
		}
		wantOrder(nodes, "module.cluster.terraform_data.addon")
	}

	w.Init("-upgrade").OK()
	w.Plan().Fails("missing or out of date", "guard patch")
}

func TestPatchArguments(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/db", "v1", acctest.Files{"main.tf": `
variable "revision" {}
resource "terraform_data" "database" {}
resource "terraform_data" "tagged" {
  input            = var.revision
  triggers_replace = var.revision
  lifecycle {
    ignore_changes = [triggers_replace]
  }
}
resource "terraform_data" "named" {
  input = "old"
  provisioner "local-exec" { command = "exit 1" }
}
output "named" { value = terraform_data.named.input }
`})
	w := hosts.Serve(acctest.New(t, `
variable "protect" { default = true }
variable "revision" { default = 1 }
module "db" {
  source   = "git::https://git.example.com/acme/db.git?ref=v1"
  revision = var.revision
}
data "guard_patch" "protect" {
  dir                   = path.module
  targets               = ["*.database"]
  prevent_destroy       = var.protect
  create_before_destroy = null
  after                 = null
  set                   = null
  blocks                = { timeouts = null }
  remove                = null
  required_version      = null
  provider_versions     = { aws = null }
  diff                  = null
}
data "guard_patch" "ignore" {
  targets        = ["*.tagged"]
  ignore_changes = ["input"]
}
data "guard_patch" "set" {
  targets = ["*.named"]
  remove  = ["provisioner"]
  set     = { input = { for_text = "$${var.revision} %%{if} \"quoted\"\n", "for" = tolist([0.1, pow(2, 0.5)]), none = null } }
}
output "named" { value = module.db.named.for_text }
`))
	w.Init().OK()
	w.Guard("patch").OK()
	w.Apply().OK()
	w.WantOutput("named", `"${var.revision} %{if} \"quoted\"\n"`)
	w.Plan("-var=revision=2").NoChanges()
	w.Plan("-replace=module.db.terraform_data.database").Fails("prevent_destroy")
	w.Destroy().Fails("prevent_destroy")

	w.Env["TF_VAR_protect"] = "false"
	w.Plan().Fails("This patch is not applied")
	w.Guard("patch").OK()
	w.Apply("-replace=module.db.terraform_data.database").OK()
	w.Destroy().OK()
}

func TestPatchThatIsNotStaticNeverPasses(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/db", "v1", acctest.Files{"main.tf": `resource "terraform_data" "database" {}`})
	w := hosts.Serve(acctest.New(t, `
provider "guard" { mode = "warn" }
variable "secret" {
  default   = "CANARY"
  sensitive = true
}
module "db" { source = "git::https://git.example.com/acme/db.git?ref=v1" }
resource "terraform_data" "late" {}
data "guard_patch" "unknown" {
  targets = ["*.database"]
  set     = { input = terraform_data.late.id }
  blocks  = { a = { b = terraform_data.late.id } }
}
data "guard_patch" "sensitive" {
  targets = ["*.database"]
  set     = { input = var.secret }
  blocks  = { a = { b = var.secret } }
}
data "guard_patch" "warns" {
  targets  = ["*.database"]
  severity = "warning"
}
output "passed" { value = [data.guard_patch.unknown.passed, data.guard_patch.sensitive.passed, data.guard_patch.warns.passed] }
`))
	w.Init().OK()
	w.Guard("patch").Fails("set of data.guard_patch.unknown cannot be worked out", "set of data.guard_patch.sensitive is sensitive").Hides("CANARY")
	w.Apply().OK().Shows("This patch is not applied").Hides("CANARY")
	w.WantOutput("passed", `[false, false, true]`)

	w.Config(`data "guard_patch" "bad" {
  targets        = []
  after          = ["a.b[0]", null]
  ignore_changes = ["tags]\n}"]

  remove           = ["count"]
  required_version = "new"
  diff             = "m.patch"
}`)
	w.Validate().Fails("names the meta-argument count", "must be a version constraint", "text of a unified diff").Shows("targets must have at least one pattern", "after[0] must not have an instance key", "must not be null", "must be the path of an attribute")
}

func TestPatchPolyfillsAModule(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/legacy", "v1", acctest.Files{
		"main.tf": `
terraform {
  required_providers {}
}
variable "encoded" { default = "a%20b" }
locals { template = "<$${x}>" }
module "inner" { source = "./inner" }
# cidrcontains(is a comment)
output "results" {
  value = [
    cidrcontains("10.0.0.0/8", "10.1.0.0/16"), "is ${urldecode(var.encoded)}", "urldecode(x)", module.inner.decoded,
    templatestring(local.template, { x = 1 }), templatestring(lower(local.template), { x = 2 }),
  ]
}
`,
		"inner/main.tf.json": `{"output": {"decoded": {"description": "${urldecode(1)}", "value": "${urldecode(\"%3C\")}!"}}}`,
	})
	w := hosts.Serve(acctest.New(t, `
module "legacy" { source = "git::https://git.example.com/acme/legacy.git?ref=v1" }
data "guard_patch" "portable" {
  targets  = ["module.legacy"]
  polyfill = true
}
output "results" { value = module.legacy.results }
output "matched" { value = data.guard_patch.portable.matched }
`))
	w.Init().OK()
	patched := w.Guard("patch", "-cli", w.Engine.Path)
	if !w.Engine.AtLeast("1.8") {
		patched.Fails("polyfill needs Terraform 1.8")
		return
	}
	patched.OK()
	w.Lifecycle()
	w.Apply().OK()
	w.WantOutput("results", `[true, "is a b", "urldecode(x)", "<!", "<1>", "<2>"]`)
	w.WantOutput("matched", `["module.legacy", "module.legacy.module.inner"]`)

	want := 4
	switch {
	case w.Engine.Tofu:
		want = 0
	case w.Engine.AtLeast("1.9"):
		want = 3
	}
	if text := w.Read(".terraform/modules/legacy/main.tf"); strings.Count(text, "provider::guard::") != want {
		t.Errorf("want %d rewritten calls in:\n%s", want, text)
	}
}

// The modules are stand-ins with the real ones' resource names, so the examples are patched and not planned.
func TestPatchExamples(t *testing.T) {
	t.Parallel()
	acctest.NeedFunctions(t)
	hosts := acctest.NewModuleHosts(t)
	root := ""
	for name, files := range map[string]acctest.Files{
		"eks": {
			"main.tf":           "resource \"aws_eks_addon\" \"before_compute\" {}\nmodule \"group\" { source = \"./group\" }\n",
			"group/main.tf":     `resource "aws_eks_node_group" "this" {}`,
			"group/template.tf": "resource \"aws_launch_template\" \"this\" {\n  elastic_gpu_specifications {}\n}\n",
			"versions.tf":       "terraform {\n  required_version = \">= 1.3\"\n  required_providers {\n    aws = \"< 6\"\n  }\n}\n",
		},
		"db":     {"main.tf": `resource "aws_db_instance" "this" {}`},
		"legacy": {"main.tf": `output "x" { value = assumenotnull(1) }`},
	} {
		root += fmt.Sprintf("module %q { source = %q }\n", name, hosts.Archive(name+".zip", files))
	}
	w := acctest.New(t, root)
	w.Copy("examples/data-sources/guard_patch", ".")
	w.Copy("examples/guides/patching", ".")
	w.Run("get").OK()
	w.Guard("patch", "-cli", w.Engine.Path).OK()
	w.Guard("patch", "-check", "-diff", "-cli", w.Engine.Path).OK().Shows(
		"[aws_eks_addon.before_compute]", "prevent_destroy = true", "[engine_version]", "copy_tags_to_snapshot = true", "provider::guard::assumenotnull(1)").
		Shows("http_put_response_hop_limit = 2", "- elastic_gpu_specifications", `">= 1.6"`, `aws = ">= 5.95"`, `+output "early_addons"`)
	w.Guard("patch", "-check", "-var", "protect=false", "-cli", w.Engine.Path).Fails("out of date")
}

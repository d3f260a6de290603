package cli_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func inS3(key string) string {
	return "terraform {\n  backend \"s3\" {\n    bucket = \"states\"\n    key    = \"" + key + "\"\n  }\n}\n"
}

func stateOf(name, key string) string {
	return "data \"terraform_remote_state\" \"" + name + "\" {\n  backend = \"s3\"\n  config  = { bucket = \"states\", key = \"" + key + "\" }\n}\n"
}

func wantMarked(t *testing.T, files acctest.Files) *acctest.Workspace {
	t.Helper()
	w := inRepository(t, acctest.Files{})
	want := w.WriteMarked(files)
	w.Guard("audit", "-recursive", "-format=json").WantFindings(want).Hides("CANARY", w.Dir)
	return w
}

func TestARenamedOutputIsFoundWhereItIsRead(t *testing.T) {
	t.Parallel()
	const net = `
resource "terraform_data" "vpc" {}
output "network_id" { value = terraform_data.vpc.id }
output "nothing" { value = null }
output "secret" {
  value     = "CANARY"
  sensitive = true
}
output "size" { value = 11 } <warning failed-validation>`
	const app = `
data "terraform_remote_state" "net" {
  backend  = "local"
  config   = { path = "../net/terraform.tfstate" }
  defaults = { fallback = 1 }
}
locals { net = data.terraform_remote_state.net.outputs }
resource "terraform_data" "a" { for_each = toset([local.net.network_id]) }
output "fine" { value = [local.net.fallback, try(local.net.optional, 1), try(local.net.nothing, 1), lookup(local.net, "b", 1)] }
output "renamed" { value = data.terraform_remote_state.net.outputs.netwrk_id } <warning unknown-output>
module "pool" {
  source = "../pool"
  size   = local.net["size"]
}`
	w := wantMarked(t, acctest.Files{"net/main.tf": net, "app/main.tf": app, "pool/main.tf": limitedSize})
	w.Guard("-chdir=app", "audit").OK().Shows(`has no output "netwrk_id"`, `Did you mean "network_id"?`, "on net/main.tf line 9")

	w.Run("-chdir=net", "init").OK()
	w.Run("-chdir=net", "apply", "-auto-approve").OK()
	w.Run("-chdir=app", "init").OK()
	w.Run("-chdir=app", "plan", "-no-color").Fails("netwrk_id", "At most 10")
	w.Write("app/main.tf", strings.NewReplacer("netwrk", "network", `local.net["size"]`, "1").Replace(w.Read("app/main.tf")))
	w.Run("-chdir=app", "plan").OK()
	w.Guard("audit", "-recursive").OK().FindsNothing()
}

func TestOnlyACertainOwnerOfAStateGivesOutputs(t *testing.T) {
	t.Parallel()
	wantMarked(t, acctest.Files{
		// These read each other.
		"a/main.tf":       inS3("a") + stateOf("b", "b") + `output "a" { value = data.terraform_remote_state.b.outputs.b }`,
		"b/main.tf":       inS3("b") + stateOf("a", "a") + `output "b" { value = data.terraform_remote_state.a.outputs.aa } <warning unknown-output>`,
		"partial/main.tf": "terraform {\n  backend \"s3\" { bucket = \"states\" }\n}",
		"files/main.tf":   inS3("files") + "variable \"size\" { default = 11 }\noutput \"size\" { value = var.size }",
		"files/a.tfvars":  "size = 1",
		"unit/main.tf":    `output "id" { value = 1 }`,
		"unit/terragrunt.hcl": `remote_state {
  backend = "s3"
  config  = { bucket = "states", key = basename(get_terragrunt_dir()) }
}`,
		"pool/main.tf": limitedSize,
		"reader/main.tf": stateOf("partial", "partial") + stateOf("files", "files") + stateOf("unit", "unit") + `
output "unknown" { value = data.terraform_remote_state.partial.outputs.any }
output "of_unit" { value = data.terraform_remote_state.unit.outputs["di"] } <warning unknown-output>
module "pool" {
  source = "../pool"
  size   = data.terraform_remote_state.files.outputs.size
}`,
	})
}

func TestACopiedRootKeepsItsStateAndItsNames(t *testing.T) {
	t.Parallel()
	marked := func(backend string) string {
		return strings.Replace(backend, "\"\n  }", "\" <warning shared-state>\n  }", 1)
	}
	in := func(account, region string) string {
		return "provider \"aws\" {\n  region = \"" + region + "\"\n  allowed_account_ids = [" + account + "]\n}\n"
	}
	const (
		bucket    = `resource "aws_s3_bucket" "a" { bucket = "CANARY" }`
		role      = `resource "aws_iam_role" "a" { name = "CANARY" }`
		duplicate = " <warning duplicate-name>\n"
	)
	w := wantMarked(t, acctest.Files{
		"a/main.tf":          inS3("CANARY") + in(`"1"`, "eu-west-1") + bucket + "\n" + role,
		"b/main.tf":          marked(inS3("CANARY")),
		"backend/main.tf":    marked(inS3("CANARY")),
		"c/main.tf":          inS3("c") + in(`"2"`, "eu-west-1") + bucket + duplicate + role,
		"d/main.tf":          in(`"1"`, "us-east-1") + role + duplicate,
		"e/main.tf":          in("", "cn-north-1") + bucket + "\n" + role,
		"examples/a/main.tf": inS3("CANARY") + bucket,
		"silenced/main.tf":   bucket + " # guard:ignore duplicate-name",
		"workspaces/main.tf": inS3("CANARY") + `output "a" { value = terraform.workspace }`,
		"unit/main.tf":       "terraform {\n  backend \"s3\" { bucket = \"states\" }\n}",
		"unit/terragrunt.hcl": `remote_state {
  backend = "s3"
  config  = { key = "c" } <warning shared-state>
}`,
		"stages/main.tf":     "variable \"name\" {}\nresource \"aws_s3_bucket\" \"a\" { bucket = var.name }",
		"stages/dev.tfvars":  `name = "logs"`,
		"stages/prod.tfvars": `name = "logs"`,
	})
	w.Guard("audit", "a", "b").OK().Shows("The other is a.", "that one must keep it")
	w.Write(".guard.hcl", "deployment {\n  roots     = [\"stages\"]\n  var_files = [\"*.tfvars\"]\n}")
	wantDeployed(t, w, "audit stages", "warning duplicate-name stages/prod.tfvars:1 in stages:prod.tfvars")
}

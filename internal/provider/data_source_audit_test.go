package provider_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const auditedPool = `variable "groups" {
  type = map(object({ max_size = optional(number), key = optional(string) }))
}`

func TestAuditFailsAPlanOnDroppedAttributes(t *testing.T) {
	t.Parallel()
	const config = `
resource "terraform_data" "x" {}
variable "secret" {
  type      = object({ user = optional(string), password = optional(string) })
  sensitive = true
}
variable "port" { default = "" }
locals {
  groups  = { a = { max_sise = 5, key = try(terraform_data.x.id, null) }, b = null }
  context = { id = "a", max_size = 1 }
}
module "pool" {
  source = "./pool"
  groups = merge(local.groups, { c = local.context, d = { key = var.secret.user, max_size = var.port } })
}
module "part" {
  source = "./part"
  one    = local.context
  two    = terraform_data.x
}
data "guard_audit" "this" {
  var_files = ["prod.tfvars"]
  ignore    = null
}
output "verdict" { value = [data.guard_audit.this.passed, length(data.guard_audit.this.failures)] }
`
	w := acctest.New(t, config)
	w.Write("pool/main.tf", auditedPool)
	w.Write("part/main.tf", `variable "one" { type = object({ id = string }) }
variable "two" { type = object({ id = string }) }`)
	w.Write("terraform.tfvars", `secret = { pasword = "CANARY" }`)
	w.Write("x.auto.tfvars.json", "{\"secret\": {\n\"usr\": \"CANARY\"}}")
	w.Write("prod.tfvars", "\n\nsecret = { token = \"CANARY\" }")

	findings := []string{
		`"max_sise" is silently ignored`, "main.tf line 14", `Did you mean "max_size"?`,
		"terraform.tfvars line 1", "x.auto.tfvars.json line 2", "prod.tfvars line 3",
	}
	for _, result := range []acctest.Result{w.Plan("-var=port=1"), w.Guard("audit", "-var=port=1")} {
		if result.Fails(findings...).Hides("CANARY").Count("Error:") != 4 {
			t.Errorf("want 4 errors:\n%s", result.Output)
		}
	}

	w.Env["GUARD_MODE"] = "warn"
	w.Apply("-var=port=1").OK().Shows(findings...)
	w.WantOutput("verdict", "[false, 4]")
	delete(w.Env, "GUARD_MODE")

	w.Config(strings.Replace(config, "ignore    = null", `severity = "warning"`, 1))
	w.Guard("audit", "-var=port=1").OK().Shows("4 warnings")
	w.Apply("-var=port=1").OK().Shows(findings...)
	w.WantOutput("verdict", "[true, 0]")
}

func TestAuditExample(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `module "legacy" {
  source = "./pool"
  groups = merge({ a = { max_sise = 5 } })
}`)
	w.Copy("examples/data-sources/guard_audit", ".")
	w.Write("pool/main.tf", auditedPool)
	w.Plan().Fails("The variables file prod.tfvars cannot be read")

	w.Write("prod.tfvars", "")
	w.Guard("audit").OK().FindsNothing()
	w.Lifecycle()
}

func TestAuditArguments(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `data "guard_audit" "this" {
  ignore    = ["dropped-attributes", "invalid-value:module.a[0]"]
  var_files = [null]
}`)
	w.Validate().Fails("must begin with one of the audit's codes", "must not have an instance key", "must not be null")
	w.Guard("audit").Fails("must begin with one of the audit's codes", "none of them null")

	// An unknown argument defers the audit to apply, and the command says that it cannot work it out.
	w.Write("pool/main.tf", auditedPool)
	w.Config(`resource "terraform_data" "x" { input = "invalid-value" }
module "pool" {
  source = "./pool"
  groups = merge({ a = { max_sise = 5 } })
}
data "guard_audit" "this" { ignore = [terraform_data.x.output] }`)
	w.Guard("audit").Fails("ignore of data.guard_audit.this cannot be worked out before a plan")
	w.Init().OK()
	w.Apply().Fails("Creation complete", `"max_sise" is silently ignored`)
}

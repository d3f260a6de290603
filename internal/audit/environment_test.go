package audit

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAMisspeltNameInTheEnvironment(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	want := w.WriteMarked(files{
		"versions.tf": acctest.RequiredProviders,
		"main.tf": `
data "guard_audit" "this" {}
<warning undeclared-variable>variable "region" { default = "a" }
<warning undeclared-variable>variable "token" { default = null }
variable "owner" { default = "a" }
variable "zone_a" { default = "a" }
variable "zone_b" { default = "a" }`,
		"terraform.tfvars": `owner = "b"`,
	})
	for _, name := range []string{"regoin", "TOKEN", "ownr", "zone_a", "unrelated"} {
		w.Env["TF_VAR_"+name] = "CANARY"
	}
	w.Guard("audit", "-format=json").OK().WantFindings(want).Hides("CANARY")
	w.Guard("audit").Shows("Did you mean TF_VAR_region?", "Did you mean TF_VAR_token?").Hides("CANARY")
	w.Guard("audit", "-var=region=b", "-ignore=undeclared-variable:var.TOKEN").FindsNothing()
	w.Plan().OK().Hides("sets nothing")
}

func TestANameInTheEnvironmentCanBeForAnotherRoot(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Write("a/main.tf", `variable "subnet" { default = "a" }`)
	w.Write("b/main.tf", `variable "subnets" { default = "a" }`)
	w.Env["TF_VAR_subnets"] = "b"
	w.Guard("audit", "a").Shows("Did you mean TF_VAR_subnet?")
	w.Guard("audit", "-recursive").FindsNothing()
}

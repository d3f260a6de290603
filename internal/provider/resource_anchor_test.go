package provider_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAnchorIsKnownAtPlan(t *testing.T) {
	t.Parallel()
	const anchor = "guard_anchor.this"
	ready := tfjsonpath.New("ready")
	step := func(arguments string, checks ...plancheck.PlanCheck) resource.TestStep {
		return resource.TestStep{
			Config: later + `
resource "guard_anchor" "this" {
  value      = { a = "x", b = local.text }
  depends_on = [terraform_data.later]
  ` + arguments + `
}
resource "terraform_data" "each" { count = length(guard_anchor.this.value.a) }`,
			ConfigPlanChecks:  resource.ConfigPlanChecks{PreApply: checks},
			ConfigStateChecks: []statecheck.StateCheck{statecheck.ExpectKnownValue(anchor, ready, knownvalue.Bool(true))},
		}
	}
	update := plancheck.ExpectResourceAction(anchor, plancheck.ResourceActionUpdate)
	runSteps(t,
		step("",
			plancheck.ExpectUnknownValue(anchor, ready),
			plancheck.ExpectKnownValue(anchor, tfjsonpath.New("value").AtMapKey("a"), knownvalue.StringExact("x")),
			plancheck.ExpectUnknownValue(anchor, tfjsonpath.New("value").AtMapKey("b")),
			plancheck.ExpectResourceAction(`terraform_data.each[0]`, plancheck.ResourceActionCreate)),
		step(`triggers = { rev = 2, none = null }`, update, plancheck.ExpectUnknownValue(anchor, ready)),
		// An hour's delay would end the test, if a change of timing waited.
		step("triggers = { rev = 2, none = null }\ncreate_delay = \"1h\"", update, plancheck.ExpectKnownValue(anchor, ready, knownvalue.Bool(true))),
	)
}

func TestValuesOfEveryKindPassThroughUnchanged(t *testing.T) {
	t.Parallel()
	values := []string{
		`null`, `tostring(null)`, `[null]`, `{ a = null, b = { c = tolist([]) } }`, `tolist([])`, `tomap({})`, `toset([])`, `[]`, `{}`,
		`tolist([null])`, `tomap({ a = null })`, `tolist([{ a = null }])`, `tolist([tolist([]), ["a"]])`,
		`toset([{ a = 1 }, { a = 2 }])`, `toset([local.text, "x", "z"])`, `[1, "a", true]`, `jsondecode(jsonencode({ a = [local.text] }))`,
		`0.1`, `1 / 3`, `pow(2, 0.5)`, `toset([pow(2, 0.5), 0.1])`, `123456789012345678901234567890`, `"é\n$${a}"`,
	}
	config := later
	for i, value := range values {
		config += fmt.Sprintf(`
resource "guard_anchor" "v%[1]d" { value = %[2]s }
resource "guard_check" "v%[1]d" { value = %[2]s }
data "guard_check" "v%[1]d" { value = %[2]s }
output "v%[1]d" { value = [[guard_anchor.v%[1]d.value] == [%[2]s], [guard_check.v%[1]d.value] == [%[2]s], [data.guard_check.v%[1]d.value] == [%[2]s]] }
`, i, value)
	}
	w := acctest.New(t, config)
	w.Apply().OK()
	for i := range values {
		w.WantOutput(fmt.Sprintf("v%d", i), `[true, true, true]`)
	}
	w.Plan().NoChanges()
	w.Destroy().OK()
}

func TestAnchorKeepsSensitivityPartByPart(t *testing.T) {
	t.Parallel()
	config := func(secret string) string {
		return fmt.Sprintf(`
resource "guard_anchor" "whole" { value = sensitive(%[1]q) }
resource "guard_anchor" "part" { value = { open = "visible", secret = sensitive(%[1]q) } }
output "open" { value = guard_anchor.part.value.open }`, secret)
	}
	w := acctest.New(t, config("CANARY-1"))
	w.Apply().OK().Shows(`open = "visible"`).Hides("CANARY")
	w.Config(config("CANARY-2"))
	w.Apply().OK().Shows("2 changed").Hides("CANARY")
	w.Destroy().OK().Hides("CANARY")
}

func TestAnchorOrdersAClusterAfterItsGateway(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
resource "terraform_data" "nat" {
  provisioner "local-exec" { command = "sleep 0.2" }
}
resource "guard_anchor" "keys" {
  value      = { a = "x" }
  depends_on = [terraform_data.nat]
}
resource "terraform_data" "each" { for_each = guard_anchor.keys.value }
resource "guard_anchor" "egress" {
  value         = ["subnet-a"]
  depends_on    = [terraform_data.nat]
  create_delay  = "10ms"
  destroy_delay = "10ms"
}
module "eks" {
  source     = "./eks"
  subnet_ids = guard_anchor.egress.value
}`)
	w.Module("eks", `
variable "subnet_ids" {}
data "guard_check" "lookup" { value = var.subnet_ids }
resource "terraform_data" "cluster" {
  count = length(data.guard_check.lookup.value)
  input = var.subnet_ids
}`)
	w.Apply().OK().Shows(`terraform_data.each["a"] will be created`).Hides("will be read during apply").InOrder("terraform_data.nat: Creation complete", "terraform_data.cluster[0]: Creating")
	w.Plan().NoChanges()
	w.Destroy().OK().InOrder("terraform_data.cluster[0]: Destruction complete", "terraform_data.nat: Destroying")
}

func TestAnchorRefusesBadArgumentsAtValidate(t *testing.T) {
	t.Parallel()
	const http = `http = "http://127.0.0.1:1"; `
	rows := []struct{ arguments, want string }{
		{`create_delay = "10"`, "create_delay must be a duration"},
		{`destroy_delay = "-1s"`, "destroy_delay must be a duration"},
		{`wait_for { }`, "wait_for[0] needs one of http, tcp and dns"},
		{`wait_for { ` + http + `tcp = "127.0.0.1:1" }`, "tcp cannot go with http"},
		{`wait_for { http = "u:CANARY@127.0.0.1" }`, "http must be a URL"},
		{`wait_for { tcp = "CANARY" }`, "tcp must be a host and a port"},
		{`wait_for { dns = "CANARY/x" }`, "dns must be a host name alone"},
		{`wait_for { tcp = "127.0.0.1:1"; insecure = true }`, "insecure goes only with http"},
		{`wait_for { ` + http + `dns_server = "127.0.0.1" }`, "dns_server goes only with dns"},
		{`wait_for { http = local.text; ca_cert_pem = "CANARY" }`, "ca_cert_pem must be PEM text"},
		{`wait_for { ` + http + `status = [] }`, "status must not be empty"},
		{`wait_for { ` + http + `status = [200, null] }`, "status must hold only status codes"},
		{`wait_for { ` + http + `status = [20] }`, "status must hold only status codes"},
		{`wait_for { ` + http + `headers = { Token = "CANARY\n" } }`, "control character in the value of Token"},
		{`wait_for { ` + http + `headers = { "Token: CANARY" = "" } }`, "not a header name"},
		{`wait_for { ` + http + `interval = "0s" }`, "interval must be longer than zero"},
		{`wait_for { ` + http + `timeout = "CANARY" }`, "timeout must be a duration"},
		{`wait_for { ` + http + `successes = 0 }`, "successes must be a whole number from 1"},
		{`wait_for { ` + http + `successes = 3; timeout = "4s" }`, "successes cannot be reached"},
	}
	w := acctest.New(t, later)
	for i, row := range rows {
		arguments := strings.ReplaceAll(regexp.MustCompile(`^wait_for \{(.*)\}$`).ReplaceAllString(row.arguments, "wait_for {\n$1\n}"), ";", "\n")
		w.Write(fmt.Sprintf("%d.tf", i), fmt.Sprintf("resource \"guard_anchor\" \"a%d\" {\n%s\n}\n", i, arguments))
	}
	details := map[string]string{}
	for _, diagnostic := range acctest.Decode[struct{ Diagnostics []acctest.Diagnostic }](t, w.Validate("-json").Fails().Stdout).Diagnostics {
		details[diagnostic.Range.Filename] += diagnostic.Detail
	}
	for i, row := range rows {
		if got := details[fmt.Sprintf("%d.tf", i)]; !strings.Contains(got, row.want) || strings.Contains(got, "CANARY") {
			t.Errorf("%s: got %q, want %q", row.arguments, got, row.want)
		}
	}
}

package cli_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAuditFindsKeysThatNothingReads(t *testing.T) {
	t.Parallel()
	const firewall = `variable "rules" { type = list(map(string)) }
variable "filter" { type = object({ tags = optional(string) }) }
resource "terraform_data" "rules" {
  input = [[for r in var.rules : lookup(r, "cidr_blocks", "")], try(var.filter.tag, "fallback")]
}
output "seen" { value = terraform_data.rules.input }
`
	w := acctest.New(t, `data "guard_audit" "this" {}
output "seen" { value = module.firewall.seen }
`+call("firewall", "./firewall", `rules = [{ cidr_block = "CANARY" }]`, `filter = { tags = "a" }`))
	w.Write("firewall/main.tf", firewall)

	findings := []string{
		`"cidr_block" is never read`, `Did you mean "cidr_blocks"?`, `"tag" can never be read`, `Did you mean "tags"?`,
	}
	w.Guard("audit").OK().Shows(findings...).Shows("2 warnings").Hides("CANARY")
	w.Init().OK()
	w.Apply().OK().Shows(findings...)
	w.WantOutput("seen", `[[""], "fallback"]`)

	w.Write("firewall/main.tf", strings.Replace(firewall, `"")]`, `jsonencode(r))]`, 1))
	wantAuditFindings(t, auditFindings(t, w), "firewall/main.tf:4 warning impossible-read")
}

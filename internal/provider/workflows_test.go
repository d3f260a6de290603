package provider_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// chainOfGuards has one of each resource, each named NAME, and a subnet that waits for them all.
const chainOfGuards = `
variable "limit" { default = 5 }
variable "prefer" { default = "use1-az4" }
resource "guard_availability_zones" "NAME" {
  region = "us-east-1"
  size   = 2
  prefer = [var.prefer]
  lifecycle { create_before_destroy = true }
}
resource "guard_check" "NAME" {
  value = guard_availability_zones.NAME.selected
  assert {
    condition     = var.limit >= 2
    error_message = "The limit is too low."
  }
  lifecycle { create_before_destroy = true }
}
resource "guard_anchor" "NAME" {
  value         = guard_check.NAME.value
  destroy_delay = "1ms"
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "subnet" { input = guard_anchor.NAME.value }
resource "terraform_data" "unguarded" {}
output "zones" { value = terraform_data.subnet.output }
`

func TestWorkflows(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, strings.ReplaceAll(chainOfGuards, "NAME", "old"))
	const tooLow, otherZone = "-var=limit=1", "-var=prefer=use1-az6"

	t.Log("-target checks the guards that its target depends on, and no others")
	w.Plan(tooLow, "-target=terraform_data.subnet").Fails("The limit is too low.")
	w.Apply(tooLow, "-target=terraform_data.unguarded").OK().Shows("1 added")

	t.Log("a saved plan is applied later, from another folder")
	w.Plan("-out=tfplan").Changes()
	elsewhere := w.Command(w.Engine.Path, "-chdir="+filepath.Base(w.Dir), "apply", "-no-color", "tfplan")
	elsewhere.Dir = filepath.Dir(w.Dir)
	if output, err := elsewhere.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	w.WantOutput("zones", `["use1-az4", "use1-az1"]`)

	t.Log("-refresh-only checks no resource, and finds no drift")
	w.Plan(tooLow, "-refresh-only").OK().Shows("No changes.")

	t.Log("moved keeps the stored zones, and waits for nothing")
	moved := strings.ReplaceAll(chainOfGuards, "NAME", "new")
	for _, kind := range []string{"guard_availability_zones", "guard_check", "guard_anchor"} {
		moved += "moved {\n  from = " + kind + ".old\n  to = " + kind + ".new\n}\n"
	}
	w.Config(moved)
	w.Apply(otherZone).OK().Shows("0 added, 1 changed, 0 destroyed").Hides("guard_anchor.new: Modifying")
	w.WantOutput("zones", `["use1-az4", "use1-az1"]`)

	t.Log("-replace chooses afresh, and creates before it destroys")
	w.Apply(otherZone, "-replace=guard_availability_zones.new", "-replace=guard_check.new", "-replace=guard_anchor.new").
		OK().Shows("3 added, 1 changed, 3 destroyed").InOrder("guard_anchor.new: Creation complete", "guard_anchor.new (deposed object")
	w.WantOutput("zones", `["use1-az6", "use1-az1"]`)
	w.Plan(otherZone).NoChanges()
	w.Destroy(otherZone).OK()
}

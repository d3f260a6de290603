package provider_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// A foreseen is a block of guard, and what the audit must say of it as "SEVERITY CODE".
type foreseen struct{ kind, arguments, want string }

// The audit and the plan get all blocks at once, each in a file of its own. None waits for another.
func TestTheAuditSaysWhatThePlanSaysOfZonesAndSubnets(t *testing.T) {
	t.Parallel()
	const zones, subnets, pool = "guard_availability_zones", "guard_subnets", `cidr_blocks = ["10.0.0.0/24"]; `
	cases := map[string]foreseen{
		"made_up":       {zones, `zones = ["use1-az1", "use1-az9"]`, "error unknown-zone"},
		"set":           {zones, `zones = toset(["use1-az9"])`, "error unknown-zone"},
		"right":         {zones, `zones = ["use1-az1"]`, ""},
		"only_warns":    {zones, `zones = ["use1-az9"]; severity = "warning"`, "warning unknown-zone"},
		"region":        {zones, `region = "us-east-9"; size = 1`, "error unknown-region"},
		"barred":        {zones, `zones = ["use1-az3"]; services = ["eks"]`, "error unsuitable-zone"},
		"too_many":      {zones, `size = 9; severity = "warning"`, "error not-enough-zones"},
		"null":          {zones, `zones = null; size = 2`, ""},
		"null_zone":     {zones, `zones = [null]`, "error failed-expression"},
		"available":     {zones, `available = "a"`, "error failed-expression"},
		"unknown":       {zones, `zones = [terraform_data.later.id]`, ""},
		"partly":        {zones, `zones = [terraform_data.later.id, "use1-az9"]`, "error unknown-zone"},
		"secret":        {zones, `zones = [var.secret]`, "error unknown-zone"},
		"no_room":       {subnets, pool + `zones = ["a"]; tiers = { big = 20 }`, "error no-room"},
		"fits":          {subnets, pool + `zones = ["a"]; tiers = { small = 26 }`, ""},
		"no_zones":      {subnets, pool + `zones = null; tiers = { small = 26 }`, "warning no-zones"},
		"too_small":     {subnets, pool + `zones = ["a"]; tiers = { tiny = 30 }`, "error cidr-size"},
		"unknown_pool":  {subnets, `cidr_blocks = [terraform_data.later.id]; zones = ["a"]; tiers = { big = 20 }`, ""},
		"secret_subnet": {subnets, pool + `zones = [var.secret]; tiers = { big = 20 }`, "error no-room"},
	}
	w := acctest.New(t, `provider "guard" { aws_region = "us-east-1" }
variable "secret" { sensitive = true }
resource "terraform_data" "later" {}`)
	w.Write("terraform.tfvars", `secret = "CANARY"`)
	for name, block := range cases {
		w.Write(name+".tf", fmt.Sprintf("resource %q %q {\n%s\n}\n", block.kind, name, strings.ReplaceAll(block.arguments, ";", "\n")))
	}
	w.ChooseEngine()
	audited := w.Guard("audit", "-notes", "-format", "json").Fails().Hides("CANARY").Findings()
	w.Guard("audit").Fails().Hides("CANARY")
	planned := w.Plan("-json").Diagnostics()

	for name, block := range cases {
		address := block.kind + "." + name
		var codes, said, plannedToo []string
		for _, found := range audited {
			if last := len(found.Trace) - 1; last >= 0 && strings.HasSuffix(found.Trace[last].Address, address) {
				codes, said = append(codes, found.Severity+" "+found.Code), append(said, found.Severity+" "+found.Summary)
			}
		}
		for _, found := range planned {
			if found.Address == address {
				plannedToo = append(plannedToo, string(found.Severity)+" "+found.Summary)
			}
		}
		isSame := slices.Equal(said, plannedToo) || strings.HasPrefix(name, "secret") && len(plannedToo) == 1
		if strings.Join(codes, ", ") != block.want || !isSame {
			t.Errorf("%s: want %q. The audit has %q: %q. The plan has %q.", name, block.want, codes, said, plannedToo)
		}
	}
}

func TestTheAuditGoesOnWithTheZonesAndRangesOfThePlan(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `resource "guard_availability_zones" "this" {
  region = "us-east-1"
  size   = 2
}
resource "guard_anchor" "this" { value = { private = 20, public = 24 } }
resource "guard_subnets" "this" {
  cidr_blocks = ["10.0.0.0/16"]
  zones       = guard_availability_zones.this.selected
  tiers       = guard_anchor.this.value
}
resource "terraform_data" "subnet" {
  for_each = guard_subnets.this.subnets
  lifecycle {
    precondition {
      condition     = each.value.cidr_block != "10.0.33.0/24"
      error_message = each.key
    }
  }
}`)
	w.ChooseEngine()
	const failing = "public/use1-az2"
	// A resource in state can have other ranges, so this is no error.
	w.Guard("audit", "-notes").OK().Shows(failing, "1 warning").Hides("cannot decide", "other instance")
	if failed := w.Plan("-json").Diagnostics(); len(failed) != 1 || failed[0].Detail != failing {
		t.Errorf("the plan has %+v", failed)
	}
}

func TestAMadeUpZoneIsAnErrorOnlyWhereThePlanMustFail(t *testing.T) {
	t.Parallel()
	for settings, severity := range map[string]string{``: "error", `mode = "warn"`: "warning", `aws {}`: "warning"} {
		w := acctest.New(t, `provider "guard" {
  aws_region = "us-east-1"
  `+settings+`
}
variable "zones" {}
module "network" {
  source = "./network"
  zones  = var.zones
}`)
		w.Module("network", `variable "zones" {}
resource "guard_availability_zones" "this" { zones = var.zones }
resource "guard_subnets" "this" {
  cidr_blocks = ["10.0.0.0/16"]
  zones       = guard_availability_zones.this.selected
  tiers       = { private = 20, public = 24 }
}
resource "aws_subnet" "this" {
  for_each             = guard_subnets.this.subnets
  availability_zone_id = each.value.zone
  cidr_block           = each.value.cidr_block
}`)
		want := w.WriteMarked(acctest.Files{"terraform.tfvars": "zones = [\n\"use1-az1\",\n\"use1-az9\", <" + severity + " unknown-zone>\n]"})
		w.ChooseEngine()
		w.Guard("audit", "-format", "json").WantFindings(want)
		w.Guard("audit", "-ignore", "unknown-zone").OK().FindsNothing()
	}
}

func TestAModuleAloneMayLackItsCallersProviderBlock(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `resource "guard_availability_zones" "this" { size = 2 }`)
	w.ChooseEngine()
	w.Guard("audit").OK().Shows("No region is set", "no provider block for guard")
}

func TestAPlanDoesNotRunTheRulesForResources(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `data "guard_audit" "this" {}
resource "guard_availability_zones" "this" {
  region   = "us-east-1"
  zones    = ["use1-az9"]
  severity = "warning"
}`)
	if found := w.Plan("-json").OK().Diagnostics(); len(found) != 1 || found[0].Address != "guard_availability_zones.this" {
		t.Errorf("the plan has %+v", found)
	}
}

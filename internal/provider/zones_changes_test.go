package provider_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestZonesAreCheckedAgainstTheirState(t *testing.T) {
	t.Parallel()
	const east = `region = "us-east-1"`
	w := acctest.New(t, zonesBlock("other_source", east, `zones = ["use1-az9"]`, `available = ["use1-az9"]`)+
		zonesBlock("service", east, `zones = ["us-east-1e"]`)+
		zonesBlock("smaller", east, `size = 3`)+
		zonesBlock("first_removed", east, `zones = ["use1-az1", "use1-az2"]`))
	w.Apply().OK()
	zonesCheckRows(t, w, "", map[string]zonesRow{
		"other_source":  {arguments: []string{east, `zones = ["use1-az9"]`}, at: "zones", text: "is not an availability zone"},
		"service":       {arguments: []string{east, `zones = ["us-east-1e"]`, `available = ["us-east-1a"]`, `services = ["eks"]`}, at: "zones", text: `is not in "available"`},
		"smaller":       {arguments: []string{east, `size = 2`, `exclude = ["use1-az1"]`}, at: "exclude", text: `"use1-az3" moves from selected[2] to selected[0]`, warning: true},
		"first_removed": {arguments: []string{east, `zones = ["use1-az2"]`}, at: "zones", text: "guard_subnets, and create them with for_each", warning: true},
		"all_names":     {arguments: []string{`region = "us-west-1"`, `zones = ["us-west-1a", "us-west-1b", "us-west-1c"]`}, at: "zones", text: "only 2 of these 3", warning: true},
		"no_zones":      {arguments: []string{`cloud = "azure"`, `region = "westus"`}, at: "region", text: "set allow_none = true"},
	})
}

func TestToleratedZoneFailuresPlanNoSecondChange(t *testing.T) {
	t.Parallel()
	const east, excluded = `region = "us-east-1"`, `exclude = ["use1-az9"]`
	w := acctest.New(t, `provider "guard" { mode = "warn" }`+
		zonesBlock("given", east, `zones = ["use1-az1", "use1-az9"]`, excluded)+
		zonesBlock("preferred", east, `size = 1`, `prefer = ["use1-az9"]`, excluded))
	w.Apply().OK()
	w.Plan().NoChanges()

	// An earlier release stored these failures in other words.
	reworded := strings.ReplaceAll(w.Read("terraform.tfstate"), "Valid zones:", "Other words:")
	if reworded == w.Read("terraform.tfstate") {
		t.Fatal("the state has no failure to reword")
	}
	w.Write("terraform.tfstate", reworded)
	w.Plan().NoChanges().Shows("Valid zones:")
}

func TestZonesAllowNone(t *testing.T) {
	t.Parallel()
	const azure, allowed = `cloud = "azure"`, `allow_none = true`
	w := acctest.New(t, "")
	w.Copy("examples/guides/zones/none", ".")
	w.Write("more.tf", acctest.RequiredProviders+zonesLater(`{ region = var.location, yes = true, none = [] }`)+
		zonesBlock("unknown_region", azure, allowed, `region = local.later.region`, `zones = ["2"]`)+
		zonesBlock("unknown_itself", azure, `allow_none = local.later.yes`, `region = "westus"`, `size = 3`)+
		zonesBlock("unknown_available", azure, `allow_none = sensitive(true)`, `available = local.later.none`))
	w.Apply("-var=run=1", "-var=location=westus").OK()
	for _, name := range []string{"zones", "unknown_region", "unknown_itself", "unknown_available"} {
		w.WantOutput(name, `[]`)
	}
	w.Plan("-var=run=1", "-var=location=westus").NoChanges()
	w.Apply("-var=run=2", "-var=location=eastus").OK()
	w.WantOutput("zones", `["1", "2", "3"]`)
	w.WantOutput("unknown_region", `["2"]`)
	w.Destroy("-var=run=2", "-var=location=eastus").OK()
}

func TestAnUnknownAvailableThatRemapsANameNeedsANewPlan(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, zonesLater(`{ us-east-1a = "use1-az${var.run}" }`)+zonesBlock("this", `zones = ["us-east-1a"]`, `available = local.later`))
	w.Apply("-var=run=1").OK()
	if applied := w.Apply("-var=run=2").Shows("inconsistent final plan"); applied.Code != 1 {
		t.Errorf("the apply exited %d", applied.Code)
	}
	w.Apply("-var=run=2").OK().Shows("is mapped differently than in state")
}

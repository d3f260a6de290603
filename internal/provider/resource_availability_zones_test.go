package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"
	"github.com/hashicorp/terraform-plugin-testing/tfjsonpath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const zonesAddress = "guard_availability_zones.this"

// zonesBlock writes a resource, and an output of the same name with its selection.
func zonesBlock(name string, arguments ...string) string {
	return fmt.Sprintf("\nresource \"guard_availability_zones\" %q {\n%s\n}\noutput %[1]q {\n  value = guard_availability_zones.%[1]s.selected\n  sensitive = true\n}\n",
		name, strings.Join(arguments, "\n"))
}

func zonesAre(texts string) knownvalue.Check {
	var elements []knownvalue.Check
	for text := range strings.FieldsSeq(texts) {
		elements = append(elements, knownvalue.StringExact(text))
	}
	return knownvalue.ListExact(elements)
}

// zonesStep demands that a selection is both planned and stored.
func zonesStep(config, selected string, checks ...plancheck.PlanCheck) resource.TestStep {
	return resource.TestStep{
		Config: config,
		ConfigPlanChecks: resource.ConfigPlanChecks{
			PreApply: append(checks, plancheck.ExpectKnownValue(zonesAddress, tfjsonpath.New("selected"), zonesAre(selected))),
		},
		ConfigStateChecks: []statecheck.StateCheck{statecheck.ExpectKnownValue(zonesAddress, tfjsonpath.New("selected"), zonesAre(selected))},
	}
}

func zonesPlanned(attribute string, want knownvalue.Check) plancheck.PlanCheck {
	return plancheck.ExpectKnownValue(zonesAddress, tfjsonpath.New(attribute), want)
}

func TestZonesLifecycle(t *testing.T) {
	t.Parallel()
	in := func(region string, arguments ...string) string {
		return fmt.Sprintf("provider \"guard\" {\n  aws_region = %q\n}", region) + zonesBlock("this", arguments...)
	}
	runSteps(t,
		zonesStep(in("us-east-1", `zones = ["use1-az6", "use1-az2"]`), "use1-az6 use1-az2",
			zonesPlanned("ids", zonesAre("use1-az6 use1-az2")), zonesPlanned("names", knownvalue.Null()),
			zonesPlanned("source", knownvalue.StringExact("catalog")), zonesPlanned("region", knownvalue.StringExact("us-east-1")),
			zonesPlanned("passed", knownvalue.Bool(true)), zonesPlanned("failures", zonesAre("")), zonesPlanned("unverified", zonesAre(""))),
		zonesStep(in("us-east-1", `size = 3`, `exclude = ["use1-az6"]`), "use1-az1 use1-az2 use1-az3",
			plancheck.ExpectResourceAction(zonesAddress, plancheck.ResourceActionUpdate)),
		zonesStep(in("eu-west-1", `size = 3`, `exclude = ["use1-az6"]`), "euw1-az1 euw1-az2 euw1-az3"),
	)
}

func TestZonesStayWhenOneAppears(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	for _, step := range []struct{ available, size, want string }{
		{`["e", "c", "b", "a"]`, "4", `["a", "b", "c", "e"]`},
		{`["a", "b", "c", "d", "e"]`, "4", `["a", "b", "c", "e"]`},
		{`["a", "b", "c", "d", "e"]`, "5", `["a", "b", "c", "e", "d"]`},
	} {
		w.Config(zonesBlock("sized", "available = "+step.available, "size = "+step.size) + zonesBlock("all", "available = "+step.available))
		w.Apply().OK()
		w.WantOutput("sized", step.want)
		w.WantOutput("all", `["a", "b", "c", "e"]`)
	}
	w.Apply("-replace=guard_availability_zones.sized", "-replace=guard_availability_zones.all").OK()
	w.WantOutput("sized", `["a", "b", "c", "d", "e"]`)
	w.WantOutput("all", `["a", "b", "c", "d", "e"]`)
	w.Plan().NoChanges()
}

func TestZonesTwoModulesDeepUnderDependsOn(t *testing.T) {
	t.Parallel()
	const variable = "variable \"zones\" {\n  type = list(string)\n  default = null\n}\n"
	w := acctest.New(t, variable+`
resource "terraform_data" "vpc" {}
module "network" {
  source     = "./network"
  zones      = var.zones
  depends_on = [terraform_data.vpc]
}`)
	w.Module("network", variable+`
module "subnets" {
  source = "./subnets"
  zones  = var.zones
}`)
	w.Module("network/subnets", variable+zonesBlock("this", `region = "us-east-1"`, `zones = var.zones`, `size = 2`)+`
resource "terraform_data" "subnet" {
  for_each = toset(guard_availability_zones.this.selected)
}`)

	w.Plan(`-var=zones=["use1-az1", "some-bs"]`).
		Fails(`"some-bs" is not an availability zone of us-east-1`, "module.network.module.subnets.guard_availability_zones.this", "zones = var.zones",
			"Valid zones: use1-az1, use1-az2, use1-az3, use1-az4, use1-az5, use1-az6.", "catalog of 20").
		Hides("terraform_data.subnet")
	w.Plan().Changes().Shows(`terraform_data.subnet["use1-az1"]`, `terraform_data.subnet["use1-az2"]`, "4 to add")
}

func TestZonesExample(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	w.Copy("examples/resources/guard_availability_zones", ".")
	w.Write("versions.tf", acctest.RequiredProviders)
	w.Apply().OK()
	w.WantOutput("subnet_cidrs", `{"use1-az1": "10.0.0.0/20", "use1-az2": "10.0.16.0/20"}`)
	w.WantOutput("node_locations", `["europe-west1-b", "europe-west1-d"]`)
	w.Plan().NoChanges()
	w.Destroy().OK()
}

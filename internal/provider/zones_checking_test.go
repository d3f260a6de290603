package provider_test

import (
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// A zonesRow is a resource, and the one diagnostic that it must get.
type zonesRow struct {
	arguments []string
	// at is how the line of the argument at fault begins, and text is in the message.
	at, text string
	warning  bool
}

// zonesCheckRows plans all rows at once.
func zonesCheckRows(t *testing.T, w *acctest.Workspace, head string, rows map[string]zonesRow) {
	t.Helper()
	for name, row := range rows {
		head += zonesBlock(name, row.arguments...)
	}
	w.Config(head)
	reported := map[string][]acctest.Diagnostic{}
	for _, diagnostic := range w.Plan("-json").Fails().Diagnostics() {
		name := strings.TrimPrefix(diagnostic.Address, "guard_availability_zones.")
		reported[name] = append(reported[name], diagnostic)
	}
	for name, row := range rows {
		if len(reported[name]) != 1 {
			t.Errorf("%s: got %+v, want one diagnostic", name, reported[name])
			continue
		}
		got := reported[name][0]
		if text := got.Summary + "\n" + got.Detail; !strings.Contains(text, row.text) || strings.Contains(text, "CANARY") {
			t.Errorf("%s: got %q, want %q and no secret", name, text, row.text)
		}
		if warning := got.Severity == tfjson.DiagnosticSeverityWarning; warning != row.warning {
			t.Errorf("%s: the severity is %s", name, got.Severity)
		}
		if !strings.HasPrefix(got.Snippet.Code, row.at) {
			t.Errorf("%s: it is reported on %q, want %q", name, got.Snippet.Code, row.at)
		}
	}
}

func TestZonesRefusalsAreOnTheArgumentAtFault(t *testing.T) {
	t.Parallel()
	const east = `region = "us-east-1"`
	zonesCheckRows(t, acctest.New(t, ""), `resource "terraform_data" "later" {}`, map[string]zonesRow{
		"quoted_region": {arguments: []string{`region = "\"us-east-1\""`}, at: "region", text: "holds literal quotes"},
		"barred": {
			arguments: []string{east, `zones = ["use1-az3"]`, `services = ["eks"]`},
			at:        "zones", text: "Suitable zones: use1-az1, use1-az2, use1-az4, use1-az5, use1-az6.",
		},
		"no_region":        {at: "resource", text: "No region is set"},
		"azure":            {arguments: []string{`cloud = "azure"`, `region = "East US"`, `available = [1, 2]`, `zones = [3]`}, at: "zones", text: "Valid zones: 1, 2."},
		"beside_unknown":   {arguments: []string{east, `zones = [terraform_data.later.id, "usw2-az1"]`}, at: "zones", text: "belongs to the region us-west-2"},
		"sensitive_zone":   {arguments: []string{east, `zones = sensitive(["use1-az9"])`}, at: "zones", text: "use1-az9"},
		"null_zone":        {arguments: []string{east, `zones = [null]`}, at: "zones", text: "zones[0] is null"},
		"fraction":         {arguments: []string{east, `size = 1.5`}, at: "size", text: "whole number"},
		"huge_size":        {arguments: []string{east, `size = 1e30`}, at: "size", text: "from 1 to 1000"},
		"too_few":          {arguments: []string{east, `size = 7`, `severity = "warning"`}, at: "size", text: "only 6"},
		"service":          {arguments: []string{east, `services = [sensitive("CANARY")]`}, at: "services", text: "not a service"},
		"types_offline":    {arguments: []string{east, `instance_types = ["m5.large"]`}, at: "instance_types", text: "could not check"},
		"exclude":          {arguments: []string{east, `exclude = ["use1-az33"]`}, at: "exclude", text: `Did you mean "use1-az3"?`},
		"prefer":           {arguments: []string{east, `prefer = ["use1-az1 "]`, `size = 1`}, at: "prefer", text: "holds spaces"},
		"available_string": {arguments: []string{`available = "CANARY"`}, at: "available", text: "must be a list"},
		"available_nested": {arguments: []string{`available = { a = ["CANARY"] }`}, at: "available", text: "must be a list"},
		"available_null":   {arguments: []string{`available = ["a", null]`}, at: "available", text: "must be a list"},
		"constrained":      {arguments: []string{`region = "us-west-1"`, `zones = ["usw1-az2"]`}, at: "zones", text: "constrained", warning: true},
		"softened":         {arguments: []string{east, `zones = ["some-bs"]`, `severity = "warning"`}, at: "zones", text: "some-bs", warning: true},
	})
}

func TestZonesInWarnMode(t *testing.T) {
	t.Parallel()
	const east = `region = "us-east-1"`
	config := zonesBlock("this", east, `zones = ["some-bs"]`) + zonesBlock("soft", east, `zones = ["use1-az9"]`, `severity = "warning"`) + `
output "exports" {
  value = [for it in [guard_availability_zones.this, guard_availability_zones.soft] : [it.passed, length(it.failures), it.unverified]]
}`
	w := acctest.New(t, config)
	w.Env["GUARD_MODE"] = "warn"
	w.Apply().OK()
	w.WantOutput("this", `["some-bs"]`)
	w.WantOutput("exports", `[[false, 1, ["some-bs"]], [true, 0, ["use1-az9"]]]`)
	w.Plan().NoChanges().Shows(`Warning: "some-bs" is not`, `Warning: "use1-az9" is not`)

	w.Config(config + zonesBlock("nothing", `region = "us-eats-1"`))
	w.Plan().Fails(`Error: "us-eats-1" is not a region of AWS`)

	// Being in state does not turn the mistake into an outage.
	w.Config(config)
	delete(w.Env, "GUARD_MODE")
	w.Plan().Fails(`Error: "some-bs" is not`, "-refresh=false")
	w.Destroy("-refresh=false").OK()
}

// zonesLater makes local.later[N] the Nth value, unknown in every plan that changes var.run.
func zonesLater(values string) string {
	return `
variable "run" {}
resource "terraform_data" "later" {
  input            = ` + values + `
  triggers_replace = var.run
}
locals {
  later = terraform_data.later.output
}`
}

// zonesKnownAtPlan returns, for each resource, the elements of an export with ? for what is unknown.
func zonesKnownAtPlan(plan *tfjson.Plan, export string) map[string]string {
	planned := map[string]string{}
	for _, change := range plan.ResourceChanges {
		after, _ := change.Change.After.(map[string]any)
		elements, _ := after[export].([]any)
		texts := slices.Repeat([]string{"?"}, max(1, len(elements)))
		for i, element := range elements {
			if text, known := element.(string); known {
				texts[i] = text
			}
		}
		planned[change.Name] = strings.Join(texts, " ")
	}
	return planned
}

func TestZonesWithUnknownArguments(t *testing.T) {
	t.Parallel()
	const east, two, held = `region = "us-east-1"`, `size = 2`, "use1-az2 use1-az4"
	rows := map[string]struct {
		arguments       []string
		planned, stored string
	}{
		"available": {[]string{east, two, `available = local.later.available`}, held, held},
		"element":   {[]string{east, two, `available = ["use1-az1", "use1-az2", local.later.zone]`}, held, held},
		"growing":   {[]string{east, `size = 3`, `available = local.later.available`}, held + " ?", held + " use1-az1"},
		"criteria":  {[]string{east, two, `services = local.later.services`, `prefer = local.later.zones`, `include_local_zones = local.later.no`}, held, held},
		"severity":  {[]string{east, two, `severity = local.later.severity`}, held, held},
		"zones":     {[]string{east, `zones = local.later.zones`}, "?", "use1-az4"},
		"zone":      {[]string{east, `zones = ["use1-az1", local.later.zone]`}, "use1-az1 ?", "use1-az1 use1-az4"},
		"size":      {[]string{east, `size = local.later.size`}, "?", "use1-az2"},
		"exclude":   {[]string{east, two, `exclude = local.later.zones`}, "?", "use1-az2 use1-az1"},
		"region":    {[]string{two, `region = local.later.region`}, "?", held},
		"cloud":     {[]string{east, two, `cloud = local.later.cloud`}, "?", held},
		"nulls":     {[]string{east, two, `zones = local.later.none`, `available = local.later.none`, `cloud = local.later.none`}, "?", held},
		"sensitive": {[]string{`region = sensitive("us-east-1")`, `size = sensitive(2)`, `available = sensitive(toset(["use1-az2", "use1-az4"]))`}, held, held},
	}
	first := zonesLater(`{
    available = { us-east-1a = "use1-az1", us-east-1b = "use1-az2", us-east-1c = "use1-az4" }
    zone = "use1-az4", zones = ["use1-az4"], services = ["eks"], size = 1, region = "us-east-1", cloud = "aws", severity = "error", no = false, none = null
  }`)
	second := first
	for name, row := range rows {
		first += zonesBlock(name, east, `zones = ["use1-az2", "use1-az4"]`)
		second += zonesBlock(name, row.arguments...)
	}
	w := acctest.New(t, first)
	w.Apply("-var=run=1").OK()

	w.Config(second)
	planned := zonesKnownAtPlan(w.SavedPlan("-var=run=2"), "selected")
	w.Apply("tfplan").OK()
	for name, row := range rows {
		if stored := strings.Join(acctest.Output[[]string](w, name), " "); planned[name] != row.planned || stored != row.stored {
			t.Errorf("%s: planned %q and stored %q, want %q and %q", name, planned[name], stored, row.planned, row.stored)
		}
	}
	w.Plan("-var=run=2").NoChanges()
}

func TestZonesAreCheckedAtApplyBeforeTheirDependants(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, zonesLater(`["a", "b"]`)+zonesBlock("this", `zones = ["c"]`, `available = local.later`)+`
resource "terraform_data" "subnet" {
  for_each = toset(guard_availability_zones.this.selected)
}`)
	w.Apply("-var=run=1").Fails(`subnet["c"] will be created`, `"c" is not in "available"`).Hides(`subnet["c"]: Creating`)
}

func TestZonesThatFailInStateAreLeftThroughExclude(t *testing.T) {
	t.Parallel()
	const east, three, eks = `region = "us-east-1"`, `size = 3`, `services = ["eks"]`
	w := acctest.New(t, zonesBlock("this", east, three))
	w.Apply().OK()
	w.Config(zonesBlock("this", east, three, eks))
	// The engines plan the update before the replacement, and stop at its error.
	w.Plan("-replace="+zonesAddress).Fails(`"use1-az3" is barred for eks`, "Put it in exclude")
	w.Config(zonesBlock("this", east, three, eks, `exclude = ["use1-az3"]`))
	w.Apply().OK()
	w.WantOutput("this", `["use1-az1", "use1-az2", "use1-az4"]`)
}

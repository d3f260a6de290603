package zones

import (
	"reflect"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

func TestOnlyTheSourceThatListedAZoneReportsItsOutage(t *testing.T) {
	invented := request(given("use1-az9"), available("use1-az9"))
	run(t, []row{
		{name: "available to the catalog", before: after(invented), plan: request(given("use1-az9")), unverified: "use1-az9", problems: has("failure zones[0]|not an availability zone")},
		{name: "and on the plan after", before: after(invented, request(given("use1-az9"))), plan: request(given("use1-az9")), problems: has("failure zones[0]")},
		{name: "available to EC2", before: after(invented), plan: request(size(1), live(ordinary)), problems: has("failure : |not an availability zone|Put it in exclude")},
		{name: "the catalog to EC2", before: after(request(given("use1-az6"))), plan: request(given("use1-az6"), live(ordinary)), problems: has("failure zones[0]")},
		{name: "the catalog to no opt-in", before: after(request(given(boston.ID), localZones)), plan: request(given(boston.ID), localZones, live(ordinary.with(boston))), problems: has("failure zones[0]|not opted in")},
		{name: "Azure", before: after(request(in(Azure, "eastus"), given("4"), available("4"))), plan: request(in(Azure, "eastus"), given("4")), problems: has("failure zones[0]")},
		{name: "Google Cloud", before: after(request(in(GCP, "us-east1"), given("us-east1-b"))), plan: request(in(GCP, "us-east1"), given("us-east1-b"), available("us-east1-c")), problems: has("failure zones[0]")},
	})
}

func TestAZoneInAnOutageIsStillChecked(t *testing.T) {
	listed := after(request(given("us-east-1e"), available("us-east-1a,us-east-1e")))
	const outage = "warning zones[0]|no longer listed"
	run(t, []row{
		{name: "service", before: listed, plan: request(given("us-east-1e"), available("us-east-1a"), services("eks")), problems: has(outage, "failure services[0]: Guard could not check")},
		{name: "excluded ID", before: listed, plan: request(given("us-east-1e"), available("us-east-1a"), exclude("use1-az3")), problems: has(outage, "failure exclude[0]: Guard could not check")},
		{name: "excluded text", before: after(request(given("b"), available("a,b"))), plan: request(given("b"), available("a"), exclude("b")), problems: has("warning exclude[0]", outage, "failure zones[0]|is excluded")},
	})
}

func TestZonesThatChangePosition(t *testing.T) {
	three := after(request(size(3), live(ordinary)))
	run(t, []row{
		{name: "smaller and excluded", before: three, plan: request(size(2), exclude("use1-az1")), selected: "use1-az3,use1-az2", problems: has(`warning exclude: "use1-az3" moves from selected[2] to selected[0]|guard_subnets|for_each`)},
		{name: "first removed", before: three, plan: request(given("use1-az2,use1-az3")), problems: has(`warning zones[0]: "use1-az2" moves from selected[1] to selected[0]`, `warning zones[1]: "use1-az3" moves`)},
		{name: "respelled and moved", before: three, plan: request(given("us-east-1b"), live(ordinary)), problems: has(`warning zones[0]: "us-east-1b" moves`)},
		{name: "inserted before an unknown", before: three, plan: request(given("?,use1-az1")), problems: has(`warning zones[1]: "use1-az1" moves`)},
		{name: "Azure", before: after(request(in(Azure, "eastus"))), plan: request(in(Azure, "eastus"), given("1,3")), problems: has(`warning zones[1]: "3" moves`)},
		{name: "last removed", before: three, plan: request(given("use1-az1,use1-az2"))},
	})
}

func TestLimitedZones(t *testing.T) {
	limited := newAccount(4).with(
		catalog.Zone{Name: "us-east-1b", ID: "use1-az1", State: catalog.StateConstrained, Constrained: true},
		catalog.Zone{Name: "us-east-1c", ID: "use1-az2", State: catalog.StateInformation})
	run(t, []row{
		{name: "all names", plan: request(region("us-west-1"), given("us-west-1a,us-west-1b,us-west-1c")), problems: has("warning zones[2]: Most AWS accounts have only 2 of these 3|usw1-az1, usw1-az3")},
		{name: "all names, chosen", plan: request(region("us-west-1"), prefer("us-west-1a")), problems: has("warning : Most AWS accounts")},
		{name: "two names", plan: request(region("us-west-1"), given("us-west-1a,us-west-1c"))},
		{name: "the missing name is known", plan: request(region("ap-northeast-1"), given("ap-northeast-1a,ap-northeast-1b,ap-northeast-1c,ap-northeast-1d")), problems: has("warning zones[1]|constrained")},
		{name: "never suggested", plan: request(region("ap-northeast-1"), given("ap-northeast-1e")),
			problems: has("failure zones[0]|Valid zones: ap-northeast-1a, ap-northeast-1c")},
		{name: "named", plan: request(given("use1-az1,use1-az2"), live(limited)), problems: has("warning zones[0]|constrained", "warning zones[1]|notice")},
		{name: "chosen last or never", plan: request(live(limited)), selected: "use1-az4,use1-az2", problems: has("warning : |notice")},
	})
}

func TestAllowNone(t *testing.T) {
	west, east := in(Azure, "westus"), in(Azure, "eastus")
	for name, row := range map[string]struct {
		before []Request
		plan   Request
		want   string
		code   string
	}{
		"no zones":                  {plan: request(west, allowNone, size(3))},
		"no zones, some given":      {plan: request(west, allowNone, given("1,2"))},
		"empty available":           {plan: request(east, allowNone, available(""))},
		"empty zones":               {before: after(request(east)), plan: request(east, allowNone, noZones)},
		"empty zones, with a size":  {plan: request(east, allowNone, noZones, size(1)), code: "not-enough-zones"},
		"zones":                     {plan: request(east, allowNone), want: "1,2,3"},
		"to a region with zones":    {before: after(request(west, allowNone)), plan: request(east, allowNone), want: "1,2,3"},
		"to a region without":       {before: after(request(east, allowNone)), plan: request(west, allowNone), code: "zones-chosen-again"},
		"zones appear":              {before: after(request(west, allowNone)), plan: request(west, allowNone, available("1")), code: "zones-unused"},
		"no longer allowed":         {before: after(request(west, allowNone)), plan: request(west, available("1")), want: "1"},
		"zones in use vanish":       {before: after(request(east)), plan: request(east, allowNone, available("")), want: "1,2,3", code: "not-enough-zones"},
		"mistyped region":           {plan: request(in(Azure, "westuss"), allowNone), want: "?", code: "unknown-region"},
		"all excluded":              {plan: request(east, allowNone, exclude("1,2,3")), want: "?", code: "not-enough-zones"},
		"unknown region":            {plan: request(east, unknownRegion, allowNone, given("1")), want: "?"},
		"unknown available":         {plan: request(east, unknownAvailable, allowNone, given("1")), want: "?"},
		"unknown available, in use": {before: after(request(east)), plan: request(east, unknownAvailable, allowNone), want: "1,2,3"},
		"unknown itself":            {plan: request(west, func(r *Request) { r.AllowNone.Unknown = true }), want: "?"},
	} {
		var state *State
		for _, earlier := range row.before {
			state = stateAfter(earlier, Plan(t.Context(), earlier, state))
		}
		result, codes := Plan(t.Context(), row.plan, state), ""
		for _, found := range result.Diagnostics {
			codes += string(found.Code)
		}
		if got := show(result.Selected); got != row.want || codes != row.code {
			t.Errorf("%s: got %q and %q, want %q and %q", name, got, codes, row.want, row.code)
		}
	}
}

func TestAMistypedExclusionGivesTheSameSecondPlan(t *testing.T) {
	for name, requests := range map[string][]Request{
		"given":         {request(given("use1-az1,use1-az9"), exclude("use1-az9"))},
		"wrong case":    {request(given("USE1-AZ1"), exclude("USE1-AZ1"))},
		"not available": {request(given("b"), available("a"), exclude("b"))},
		"preferred":     {request(size(1), prefer("use1-az9"), exclude("use1-az9"))},
		"replaced":      {request(given("use1-az9")), request(size(1), exclude("use1-az9"))},
	} {
		var state *State
		var first Result
		for _, applied := range requests {
			first = Plan(t.Context(), applied, state)
			state = stateAfter(applied, first)
		}
		if second := Plan(t.Context(), state.Request, state); !reflect.DeepEqual(first.Selection, second.Selection) ||
			!reflect.DeepEqual(failuresOf(first), failuresOf(second)) {
			t.Errorf("%s: got %v, and then %v", name, first, second)
		}
	}
}

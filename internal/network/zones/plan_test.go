package zones

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A row applies the requests before, and plans the last one.
type row struct {
	name   string
	before []Request
	plan   Request
	// Each of these is checked unless it is empty.
	selected, ids, names, unverified string
	// problems has one entry for each problem: how "weight place: message" begins, and after each | more of it.
	problems []string
}

func run(t *testing.T, rows []row) {
	t.Helper()
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			var state *State
			for _, earlier := range row.before {
				state = stateAfter(earlier, Plan(t.Context(), earlier, state))
			}
			result := Plan(t.Context(), row.plan, state)

			for name, pair := range map[string][2]string{
				"selected": {show(result.Selected), row.selected}, "unverified": {show(result.Unverified), row.unverified},
				"ids": {show(result.IDs), row.ids}, "names": {show(result.Names), row.names},
			} {
				if pair[1] != "" && pair[0] != pair[1] {
					t.Errorf("%s is %s, want %s", name, pair[0], pair[1])
				}
			}
			var problems []string
			for _, problem := range result.Diagnostics {
				weight := map[diag.Severity]string{diag.Error: "failure", diag.Warning: "warning", diag.Fatal: "fatal"}[problem.Severity]
				problems = append(problems, fmt.Sprintf("%s %s: %s", weight, pathText(problem.Path), problem.Message()))
				t.Log(problems[len(problems)-1])
			}
			if len(problems) != len(row.problems) {
				t.Fatalf("got %d problems, want %q", len(problems), row.problems)
			}
			for i, want := range row.problems {
				for n, part := range strings.Split(want, "|") {
					if at := strings.Index(problems[i], part); at < 0 || n == 0 && at > 0 {
						t.Errorf("problem %d lacks %q", i, part)
					}
				}
			}
		})
	}
}

func stateAfter(request Request, result Result) *State {
	return &State{Request: request, Selection: result.Selection, Passed: !result.Diagnostics.HasErrors()}
}

func after(requests ...Request) []Request { return requests }
func has(problems ...string) []string     { return problems }

var (
	ordinary = newAccount(4, 2, 1, 3)
	atlanta  = catalog.Zone{Name: "us-east-1-atl-1a", ID: "use1-atl1-az1", Local: true}
	boston   = catalog.Zone{Name: "us-east-1-bos-1a", ID: "use1-bos1-az1", Local: true, NotOptedIn: true}
	impaired = newAccount(4, 2).with(catalog.Zone{Name: "us-east-1c", ID: "use1-az1", State: "impaired"})
	denied   = account{zonesErr: errors.New("Denied")}
)

func TestGivenZones(t *testing.T) {
	run(t, []row{
		{name: "IDs offline", plan: request(given("use1-az6,use1-az1")), selected: "use1-az6,use1-az1", ids: "use1-az6,use1-az1", names: "null"},
		{name: "names offline", plan: request(given("us-east-1b")), ids: "null", names: "us-east-1b"},
		{name: "both live", plan: request(given("us-east-1a,use1-az1"), live(ordinary)), selected: "us-east-1a,use1-az1", ids: "use1-az4,use1-az1", names: "us-east-1a,us-east-1c"},
		{name: "GovCloud", plan: request(region("us-gov-west-1"), given("usgw1-az2"))},
		{name: "China", plan: request(region("cn-north-1"), given("cn-north-1d"))},
		{name: "Google Cloud ignores the aws block", plan: request(in(GCP, "us-central1"), given("us-central1-f,us-central1-ai1a"), live(denied)), ids: "null"},
		{name: "Azure's display name", plan: request(in(Azure, "East US"), given("3,1")), names: "3,1"},
		{name: "available replaces the lookup", plan: request(region("xx-new-1"), given("xxn1-az1"), available("xx-new-1a=xxn1-az1"), live(denied)), names: "xx-new-1a"},
		{name: "allowed Local Zone", plan: request(given("use1-az1,use1-bos1-az1"), localZones), names: "null,us-east-1-bos-1a"},
		{name: "name where the service bars nothing", plan: request(region("us-east-2"), given("us-east-2a"), services("eks"))},

		{
			name: "unknown", plan: request(given("use1-az1,some-bs")), selected: "use1-az1,some-bs", unverified: "some-bs",
			problems: has(`failure zones[1]: "some-bs" is not an availability zone of us-east-1|use1-az5, use1-az6.|By name: us-east-1a|catalog of 20|"available", or add an aws block`),
		},
		{
			name: "a malformed zone that was let through can be excluded", before: after(request(given("use1-az1,use1az2,use1-az4"))),
			plan: request(size(3), exclude("use1az2")), selected: "use1-az1,use1-az2,use1-az4",
		},
		{name: "nearest", plan: request(given("use1az2")), problems: has(`failure zones[0]|Did you mean "use1-az2"?`)},
		{name: "unknown live", plan: request(given("us-east-1e"), live(ordinary)), problems: has("failure zones[0]|Valid zones: us-east-1a, us-east-1b, us-east-1c, us-east-1d.|this account")},
		{name: "not in available", plan: request(given("c"), available("a,b")), problems: has(`failure zones[0]: "c" is not in "available"|Valid zones: a, b.`)},
		{name: "empty string", plan: request(given("")), problems: has(`failure zones[0]: "" is not an availability zone`)},
		{name: "huge string", plan: request(given(strings.Repeat("x", 1<<20))), problems: has(`failure zones[0]: "xx|x"... is not`)},
		{name: "other region", plan: request(given("us-west-2a,euw1-az1")), problems: has("failure zones[0]|belongs to the region us-west-2, not to us-east-1", "failure zones[1]|region eu-west-1")},
		{name: "other region on Google Cloud", plan: request(in(GCP, "europe-west1"), given("europe-west10-a")), problems: has("failure zones[0]|region europe-west10")},
		{name: "twice", plan: request(given("use1-az1,use1-az1")), problems: has(`failure zones[1]: "use1-az1" is listed twice`)},
		{name: "twice by name and ID", plan: request(given("use1-az4,us-east-1a"), live(ordinary)), problems: has(`failure zones[1]|listed twice: it is the same zone as "use1-az4"`)},
		{name: "excluded by its other spelling", plan: request(given("us-east-1a"), exclude("use1-az4"), live(ordinary)), problems: has(`failure zones[0]: "us-east-1a" is excluded`)},
		{name: "barred", plan: request(given("use1-az3"), services("eks")), problems: has("failure zones[0]|barred for eks|Suitable zones: use1-az1, use1-az2, use1-az4, use1-az5, use1-az6.")},
		{name: "every cause of a zone", plan: request(given("us-east-1d"), services("msk,eks,eks"), instanceTypes("m5.large"), live(ordinary)),
			problems: has("failure zones[0]|barred for eks", "failure zones[0]|barred for msk", `failure zones[0]|instance type "m5.large"|Suitable zones: us-east-1a, us-east-1b.`)},
		{name: "type that nothing offers", plan: request(given("use1-az1"), instanceTypes("m5.lrage"), live(ordinary)), problems: has("failure zones[0]|No zone of us-east-1 offers it")},
		{name: "not opted in", plan: request(given("us-east-1-bos-1a"), localZones, live(ordinary.with(boston))), problems: has("failure zones[0]|not opted in")},
		{name: "not available", plan: request(given("use1-az1"), live(impaired)), unverified: "use1-az1", problems: has(`failure zones[0]|is not available|"impaired"`)},
		{name: "Local Zone", plan: request(given("us-east-1-bos-1a")), problems: has("failure zones[0]|is a Local Zone|include_local_zones = true")},
		{name: "no name is advised that cannot be checked", plan: request(given("us-east-1-bos-1a"), services("eks")), problems: has("failure zones[0]|Suitable zones: use1-az1, use1-az2, use1-az4")},
		{name: "Wavelength Zone", plan: request(region("eu-west-3"), given("euw3-cmn1-wlz1")), problems: has("failure zones[0]|Wavelength Zone")},
		{name: "wrong case", plan: request(given("US-EAST-1A")), selected: "US-EAST-1A", problems: has(`failure zones[0]|wrong case|Write "us-east-1a"`)},
		{name: "wrapped", plan: request(given(`"use1-az1", use1-az2`)), problems: has("failure zones[0]|literal quotes", `failure zones[1]|holds spaces|"use1-az2"`)},
		{name: "constrained", plan: request(region("us-west-1"), given("usw1-az2")), problems: has("warning zones[0]|constrained")},
		{name: "fewer than size", plan: request(given("use1-az1"), size(2)), problems: has("failure zones: zones has 1 zone, but size asks for at least 2")},
		{name: "more than size", plan: request(given("use1-az1,use1-az2"), size(1)), selected: "use1-az1,use1-az2"},
	})
}

func TestWhatCannotBeCheckedFails(t *testing.T) {
	run(t, []row{
		{name: "types offline", plan: request(size(1), instanceTypes("m5.large")), selected: "use1-az1", problems: has("failure instance_types: Guard could not check|aws block")},
		{name: "types with available", plan: request(available("a"), instanceTypes("m5.large"), live(ordinary)), problems: has("failure instance_types: Guard could not check|Remove available")},
		{name: "types on another cloud", plan: request(in(GCP, "us-east1"), instanceTypes("e2-micro")), problems: has("failure instance_types: Guard could not check|AWS only")},
		{name: "name and service", plan: request(given("us-east-1a"), services("eks")), problems: has("failure services[0]: Guard could not check|bars use1-az3|Use IDs")},
		{name: "name and service with no region", plan: request(noRegion, available("a"), services("eks")), problems: has("failure services[0]: Guard could not check|Set region")},
		{name: "name and excluded ID", plan: request(given("us-east-1a"), exclude("use1-az3")), problems: has("failure exclude[0]: Guard could not check")},
		{name: "chosen ID and excluded name", plan: request(size(1), exclude("us-east-1e")), problems: has("failure exclude[0]: Guard could not check")},
		{name: "name beside ID", plan: request(given("use1-az1,us-east-1a")), problems: has("failure zones[1]: Guard could not check")},
		{name: "ID among available names", plan: request(given("use1-az1"), available("us-east-1a")), problems: has("failure zones[0]: Guard could not check|map of name to ID")},
		{name: "excluded ID among available names", plan: request(exclude("use1-az9"), available("us-east-1a")), problems: has("failure exclude[0]: Guard could not check")},
		{name: "failed call, zones given", plan: request(given("use1-az1"), live(denied)), selected: "use1-az1", problems: has("failure region: Guard could not check|Denied")},
		{name: "failed call, zones held", before: after(request(size(1), live(ordinary))), plan: request(size(1), live(denied)), names: "us-east-1c", problems: has("failure region: Guard could not check")},
		{name: "failed call, zones to choose", plan: request(size(1), live(denied)), problems: has("fatal region: Guard could not check")},
		{name: "failed call in a mistyped region", plan: request(region("us-eats-1"), live(denied)), problems: has(`fatal region: Guard could not check|Did you mean "us-east-1"?`)},
		{name: "failed offerings", plan: request(given("use1-az1"), instanceTypes("m5.large"), live(account{zones: ordinary.zones, offeringsErr: denied.zonesErr})),
			problems: has("failure instance_types: Guard could not check|Denied")},
		{name: "empty answer", plan: request(live(account{})), problems: has("fatal region: Guard could not check|lists no zones")},
		{name: "region without data", plan: request(region("me-west-1")), problems: has("fatal region: Guard could not check|aws block")},
	})
}

func TestArguments(t *testing.T) {
	run(t, []row{
		{name: "no region", plan: request(noRegion), problems: has("fatal region: No region is set|aws_region")},
		{name: "quoted region", plan: request(region(`"us-east-1"`)), problems: has("fatal region|holds literal quotes")},
		{name: "quoted region asks EC2 nothing", plan: request(region(`"us-east-1"`), given("use1-az1"), live(denied)), problems: has("failure region|holds literal quotes")},
		{name: "quoted region beside available", plan: request(region(`'x'`), available("a")), selected: "a", problems: has("failure region|holds literal quotes")},
		{name: "quoted Azure region", plan: request(in(Azure, `"East US"`)), problems: has("fatal region|holds literal quotes")},
		{name: "region in the wrong case", plan: request(region("US-East-1")), problems: has("fatal region|wrong case")},
		{name: "inherited region", plan: request(region("us-eats-1"), func(r *Request) { r.RegionInherited = true }), problems: has(`fatal : |from aws_region|Did you mean "us-east-1"?|catalog of 20`)},
		{name: "zone for a region", plan: request(region("us-east-1a")), problems: has("fatal region|That is a zone")},
		{name: "region of another cloud", plan: request(region("westeurope")), problems: has(`fatal region|cloud = "azure"`)},
		{name: "region that is no host name", plan: request(region("a.b/c"), live(ordinary)), problems: has("fatal region|is not a region of AWS")},
		{name: "region without zones", plan: request(in(Azure, "westus")), problems: has("fatal region: westus has no availability zones")},
		{name: "empty zones", plan: request(func(r *Request) { r.Zones = List{Set: true} }), problems: has("fatal zones: zones is empty")},
		{name: "null element", plan: request(given("use1-az1,null"), exclude("null")), problems: has("fatal zones[1]", "fatal exclude[0]")},
		{name: "size 0", plan: request(size(0)), problems: has("fatal size")},
		{name: "huge size", plan: request(size(1 << 30)), problems: has("fatal size")},
		{name: "long list", plan: request(given(strings.Repeat("a,", maxEntries))), problems: has("fatal zones|limit of 1000")},
		{name: "unknown service", plan: request(services("ekss")), problems: has(`fatal services[0]|Did you mean "eks"?|vpc_lattice`)},
		{name: "service on another cloud", plan: request(in(GCP, "us-east1"), services("eks")), problems: has("fatal services[0]|Google Cloud")},
		{name: "wrapped type", plan: request(instanceTypes("m5.large ")), problems: has("fatal instance_types[0]|spaces")},
		{name: "empty available", plan: request(available("")), problems: has("fatal available: available is empty")},
		{name: "wrapped in available", plan: request(available(`"a"`)), problems: has("fatal available|literal quotes")},
		{name: "available reversed", plan: request(available("use1-az1=us-east-1a")), problems: has("fatal available|not a name to an ID")},
		{name: "one ID for two names", plan: request(available("a=x,b=x")), problems: has("failure available|more than one name")},
		{name: "mistyped exclusion", plan: request(exclude("use1-az33,USE1-AZ3")), problems: has("failure exclude[0]|not an availability zone", "failure exclude[1]|wrong case")},
		{name: "exclusion that available lacks", plan: request(available("a"), exclude("b")), problems: has("warning exclude[0]|excludes nothing")},
		{name: "exclusions for other regions and accounts", plan: request(region("ca-central-1"), exclude("use1-az3,us-east-1e,cac1-az3")), selected: "cac1-az1,cac1-az2,cac1-az4"},
	})
}

func TestChoosing(t *testing.T) {
	run(t, []row{
		{name: "sorted IDs", plan: request(size(2), live(ordinary)), selected: "use1-az1,use1-az2", names: "us-east-1c,us-east-1b"},
		{name: "all but the constrained", plan: request(region("us-west-1")), selected: "usw1-az1,usw1-az3"},
		{name: "no AI zone", plan: request(in(GCP, "europe-west4")), selected: "europe-west4-a,europe-west4-b,europe-west4-c"},
		{name: "names from a map on Azure", plan: request(in(Azure, "eastus"), available("1=eastus-az3,2=eastus-az1")), selected: "1,2", ids: "eastus-az3,eastus-az1"},
		{name: "IDs from a map on AWS", plan: request(available("us-east-1a=use1-az6,us-east-1b=use1-az1")), selected: "use1-az1,use1-az6"},
		{name: "no Local Zone from available", plan: request(available("us-east-1-atl-1a,us-east-1a,us-east-1a")), selected: "us-east-1a"},
		{name: "no Local Zone live", plan: request(size(1), live(ordinary.with(atlanta))), selected: "use1-az1"},
		{name: "Local Zones that are opted in", plan: request(localZones, live(newAccount(1).with(atlanta, boston))), selected: "use1-atl1-az1,use1-az1"},
		{name: "Local Zones last offline", plan: request(region("ap-south-1"), size(4), localZones), selected: "aps1-az1,aps1-az2,aps1-az3,aps1-ccu1-az1"},
		{name: "not the impaired", plan: request(live(impaired)), selected: "use1-az2,use1-az4"},
		{name: "service and exclude", plan: request(size(2), services("eks"), exclude("use1-az1")), selected: "use1-az2,use1-az4"},
		{name: "all types", plan: request(instanceTypes("t2.micro,m5.large"), live(ordinary)), selected: "use1-az2,use1-az4"},
		{name: "preferred first", plan: request(size(3), prefer("use1-az4,use1-az6,use1-az4")), selected: "use1-az4,use1-az6,use1-az1"},
		{name: "preferred spelling", plan: request(size(2), prefer("us-east-1c"), live(ordinary)), selected: "us-east-1c,us-east-1a"},
		{name: "preferred but excluded", plan: request(size(1), prefer("use1-az4"), exclude("use1-az4")), selected: "use1-az1"},
		{name: "preferred but mistyped", plan: request(size(1), prefer("use1-az44")), problems: has("failure prefer[0]|not an availability zone")},
		{name: "preferred but barred", plan: request(size(1), prefer("use1-az3"), services("eks")), problems: has("failure prefer[0]|barred")},
		{name: "too few", plan: request(region("us-west-1"), size(3), exclude("usw1-az3")),
			problems: has("fatal size: size asks for 3 zones, but us-west-1 has only 1 suitable zone|usw1-az2 is constrained|usw1-az3 is excluded.|Lower size to 1")},
		{name: "none", plan: request(instanceTypes("x1.none"), live(ordinary)), problems: has(`fatal : No zone in us-east-1 is suitable|use1-az1 does not offer the instance type "x1.none"`)},
	})
}

func TestStickiness(t *testing.T) {
	abce := after(request(available("a,b,c,e")))
	liveTwo := after(request(size(2), instanceTypes("t2.micro"), live(ordinary)))
	run(t, []row{
		{name: "new zone", before: abce, plan: request(available("a,b,c,d,e")), selected: "a,b,c,e"},
		{name: "larger", before: abce, plan: request(available("a,b,c,d,e"), size(5)), selected: "a,b,c,e,d"},
		{name: "smaller", before: after(request(given("use1-az5,use1-az1"))), plan: request(size(1)), selected: "use1-az5"},
		{name: "from a size to all", before: after(request(given("b"), available("a,b"))), plan: request(available("a,b")), selected: "b,a"},
		{name: "excluded", before: abce, plan: request(available("a,b,c,d,e"), exclude("b")), selected: "a,d,c,e"},
		{name: "excluded for a preferred one", before: after(request(size(2))), plan: request(size(2), exclude("use1-az1"), prefer("use1-az2,use1-az6")), selected: "use1-az6,use1-az2"},
		{name: "excluded from all, last", before: abce, plan: request(available("a,b,c,e"), exclude("e")), selected: "a,b,c"},
		{name: "excluded from all, inside", before: abce, plan: request(available("a,b,c,e"), exclude("b")), selected: "a,e,c", problems: has(`warning exclude: "e" moves from selected[3] to selected[1]`)},
		{name: "excluded with none to spare", before: abce, plan: request(available("a,b,c,e"), exclude("b"), size(4)), problems: has("fatal size")},
		{name: "no longer excluded", before: after(request(size(1), exclude("use1-az1"))), plan: request(size(1)), selected: "use1-az2"},
		{name: "new preference", before: after(request(size(1))), plan: request(size(1), prefer("use1-az5")), selected: "use1-az1"},
		{name: "new service", before: after(request(size(3))), plan: request(size(3), services("eks")), selected: "use1-az1,use1-az2,use1-az3", problems: has("failure : |barred for eks|Put it in exclude")},
		{name: "new type", before: liveTwo, plan: request(size(2), instanceTypes("m5.large"), live(ordinary)), selected: "use1-az1,use1-az2", problems: has("failure : |m5.large")},
		{name: "offline to live", before: after(request(size(2), prefer("us-east-1b"))), plan: request(size(3), live(ordinary)), selected: "us-east-1b,us-east-1a,us-east-1c", ids: "use1-az2,use1-az4,use1-az1"},
		{name: "live to offline", before: liveTwo, plan: request(size(3)), names: "us-east-1c,us-east-1b,null"},
		{name: "more names offline", before: after(request(region("ap-northeast-1"), given("ap-northeast-1a"))), plan: request(region("ap-northeast-1"), size(2)), selected: "ap-northeast-1a,ap-northeast-1c"},
		{name: "other account", before: liveTwo, plan: request(size(2), live(newAccount(1, 2))), selected: "use1-az1,use1-az2", names: "us-east-1a,us-east-1b", problems: has("warning : |mapped differently")},
		{name: "other region", before: liveTwo, plan: request(size(1), region("us-east-2")), selected: "use2-az1", names: "null", problems: has("warning : Guard chooses the zones again")},
		{name: "other cloud", before: abce, plan: request(in(GCP, "us-east-1"), available("d,e")), selected: "d,e", problems: has("warning : Guard chooses the zones again")},
		{name: "Azure region respelled", before: after(request(in(Azure, "East US"), given("3"))), plan: request(in(Azure, "eastus"), size(1)), selected: "3"},
		{name: "region named at last", before: after(request(noRegion, available("use1-az5"))), plan: request(size(1)), selected: "use1-az5"},
		{name: "another region named at last", before: after(request(noRegion, available("usw2-az1"))), plan: request(size(1)), selected: "use1-az1", problems: has("warning : Guard chooses the zones again")},
		{name: "available of another region", before: after(request(noRegion, available("usw2-az1"))), plan: request(noRegion, available("use1-az1")), problems: has("failure : |belongs to the region us-west-2")},

		{name: "chosen zone impaired", before: liveTwo, plan: request(size(2), instanceTypes("t2.micro"), live(impaired)), selected: "use1-az1,use1-az2", problems: has("warning : |not available|nothing moves")},
		{name: "given zone impaired", before: liveTwo, plan: request(given("us-east-1c"), live(impaired)), problems: has("warning zones[0]|not available")},
		{name: "zone gone", before: liveTwo, plan: request(size(2), instanceTypes("t2.micro"), live(newAccount(4, 2))), names: "us-east-1c,us-east-1b", problems: has("warning : |no longer listed")},
		{name: "zone gone, and a new type", before: liveTwo, plan: request(size(2), instanceTypes("m5.large"), live(newAccount(4, 2))), problems: has("warning : |no longer listed", "failure : |m5.large")},
		{name: "zone gone, and excluded by name", before: liveTwo, plan: request(size(2), exclude("us-east-1c"), live(newAccount(4, 2))), selected: "use1-az4,use1-az2"},
		{name: "a tolerated mistake is no outage", before: after(request(given("some-bs"))), plan: request(given("some-bs")), problems: has("failure zones[0]")},
		{name: "an outage stays one", before: append(abce, request(available("a"))), plan: request(available("a,b,c")), problems: has(`warning : "e" is no longer listed`)},
	})
}

func TestUnknownInputs(t *testing.T) {
	two := after(request(size(2), live(ordinary)))
	const held = "use1-az1,use1-az2"
	run(t, []row{
		{name: "lookup, nothing held", plan: request(size(2), unknownLookup), selected: "?"},
		{name: "block, nothing held", plan: request(size(2), unknownBlock), selected: "?"},
		{name: "lookup, zones given", plan: request(given("use1-az9"), unknownLookup), selected: "use1-az9", ids: "use1-az9", names: "?", unverified: "?"},
		{name: "lookup, zones held", before: two, plan: request(size(2), unknownLookup), selected: held, names: "us-east-1c,us-east-1b"},
		{name: "lookup, zones preferred", plan: request(size(1), prefer("us-east-1d"), unknownLookup), selected: "us-east-1d"},
		{name: "available, zones held", before: two, plan: request(size(1), unknownAvailable), selected: "use1-az1"},
		{name: "available, growing", before: two, plan: request(size(3), unknownAvailable), selected: held + ",?", names: "us-east-1c,us-east-1b,?"},
		{name: "lookup, one excluded", before: two, plan: request(size(2), exclude("us-east-1c"), unknownLookup), selected: "?,use1-az2"},
		{name: "lookup, any may be excluded", before: after(request(size(2))), plan: request(size(2), exclude("us-east-1c"), unknownLookup), selected: "?", problems: has("warning : selected is unknown")},
		{name: "criteria, zones held", before: two, plan: request(size(2), services("?"), prefer("?"), instanceTypes("?")), selected: held},
		{name: "criteria, nothing held", plan: request(size(2), services("eks,?")), selected: "?"},
		{name: "zones", before: two, plan: request(given("?")), selected: "?", problems: has("warning : selected is unknown")},
		{name: "size", before: two, plan: request(unknownSize), selected: "?", problems: has("warning : selected is unknown")},
		{name: "exclude", before: two, plan: request(size(2), exclude("use1-az3,?")), selected: "?", problems: has("warning : selected is unknown")},
		{name: "region", before: two, plan: request(size(2), unknownRegion), selected: "?", problems: has("warning : selected is unknown")},
		{name: "cloud", before: two, plan: request(size(2), unknownCloud), selected: "?", problems: has("warning : selected is unknown")},
		{name: "one zone hides no other", plan: request(given("?,some-bs")), selected: "?,some-bs", problems: has("failure zones[1]")},
		{name: "what needs no lookup is checked", plan: request(given("use1-az3,usw2-az1,USE1-AZ1,use1-az3"), services("eks"), unknownLookup),
			problems: has("failure zones[0]|barred", "failure zones[1]|region us-west-2", "failure zones[2]|wrong case", "failure zones[3]|twice")},
	})
}

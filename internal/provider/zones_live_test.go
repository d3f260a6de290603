package provider_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const zonesAction = "DescribeAvailabilityZones"

func zonesLiveProvider(endpoint string) string {
	return fmt.Sprintf("\nprovider \"guard\" {\n  aws_region = \"us-east-1\"\n  aws {\n    endpoint = %s\n  }\n}\n", endpoint)
}

func zonesProviderOn(fake *acctest.FakeEC2) string { return zonesLiveProvider(`"` + fake.URL + `"`) }

var zonesAtlanta = acctest.FakeZone{Name: "us-east-1-atl-1a", ID: "use1-atl1-az1", Type: "local-zone", OptIn: "opted-in"}

func TestZonesLiveInAHundredModules(t *testing.T) {
	t.Parallel()
	fake := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: append(acctest.FakeZones(4, 2, 1), zonesAtlanta)})
	w := acctest.New(t, zonesProviderOn(fake)+"module \"subnets\" {\n  source = \"./subnets\"\n  count = 100\n}")
	w.Module("subnets", zonesBlock("this", "size = 2"))

	// The Local Zone sorts first, by name and by ID.
	plan := w.Plan().Changes().Hides("atl")
	if chosen := plan.Count(`+ selected = [ + "use1-az1", + "use1-az2", ]`); chosen != 100 || fake.Calls(zonesAction) != 1 {
		t.Errorf("%d modules got their zones from %d calls, want 100 from 1", chosen, fake.Calls(zonesAction))
	}
}

func TestZonesLiveRefusals(t *testing.T) {
	t.Parallel()
	account := acctest.FakeAccount{
		Zones: append(acctest.FakeZones(4, 2, 1), zonesAtlanta, acctest.FakeZone{Name: "us-east-1-bos-1a", ID: "use1-bos1-az1", Type: "local-zone", OptIn: "not-opted-in"}),
		Intercept: func(w http.ResponseWriter, r *http.Request, _ url.Values) bool {
			denied := strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/")
			if denied {
				acctest.RefuseEC2(w, http.StatusForbidden, "UnauthorizedOperation")
			}
			return denied
		},
	}
	account.Zones[0].InstanceTypes, account.Zones[2].State = []string{"m7g.large"}, "impaired"
	zonesCheckRows(t, acctest.New(t, ""), zonesProviderOn(acctest.StartFakeEC2(t, account)), map[string]zonesRow{
		"local":        {arguments: []string{`zones = ["us-east-1-atl-1a"]`}, at: "zones", text: "is a Local Zone"},
		"not_opted_in": {arguments: []string{`zones = ["use1-bos1-az1"]`, `include_local_zones = true`}, at: "zones", text: "not opted in"},
		"impaired":     {arguments: []string{`zones = ["us-east-1c"]`}, at: "zones", text: "is not available"},
		"twice":        {arguments: []string{`zones = ["us-east-1a", "use1-az4"]`}, at: "zones", text: "listed twice"},
		"type":         {arguments: []string{`zones = ["use1-az2"]`, `instance_types = ["m7g.large"]`}, at: "zones", text: "Suitable zones: use1-az4."},
		"denied":       {arguments: []string{`region = "eu-west-1"`, `zones = ["euw1-az1"]`}, at: "region", text: "could not check the zones of eu-west-1"},
	})
}

func TestZonesInTwoAccounts(t *testing.T) {
	t.Parallel()
	var assumed sync.Map
	byProfile := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(1, 2), Intercept: zonesDemandKey("of-profile", &assumed)})
	byRole := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(2, 1), Intercept: zonesDemandKey("assumed", &assumed)})
	w := acctest.New(t, fmt.Sprintf(`
provider "guard" {
  aws {
    profile  = "prod"
    endpoint = %q
  }
}
provider "guard" {
  alias = "other"
  aws {
    endpoint = %q
    assume_role {
      role_arn     = "arn:aws:iam::123456789012:role/zones"
      external_id  = sensitive("CANARY")
      session_name = "plan"
    }
  }
}
output "names" {
  value = concat(guard_availability_zones.one.names, guard_availability_zones.other.names, [guard_availability_zones.other.source])
}`, byProfile.URL, byRole.URL)+zonesBlock("one", `region = "us-east-1"`, "size = 1")+zonesBlock("other", `region = "us-east-1"`, "size = 1", "provider = guard.other"))
	acctest.Must(t, os.WriteFile(w.Env["AWS_SHARED_CREDENTIALS_FILE"], []byte("[prod]\naws_access_key_id = of-profile\naws_secret_access_key = testing\n"), 0o600))

	w.Apply().OK().Hides("CANARY")
	w.WantOutput("names", `["us-east-1a", "us-east-1b", "aws"]`)
	if _, found := assumed.Load("arn:aws:iam::123456789012:role/zones CANARY plan"); !found {
		t.Error("the role was not assumed as configured")
	}
}

// zonesDemandKey refuses EC2 calls that are signed with another access key, and records the roles assumed.
func zonesDemandKey(key string, assumed *sync.Map) func(http.ResponseWriter, *http.Request, url.Values) bool {
	return func(w http.ResponseWriter, r *http.Request, parameters url.Values) bool {
		if parameters.Get("Action") == "AssumeRole" {
			assumed.Store(parameters.Get("RoleArn")+" "+parameters.Get("ExternalId")+" "+parameters.Get("RoleSessionName"), true)
			return false
		}
		wrong := !strings.Contains(r.Header.Get("Authorization"), "Credential="+key+"/")
		if wrong {
			acctest.RefuseEC2(w, http.StatusUnauthorized, "AuthFailure")
		}
		return wrong
	}
}

func TestZonesGoLiveAndThroughAnOutage(t *testing.T) {
	t.Parallel()
	fake := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(4, 2, 1)})
	resources := zonesBlock("this", `region = "us-east-1"`, "size = 2") + "output \"names\" {\n  value = guard_availability_zones.this.names\n}\n"
	w := acctest.New(t, resources)
	w.Env["AWS_ENDPOINT_URL"] = fake.URL
	w.Apply().OK()
	if calls := fake.Calls(zonesAction); calls != 0 {
		t.Errorf("EC2 got %d calls without an aws block", calls)
	}

	w.Config(resources + "provider \"guard\" {\n  aws {}\n}")
	w.Apply().OK()
	w.WantOutput("names", `["us-east-1c", "us-east-1b"]`)

	outage := acctest.FakeZones(4, 2)
	outage[1].State = "impaired"
	fake.Become(acctest.FakeAccount{Zones: outage})
	w.Plan().NoChanges().Shows(`"use1-az1" is no longer listed`, `"use1-az2" is not available`)
}

func TestZonesWaitForAnUnknownProviderBlock(t *testing.T) {
	t.Parallel()
	// The catalog would choose use1-az1, and refuse use1-az7.
	fake := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(7, 4)})
	head := zonesLater(fmt.Sprintf(`{ endpoint = %q, region = "us-east-1", blocks = [1] }`, fake.URL)) + zonesLiveProvider("local.later.endpoint") + `
provider "guard" {
  alias      = "dynamic"
  aws_region = "us-east-1"
  dynamic "aws" {
    for_each = local.later.blocks
    content {}
  }
}
provider "guard" {
  alias      = "regional"
  aws_region = local.later.region
}`
	w := acctest.New(t, head+zonesBlock("this", "size = 1")+zonesBlock("given", `zones = ["use1-az7"]`)+
		zonesBlock("dynamic", "size = 1", "provider = guard.dynamic")+zonesBlock("regional", "size = 1", "provider = guard.regional"))
	w.Env["AWS_ENDPOINT_URL"] = fake.URL

	want := func(planned map[string]string, want string) {
		t.Helper()
		if got := strings.Join([]string{planned["this"], planned["dynamic"], planned["given"], planned["regional"]}, " "); got != want {
			t.Errorf("planned %s, want %s", got, want)
		}
	}
	want(zonesKnownAtPlan(w.SavedPlan("-var=run=1"), "selected"), "? ? use1-az7 ?")
	if calls := fake.Calls(zonesAction); calls != 0 {
		t.Errorf("EC2 got %d calls while the aws block was unknown", calls)
	}
	w.Apply("tfplan").OK()

	held := w.SavedPlan("-var=run=2")
	want(zonesKnownAtPlan(held, "selected"), "use1-az4 use1-az4 use1-az7 ?")
	want(zonesKnownAtPlan(held, "names"), "us-east-1b us-east-1b us-east-1a ?")
	fake.Become(acctest.FakeAccount{Zones: acctest.FakeZones(7)})
	w.Apply("tfplan").OK().Shows(`"use1-az4" is no longer listed`)
}

func TestZonesLookupStopsOnInterrupt(t *testing.T) {
	t.Parallel()
	asked := make(chan struct{})
	tell := sync.OnceFunc(func() { close(asked) })
	fake := acctest.StartFakeEC2(t, acctest.FakeAccount{Intercept: func(_ http.ResponseWriter, r *http.Request, _ url.Values) bool {
		tell()
		<-r.Context().Done()
		return true
	}})
	plan := acctest.New(t, zonesProviderOn(fake)+zonesBlock("one")+zonesBlock("other")).Start("plan", "-no-color")
	select {
	case <-asked:
	case <-time.After(2 * time.Minute):
		t.Error("EC2 was never asked")
	}
	plan.Interrupt().Fails("interrupted").Hides("did not answer")
}

func TestZonesProviderBlockIsValidated(t *testing.T) {
	t.Parallel()
	acctest.New(t, zonesLiveProvider(`"no-scheme"`)+`
provider "guard" {
  alias = "twice"
  aws {}
  aws {}
}`+zonesBlock("this")+zonesBlock("other", "provider = guard.twice")).Validate().Fails("aws[0].endpoint must be a URL", "at most 1")
}

package acctest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// FakeAccountID is the account that a FakeEC2 reports to every caller.
const FakeAccountID = "123456789012"

// A FakeZone is a zone of a FakeAccount. Unless it says otherwise, it is ordinary and available.
type FakeZone struct {
	Name, ID           string
	State, Type, OptIn string
	InstanceTypes      []string
}

// A FakeAccount is how a FakeEC2 answers, in any region.
type FakeAccount struct {
	Zones []FakeZone
	// Intercept sees each request first, and returns true if it has dealt with it.
	Intercept func(w http.ResponseWriter, r *http.Request, parameters url.Values) bool
}

// A FakeEC2 does what moto cannot: pages, errors, opt-in and states other than available.
// It gives one offering on each page, after an empty first page.
type FakeEC2 struct {
	// URL is its endpoint, on loopback.
	URL string

	callCounter

	account atomic.Pointer[FakeAccount]
}

// StartFakeEC2 starts a server that ends with the test.
func StartFakeEC2(t testing.TB, account FakeAccount) *FakeEC2 {
	t.Helper()
	fake := &FakeEC2{}
	fake.Become(account)
	server := httptest.NewServer(http.HandlerFunc(fake.serve))
	t.Cleanup(server.Close)
	fake.URL = server.URL
	return fake
}

// Become changes the answers from now on.
func (f *FakeEC2) Become(account FakeAccount) { f.account.Store(&account) }

// FakeZones returns zones of us-east-1: us-east-1a with the first ID number, us-east-1b with the second, and so on.
func FakeZones(idNumbers ...int) []FakeZone {
	var zones []FakeZone
	for i, number := range idNumbers {
		zones = append(zones, FakeZone{Name: fmt.Sprintf("us-east-1%c", 'a'+i), ID: fmt.Sprintf("use1-az%d", number)})
	}
	return zones
}

// RefuseEC2 writes an error as EC2 does. Its message holds CANARY, as a real one holds the caller's role.
func RefuseEC2(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<Response><Errors><Error><Code>%s</Code><Message>CANARY</Message></Error></Errors><RequestID>1</RequestID></Response>", code)
}

func (f *FakeEC2) serve(w http.ResponseWriter, r *http.Request) {
	account, parameters := f.account.Load(), f.count(r)
	if account.Intercept != nil && account.Intercept(w, r, parameters) {
		return
	}
	action := parameters.Get("Action")
	var content string
	switch action {
	case "DescribeAvailabilityZones":
		content = account.zones(parameters)
	case "DescribeInstanceTypeOfferings":
		content = account.offerings(parameters)
	case "GetCallerIdentity":
		content = "<GetCallerIdentityResult><Account>" + FakeAccountID + "</Account></GetCallerIdentityResult>"
	case "AssumeRole", "AssumeRoleWithWebIdentity":
		// The key is "assumed", followed by NAME for the role chain/NAME, so that a test can follow a chain of roles.
		_, name, _ := strings.Cut(parameters.Get("RoleArn"), ":role/chain/")
		content = "<" + action + "Result><Credentials><AccessKeyId>assumed" + name + "</AccessKeyId><SecretAccessKey>testing</SecretAccessKey>" +
			"<SessionToken>testing</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></" + action + "Result>"
	default:
		RefuseEC2(w, http.StatusBadRequest, "InvalidAction")
		return
	}
	_, _ = fmt.Fprintf(w, "<%sResponse>%s</%[1]sResponse>", action, content)
}

func (a *FakeAccount) zones(parameters url.Values) string {
	var items strings.Builder
	for _, zone := range slices.Backward(a.Zones) { // EC2 promises no order.
		if zone.OptIn != "not-opted-in" || parameters.Get("AllAvailabilityZones") == "true" {
			fmt.Fprintf(&items, "<item><zoneName>%s</zoneName><zoneId>%s</zoneId><zoneState>%s</zoneState><zoneType>%s</zoneType><optInStatus>%s</optInStatus></item>",
				zone.Name, zone.ID, cmp.Or(zone.State, "available"), cmp.Or(zone.Type, "availability-zone"), cmp.Or(zone.OptIn, "opt-in-not-required"))
		}
	}
	return "<availabilityZoneInfo>" + items.String() + "</availabilityZoneInfo>"
}

func (a *FakeAccount) offerings(parameters url.Values) string {
	pages := []string{""}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		for _, zone := range a.Zones {
			location := zone.Name
			if parameters.Get("LocationType") == "availability-zone-id" {
				location = zone.ID
			}
			if instanceType := parameters.Get(name); strings.HasPrefix(name, "Filter.1.Value.") && slices.Contains(zone.InstanceTypes, instanceType) {
				pages = append(pages, fmt.Sprintf("<item><instanceType>%s</instanceType><location>%s</location></item>", instanceType, location))
			}
		}
	}
	page, _ := strconv.Atoi(parameters.Get("NextToken"))
	content := "<instanceTypeOfferingSet>" + pages[page] + "</instanceTypeOfferingSet>"
	if page+1 < len(pages) {
		content += fmt.Sprintf("<nextToken>%d</nextToken>", page+1)
	}
	return content
}

package aws_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/aws"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const (
	region          = "us-east-1"
	zonesAction     = "DescribeAvailabilityZones"
	offeringsAction = "DescribeInstanceTypeOfferings"
)

// start gives the test a fake EC2, and an environment that leads nowhere else.
func start(t *testing.T, account acctest.FakeAccount) *acctest.FakeEC2 {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	environment, err := acctest.Environment(t.TempDir())
	acctest.Must(t, err)
	for name, value := range environment {
		t.Setenv(name, value)
	}
	fake := acctest.StartFakeEC2(t, account)
	t.Setenv("AWS_ENDPOINT_URL", fake.URL)
	return fake
}

func always(respond http.HandlerFunc) acctest.FakeAccount {
	return acctest.FakeAccount{Intercept: func(w http.ResponseWriter, r *http.Request, _ url.Values) bool {
		respond(w, r)
		return true
	}}
}

func refusing(status int, code string) acctest.FakeAccount {
	return always(func(w http.ResponseWriter, _ *http.Request) { acctest.RefuseEC2(w, status, code) })
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "CANARY") {
		t.Errorf("got the error %v, want one with %q and no secret", err, text)
	}
}

func TestZonesAreReadInFull(t *testing.T) {
	start(t, acctest.FakeAccount{Zones: []acctest.FakeZone{
		{Name: "d", ID: "4", Type: "wavelength-zone", OptIn: "not-opted-in"},
		{Name: "c", ID: "3", Type: "local-zone", OptIn: "opted-in"},
		{Name: "b", ID: "2", State: "impaired"},
		{Name: "a", ID: "1"},
	}})
	got, err := aws.New(aws.Config{}).Zones(t.Context(), region)
	acctest.Must(t, err)
	want := []catalog.Zone{{Name: "a", ID: "1"}, {Name: "b", ID: "2", State: "impaired"}, {Name: "c", ID: "3", Local: true}, {Name: "d", ID: "4", Local: true, NotOptedIn: true}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestConcurrentCallersShareEachLookup(t *testing.T) {
	zones := acctest.FakeZones(2, 1)
	zones[0].InstanceTypes, zones[1].InstanceTypes = []string{"m5.large", "t2.micro"}, []string{"t2.micro"}
	fake := start(t, acctest.FakeAccount{Zones: zones})
	source := aws.New(aws.Config{})

	var callers sync.WaitGroup
	for i := range 100 {
		callers.Go(func() {
			if listed, err := source.Zones(t.Context(), []string{region, "us-west-2"}[i%2]); len(listed) != 2 {
				t.Errorf("got the zones %v, %v", listed, err)
			}
			got, err := source.Offerings(t.Context(), region, []string{"t2.micro", "m5.large", "x1.none", "t2.micro"})
			if want := (map[string][]string{"t2.micro": {"use1-az2", "use1-az1"}, "m5.large": {"use1-az2"}, "x1.none": nil}); !reflect.DeepEqual(got, want) {
				t.Errorf("got the offerings %v, %v, want %v", got, err, want)
			}
		})
	}
	callers.Wait()
	_, err := source.Offerings(t.Context(), region, []string{"m5.large"})
	acctest.Must(t, err)
	if zones, pages := fake.Calls(zonesAction), fake.Calls(offeringsAction); zones != 2 || pages != 4 {
		t.Errorf("got %d calls for two regions and %d for four pages", zones, pages)
	}
}

func TestManyTypesStayUnderTheFilterLimit(t *testing.T) {
	zones := acctest.FakeZones(1)
	zones[0].InstanceTypes = []string{"t449.micro"}
	start(t, acctest.FakeAccount{Zones: zones, Intercept: func(w http.ResponseWriter, _ *http.Request, parameters url.Values) bool {
		if parameters.Has("Filter.1.Value.200") {
			acctest.RefuseEC2(w, http.StatusBadRequest, "FilterLimitExceeded")
		}
		return parameters.Has("Filter.1.Value.200")
	}})
	var instanceTypes []string
	for i := range 450 {
		instanceTypes = append(instanceTypes, fmt.Sprintf("t%d.micro", i))
	}
	got, err := aws.New(aws.Config{}).Offerings(t.Context(), region, instanceTypes)
	if len(got["t449.micro"]) != 1 {
		t.Errorf("the last type is offered in %v, %v", got["t449.micro"], err)
	}
}

func TestThrottlingIsRetried(t *testing.T) {
	var throttled atomic.Bool
	fake := start(t, acctest.FakeAccount{Zones: acctest.FakeZones(1), Intercept: func(w http.ResponseWriter, _ *http.Request, _ url.Values) bool {
		first := !throttled.Swap(true)
		if first {
			acctest.RefuseEC2(w, http.StatusServiceUnavailable, "RequestLimitExceeded")
		}
		return first
	}})
	if zones, err := aws.New(aws.Config{}).Zones(t.Context(), region); len(zones) != 1 || fake.Calls(zonesAction) != 2 {
		t.Errorf("got %v, %v after %d calls", zones, err, fake.Calls(zonesAction))
	}
}

func TestEachFailureHasItsCause(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()

	for name, row := range map[string]struct {
		account     acctest.FakeAccount
		config      aws.Config
		environment map[string]string
		want        string
	}{
		"denied":            {account: refusing(403, "UnauthorizedOperation"), want: "Allow ec2:" + offeringsAction},
		"echoed code":       {account: refusing(400, "token=CANARY"), want: "with an unknown error"},
		"no token":          {config: aws.Config{WebIdentity: &aws.WebIdentity{TokenFile: "CANARY"}}, want: "token is missing"},
		"other account":     {config: aws.Config{AllowedAccountIDs: []string{"CANARY"}}, want: "rules out"},
		"forbidden account": {config: aws.Config{ForbiddenAccountIDs: []string{acctest.FakeAccountID}}, want: "rules out"},
		"unidentified":      {account: refusing(403, "AccessDenied"), config: aws.Config{AllowedAccountIDs: []string{"1"}}, want: "identify the account"},
		"bad keys":          {account: refusing(401, "AuthFailure"), want: "has not enabled this region"},
		"throttled":         {account: refusing(503, "RequestLimitExceeded"), want: "throttled"},
		"server fault":      {account: refusing(500, "InternalError"), want: "InternalError. Try again"},
		"hangs":             {account: always(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }), config: aws.Config{Timeout: 200 * time.Millisecond}, want: "did not answer within 200ms"},
		"hangs up":          {account: always(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), want: "EC2 could not be reached"},
		"not XML":           {account: always(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<CANARY><") }), want: "could not be read"},
		"endless pages": {account: always(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "<r><nextToken>1</nextToken></r>")
		}), want: "the same page"},
		"untrusted":      {config: aws.Config{Endpoint: untrusted.URL}, want: "not trusted"},
		"no profile":     {config: aws.Config{Profile: "CANARY"}, want: "profile does not exist"},
		"bad setting":    {environment: map[string]string{"AWS_RETRY_MODE": "CANARY"}, want: "configuration could not be loaded"},
		"no credentials": {environment: map[string]string{"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, want: "No AWS credentials"},
		"role refused": {
			account: always(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(http.StatusForbidden)
				_, _ = io.WriteString(w, "<ErrorResponse><Error><Code>AccessDenied</Code><Message>CANARY</Message></Error></ErrorResponse>")
			}),
			config: aws.Config{Roles: []aws.Role{{Session: aws.Session{RoleARN: "arn:aws:iam::123456789012:role/CANARY"}}}}, want: "assume the role (AccessDenied)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			fake := start(t, row.account)
			t.Setenv("AWS_MAX_ATTEMPTS", "1")
			for name, value := range row.environment {
				t.Setenv(name, value)
			}
			source := aws.New(row.config)
			_, err := source.Offerings(t.Context(), region, []string{"m5.large"})
			wantError(t, err, row.want)

			calls := fake.Calls(offeringsAction)
			_, err = source.Offerings(t.Context(), region, []string{"m5.large"})
			wantError(t, err, row.want)
			if fake.Calls(offeringsAction) != calls {
				t.Error("the failed lookup was made again")
			}
		})
	}
}

func TestCancellingStopsALookup(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	start(t, always(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	_, err := aws.New(aws.Config{}).Zones(ctx, region)
	wantError(t, err, "interrupted")
}

func TestEndpointBeatsTheEnvironment(t *testing.T) {
	fromEnvironment := start(t, acctest.FakeAccount{})
	t.Setenv("AWS_ENDPOINT_URL_EC2", fromEnvironment.URL)
	configured := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(1)})
	if zones, err := aws.New(aws.Config{Endpoint: configured.URL}).Zones(t.Context(), region); len(zones) != 1 {
		t.Errorf("got %v, %v from the wrong endpoint", zones, err)
	}
}

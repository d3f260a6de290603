package provider_test

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// awsAlias writes a provider configuration with an aws block, and a resource of the same name that uses it.
func awsAlias(name, endpoint, arguments string, resourceArguments ...string) string {
	return fmt.Sprintf("\nprovider \"guard\" {\n  alias = %q\n  aws_region = \"us-east-1\"\n  aws {\n    endpoint = %q\n%s\n  }\n}\n", name, endpoint, arguments) +
		zonesBlock(name, append(resourceArguments, "provider = guard."+name)...)
}

func TestAWSCredentialSettings(t *testing.T) {
	t.Parallel()
	rows := map[string]struct {
		arguments string
		// calls has the access key and the parameters of each call.
		calls []string
	}{
		"chain": {`
access_key = "static"
secret_key = sensitive("CANARY")
token      = "session"
allowed_account_ids = ["123456789012", null]
assume_role {
  role_arn            = "arn:aws:iam::1:role/chain/1"
  source_identity     = "alice"
  tags                = { team = "net" }
  transitive_tag_keys = ["team"]
  duration            = "1h"
}
assume_role {}
assume_role {
  role_arn    = "arn:aws:iam::1:role/chain/2"
  policy      = "{}"
  policy_arns = ["read"]
}`, []string{
			"static session Action=AssumeRole&DurationSeconds=3600&RoleArn=arn:aws:iam::1:role/chain/1&RoleSessionName=terraform-provider-guard" +
				"&SourceIdentity=alice&Tags.member.1.Key=team&Tags.member.1.Value=net&TransitiveTagKeys.member.1=team",
			"assumed1 testing Action=AssumeRole&DurationSeconds=900&Policy={}&PolicyArns.member.1.arn=read&RoleArn=arn:aws:iam::1:role/chain/2&RoleSessionName=terraform-provider-guard",
			"assumed2 testing Action=GetCallerIdentity",
			"assumed2 testing Action=DescribeAvailabilityZones&AllAvailabilityZones=true",
		}},
		"web": {`
assume_role_with_web_identity {
  role_arn           = "arn:aws:iam::1:role/chain/web"
  session_name       = "ci"
  web_identity_token = "CANARY"
}`, []string{
			"  Action=AssumeRoleWithWebIdentity&RoleArn=arn:aws:iam::1:role/chain/web&RoleSessionName=ci&WebIdentityToken=CANARY",
			"assumedweb testing Action=DescribeAvailabilityZones&AllAvailabilityZones=true",
		}},
		"files": {`
profile                  = "prod"
shared_config_files      = ["config"]
shared_credentials_files = ["~/keys"]`, []string{
			"of-file  Action=AssumeRole&DurationSeconds=900&RoleArn=arn:aws:iam::1:role/chain/file&RoleSessionName=plan",
			"assumedfile testing Action=DescribeAvailabilityZones&AllAvailabilityZones=true",
		}},
	}
	var lock sync.Mutex
	config, calls, accessKey := "", map[string][]string{}, regexp.MustCompile(`Credential=([^/]*)|$`)
	for name, row := range rows {
		config += awsAlias(name, acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(1), Intercept: func(_ http.ResponseWriter, r *http.Request, parameters url.Values) bool {
			parameters.Del("Version")
			query, _ := url.QueryUnescape(parameters.Encode())
			lock.Lock()
			defer lock.Unlock()
			calls[name] = append(calls[name], accessKey.FindStringSubmatch(r.Header.Get("Authorization"))[1]+" "+r.Header.Get("X-Amz-Security-Token")+" "+query)
			return false
		}}).URL, row.arguments)
	}
	w := acctest.New(t, config)
	w.Env["AWS_ENDPOINT_URL_STS"] = w.Env["AWS_ENDPOINT_URL"] // The SDK's client for a profile's role reads only this one.
	w.Write("config", "[profile prod]\r\nsource_profile = base\r\nrole_arn = arn:aws:iam::1:role/chain/file\r\nrole_session_name = plan\r\n")
	acctest.Must(t, os.WriteFile(filepath.Join(w.Home, "keys"), []byte("[base]\naws_access_key_id = of-file\naws_secret_access_key = testing\n"), 0o600))

	w.Plan().Changes().Hides("CANARY")
	lock.Lock()
	defer lock.Unlock()
	for name, row := range rows {
		if diff := cmp.Diff(row.calls, calls[name]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAWSRetriesAndZoneStates(t *testing.T) {
	t.Parallel()
	throttled := func(times int64) *acctest.FakeEC2 {
		var calls atomic.Int64
		return acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(1), Intercept: func(w http.ResponseWriter, _ *http.Request, _ url.Values) bool {
			refuse := calls.Add(1) <= times
			if refuse {
				acctest.RefuseEC2(w, http.StatusServiceUnavailable, "RequestLimitExceeded")
			}
			return refuse
		}})
	}
	limited := acctest.FakeZones(1, 2, 4)
	limited[0].State, limited[1].State = "constrained", "information"
	states, patient, impatient := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: limited}), throttled(3), throttled(3)

	result := acctest.New(t, awsAlias("patient", patient.URL, "")+awsAlias("impatient", impatient.URL, "max_retries = 0")+
		awsAlias("timed", throttled(1000).URL, `timeout = "300ms"`)+awsAlias("named", states.URL, "", `zones = ["use1-az1", "use1-az2"]`)+
		zonesBlock("chosen", "provider = guard.named", "size = 3")).Plan("-json").Fails("raise max_retries", "within 300ms")
	const failed, prefix = "error: Guard could not check the zones of us-east-1", "guard_availability_zones."
	if diff := cmp.Diff(map[string][]string{
		prefix + "impatient": {failed},
		prefix + "timed":     {failed},
		prefix + "named":     {`warning: "use1-az1" is a constrained zone`, `warning: EC2 has a notice about "use1-az2"`},
		prefix + "chosen":    {"error: size asks for 3 zones, but us-east-1 has only 2 suitable zones"},
	}, reported(result)); diff != "" {
		t.Error(diff)
	}
	if patient.Calls(zonesAction) != 4 || impatient.Calls(zonesAction) != 1 {
		t.Errorf("got %d and %d calls, want 4 and 1", patient.Calls(zonesAction), impatient.Calls(zonesAction))
	}
}

func TestAWSSettingsAreValidated(t *testing.T) {
	t.Parallel()
	result := acctest.New(t, awsAlias("this", "http://127.0.0.1:0", `
access_key            = "CANARY"
allowed_account_ids   = ["1"]
forbidden_account_ids = ["2"]
max_retries           = -1
timeout               = "CANARY"
assume_role { duration = "1m" }
assume_role_with_web_identity {
  web_identity_token      = "CANARY"
  web_identity_token_file = "token"
}`)).Validate("-json").Fails("aws[0].secret_key", "aws[0].forbidden_account_ids", "between 0 and 1000", "[0].web_identity_token_file",
		"timeout must be a duration", "duration must be a duration from").Hides("endpoint must")
	for _, diagnostic := range acctest.Decode[struct{ Diagnostics []acctest.Diagnostic }](t, result.Stdout).Diagnostics {
		if strings.Contains(diagnostic.Summary+diagnostic.Detail, "CANARY") {
			t.Errorf("a message shows a secret: %s", diagnostic.Detail)
		}
	}
}

func TestAnSSOTokenGoesOnlyToItsPortal(t *testing.T) {
	t.Parallel()
	ec2 := acctest.StartFakeEC2(t, acctest.FakeAccount{Zones: acctest.FakeZones(1, 2, 3)})
	var token atomic.Value
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token.Store(r.Header.Get("X-Amz-Sso_bearer_token"))
		_, _ = fmt.Fprint(w, `{"roleCredentials": {"accessKeyId": "sso", "secretAccessKey": "testing", "expiration": 32000000000000}}`)
	}))
	defer portal.Close()

	w := acctest.New(t, awsAlias("sso", ec2.URL, `profile = "sso"`, "size = 2"))
	w.Env["AWS_ENDPOINT_URL_SSO"] = portal.URL
	acctest.Files{
		fmt.Sprintf(".aws/sso/cache/%x.json", sha1.Sum([]byte(portal.URL))): `{"accessToken": "CANARY", "expiresAt": "2999-01-01T00:00:00Z"}`,
		filepath.Base(w.Env["AWS_CONFIG_FILE"]): "[profile sso]\nsso_start_url = " + portal.URL +
			"\nsso_region = us-east-1\nsso_account_id = 123456789012\nsso_role_name = plan\n",
	}.WriteTo(t, w.Home)
	w.Plan().Changes().Hides("CANARY")
	if token.Load() != "CANARY" || ec2.Calls("") != 0 {
		t.Errorf("the portal got the token %q, and the endpoint %d calls of other services", token.Load(), ec2.Calls(""))
	}
}

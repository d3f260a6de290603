package aws_test

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/aws"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	acctest.Must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	acctest.Must(t, os.WriteFile(path, []byte(content), 0o600))
}

func TestOnlyEC2AndSTSCallsGoToTheEndpoint(t *testing.T) {
	for profile, action := range map[string]string{"sso": zonesAction, "role": "AssumeRole", "web": "AssumeRoleWithWebIdentity"} {
		t.Run(profile, func(t *testing.T) {
			endpoint := start(t, acctest.FakeAccount{Zones: acctest.FakeZones(1)})
			portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("X-Amz-Sso_bearer_token") != "CANARY" {
					t.Errorf("the SSO portal got %s %s", r.Method, r.URL)
				}
				_, _ = fmt.Fprint(w, `{"roleCredentials": {"accessKeyId": "sso", "secretAccessKey": "testing", "expiration": 32000000000000}}`)
			}))
			defer portal.Close()
			// The SDK ignores AWS_ENDPOINT_URL for the clients that fetch a profile's credentials, and would call AWS itself.
			for _, service := range []string{"SSO", "SSO_OIDC", "STS"} {
				t.Setenv("AWS_ENDPOINT_URL_"+service, portal.URL)
			}

			home := os.Getenv("HOME")
			write(t, filepath.Join(home, ".aws/sso/cache", fmt.Sprintf("%x.json", sha1.Sum([]byte(portal.URL)))),
				`{"accessToken": "CANARY", "expiresAt": "2999-01-01T00:00:00Z"}`)
			write(t, filepath.Join(home, "token"), "token")
			write(t, os.Getenv("AWS_CONFIG_FILE"), fmt.Sprintf(`
[profile sso]
sso_start_url = %s
sso_region = us-east-1
sso_account_id = 123456789012
sso_role_name = plan
[profile role]
source_profile = sso
role_arn = arn:aws:iam::123456789012:role/zones
[profile web]
web_identity_token_file = %s
role_arn = arn:aws:iam::123456789012:role/zones
`, portal.URL, filepath.Join(home, "token")))

			_, err := aws.New(aws.Config{Profile: profile, Endpoint: endpoint.URL}).Zones(t.Context(), region)
			acctest.Must(t, err)
			if endpoint.Calls(action) != 1 || endpoint.Calls("") != 0 {
				t.Errorf("the endpoint got %d calls of %s, and %d of other services", endpoint.Calls(action), action, endpoint.Calls(""))
			}
		})
	}
}

func TestWebIdentityFromTheEnvironment(t *testing.T) {
	var got atomic.Value
	start(t, acctest.FakeAccount{Intercept: func(_ http.ResponseWriter, _ *http.Request, parameters url.Values) bool {
		if parameters.Has("WebIdentityToken") {
			got.Store(parameters.Get("RoleArn") + " " + parameters.Get("RoleSessionName") + " " + parameters.Get("WebIdentityToken"))
		}
		return false
	}})
	write(t, filepath.Join(os.Getenv("HOME"), "token"), "\ufefftoken\r\n")
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", "$HOME/token")
	t.Setenv("AWS_ROLE_ARN", "role")
	t.Setenv("AWS_ROLE_SESSION_NAME", "session")
	if _, err := aws.New(aws.Config{WebIdentity: &aws.WebIdentity{}}).Zones(t.Context(), region); err != nil || got.Load() != "role session token" {
		t.Errorf("STS got %q: %v", got.Load(), err)
	}
}

func TestOnlyThrottlingIsRetriedAtLength(t *testing.T) {
	fake := start(t, refusing(http.StatusInternalServerError, "InternalError"))
	_, err := aws.New(aws.Config{}).Zones(t.Context(), region)
	wantError(t, err, "InternalError")
	if calls := fake.Calls(zonesAction); calls != 3 {
		t.Errorf("got %d calls, want 3", calls)
	}
}

package main

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

const (
	awsRegion     = "us-east-1"
	googleProject = "guard-catalog"
	googleRegion  = "us-central1"
	googleZone    = "us-central1-a"
	azureID       = "00000000-0000-4000-8000-000000000000"
)

// inherited are the values that resources take from the provider blocks below. They are nobody's default.
var inherited = []string{awsRegion, googleProject, googleRegion, googleZone, azureID}

// providerBlocks has the settings with which each provider starts without asking its cloud anything.
var providerBlocks = map[string]string{
	"hashicorp/aws": `{"region": "` + awsRegion + `", "access_key": "testing", "secret_key": "testing", "max_retries": 1,
		"skip_credentials_validation": true, "skip_requesting_account_id": true, "skip_metadata_api_check": "true"}`,
	"hashicorp/google": `{"project": "` + googleProject + `", "region": "` + googleRegion + `", "zone": "` + googleZone + `",
		"access_token": "testing"}`,
	"hashicorp/azurerm": `{"subscription_id": "` + azureID + `", "tenant_id": "` + azureID + `", "client_id": "` + azureID + `",
		"client_secret": "testing", "use_cli": false, "use_msi": false, "use_oidc": false,
		"resource_provider_registrations": "none", "features": [{}]}`,
}

// sandbox returns an environment with no real credentials, in which every request goes to a listener that refuses it.
// A client does not retry that refusal, as it would a closed port.
func sandbox(requests *atomic.Int64) (env []string, closeAll func()) {
	refuse := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		// The plan of a DynamoDB table looks for the table, and goes on only after this kind of refusal.
		w.Header().Set("X-Amzn-Errortype", "ResourceNotFoundException")
		w.WriteHeader(http.StatusBadRequest)
	})
	refuser, azure := httptest.NewServer(refuse), httptest.NewTLSServer(azureLogin(refuse))
	home := must(os.MkdirTemp("", "catalog"))
	certificate := filepath.Join(home, "ca.pem")
	check(os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: azure.Certificate().Raw}), 0o600))
	env = []string{
		"HOME=" + home, "HTTP_PROXY=" + refuser.URL, "HTTPS_PROXY=" + refuser.URL, "CHECKPOINT_DISABLE=1",
		"AWS_ENDPOINT_URL=" + refuser.URL, "AWS_EC2_METADATA_DISABLED=true", "AWS_MAX_ATTEMPTS=1",
		"AWS_ACCESS_KEY_ID=testing", "AWS_SECRET_ACCESS_KEY=testing", "GCE_METADATA_HOST=" + refuser.Listener.Addr().String(),
		"ARM_METADATA_HOSTNAME=" + azure.Listener.Addr().String(), "SSL_CERT_FILE=" + certificate, "ARM_PROVIDER_ENHANCED_VALIDATION=false",
		// Logging and collecting garbage would take most of the time.
		"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_SDK_MUX=off", "GOGC=400",
	}
	return env, func() {
		refuser.Close()
		azure.Close()
		check(os.RemoveAll(home))
	}
}

// azureLogin gives the azurerm provider the two things without which it cannot be configured: the endpoints of its
// cloud, which are all this listener, and a dummy token.
func azureLogin(otherwise http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case strings.HasSuffix(r.URL.Path, "/token"):
			claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"oid": %[1]q, "tid": %[1]q, "appid": %[1]q}`, azureID))
			_, _ = fmt.Fprintf(w, `{"access_token": "e30.%s.e30", "token_type": "Bearer", "expires_in": 86400}`, claims)
		case r.URL.Path == "/metadata/endpoints":
			_, _ = fmt.Fprintf(w, `{"name": "Catalog", "resourceManager": %[1]q, "microsoftGraphResourceId": %[1]q,
				"authentication": {"loginEndpoint": %[1]q, "audiences": [%[1]q], "tenant": "common", "identityProvider": "AAD"},
				"suffixes": {"keyVaultDns": "vault.invalid", "storage": "storage.invalid"}}`, "https://"+r.Host)
		default:
			otherwise.ServeHTTP(w, r)
		}
	}
}

// A provider is a configured process, which is started again whenever it has crashed.
type provider struct {
	source
	env     []string
	schemas *plugin.Schemas
	process *plugin.Process
	// log gets each error that the provider gives.
	log          io.Writer
	crashes      int
	closeSandbox func()
	// requests counts those that the provider has meant for its cloud.
	requests atomic.Int64
}

// startProvider asks for the schemas if they are nil.
func startProvider(from source, schemas *plugin.Schemas, errorLog io.Writer) *provider {
	p := &provider{source: from, schemas: schemas, log: errorLog}
	p.env, p.closeSandbox = sandbox(&p.requests)
	p.start()
	return p
}

func (p *provider) close() {
	p.process.Close()
	p.closeSandbox()
}

func (p *provider) start() {
	ctx := context.Background()
	p.process = must(plugin.Start(ctx, p.binary, p.env, time.Minute))
	if p.schemas == nil {
		p.schemas = must(p.process.Schemas(ctx))
	}
	schema, block := must(p.schemas.Of(plugin.ProviderBlock)), "{}"
	if providerBlocks[p.address] != "" {
		block = providerBlocks[p.address]
	}
	// JSON leaves the missing blocks null, and a provider wants them empty.
	root, _ := treeOf(schema, false)
	config := root.rewrite(must(ctyjson.Unmarshal([]byte(block), schema.Type)), func(_ *node, value cty.Value) cty.Value { return value })
	request := struct {
		Config plugin.Encoded `json:"config"`
	}{must(schema.Encode(config))}
	var response struct{ Diagnostics []plugin.Diagnostic }
	check(p.process.Call(ctx, map[int]string{5: "Configure", 6: "ConfigureProvider"}[p.process.Protocol], request, &response))
	if i := slices.IndexFunc(response.Diagnostics, plugin.Diagnostic.IsError); i >= 0 {
		check(fmt.Errorf("%s refuses its settings: %v", p.address, response.Diagnostics[i]))
	}
}

// errorsOf ends a call. It returns the errors among the diagnostics, or one of its own after a crash.
func (p *provider) errorsOf(told []plugin.Diagnostic, err error) []plugin.Diagnostic {
	if err != nil {
		p.crashes++
		p.process.Close()
		p.start()
		told = []plugin.Diagnostic{{Severity: "ERROR", Summary: err.Error()}}
	}
	told = slices.DeleteFunc(told, func(one plugin.Diagnostic) bool { return !one.IsError() })
	// The order decides which sample is tried next, and some providers take it from a map.
	slices.SortFunc(told, func(a, b plugin.Diagnostic) int { return strings.Compare(a.Summary+a.Detail, b.Summary+b.Detail) })
	return told
}

func (p *provider) validate(typeName string, schema *plugin.Block, config cty.Value) []plugin.Diagnostic {
	told, err := p.process.Validate(context.Background(), plugin.Subject{Kind: addrs.Managed, Type: typeName}, must(schema.Encode(config)))
	return p.errorsOf(told, err)
}

// A planResponse mirrors that of PlanResourceChange. planned is cty.NilVal after an error.
type planResponse struct {
	PlannedState     plugin.Encoded
	RequiresReplace  []plugin.Path
	Diagnostics      []plugin.Diagnostic
	LegacyTypeSystem bool
	planned          cty.Value
}

func (p *provider) plan(typeName string, schema *plugin.Block, prior, proposed, config cty.Value) (response planResponse) {
	request := struct {
		TypeName string         `json:"typeName"`
		Prior    plugin.Encoded `json:"priorState"`
		Proposed plugin.Encoded `json:"proposedNewState"`
		Config   plugin.Encoded `json:"config"`
	}{typeName, must(schema.Encode(prior)), must(schema.Encode(proposed)), must(schema.Encode(config))}
	err := p.process.Call(context.Background(), "PlanResourceChange", request, &response)
	response.Diagnostics = p.errorsOf(response.Diagnostics, err)
	for _, told := range response.Diagnostics {
		_, _ = fmt.Fprintf(p.log, "%s: %q %q\n", typeName, told.Summary, told.Detail)
	}
	if len(response.Diagnostics) == 0 {
		response.planned = must(msgpack.Unmarshal(response.PlannedState.Msgpack, schema.Type))
	}
	return response
}

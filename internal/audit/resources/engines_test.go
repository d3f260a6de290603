package resources_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	changes "github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/sariftest"
)

// workspace copies a folder of testdata. The proxy is a closed port, so a provider can reach no host but loopback.
func workspace(t *testing.T, engine, provider, folder string) *acctest.Workspace {
	t.Helper()
	w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
	w.Env["HTTPS_PROXY"], w.Env["HTTP_PROXY"], w.Env["NO_PROXY"] = "http://127.0.0.1:1", "http://127.0.0.1:1", "127.0.0.1"
	w.Copy(path.Join("internal/audit/resources/testdata", folder), ".")

	// With an override in place of init, the engine does not hash the provider's huge file in every command.
	w.AddProvider(provider)
	installed, err := filepath.Glob(filepath.Join(w.Home, "mirror", w.Engine.Host(), "hashicorp", provider, "*", "*"))
	acctest.Must(t, err)
	settings := fmt.Appendf(nil, "provider_installation {\n dev_overrides {\n \"hashicorp/%s\" = %q\n }\n}\n", provider, installed[0])
	acctest.Must(t, os.WriteFile(w.Env["TF_CLI_CONFIG_FILE"], settings, 0o600))
	w.Run("get").OK()
	return w
}

// savePlan also writes the plan as plan.json.
func savePlan(t *testing.T, w *acctest.Workspace, args ...string) *snapshot.Plan {
	t.Helper()
	w.Run(append([]string{"plan", "-no-color", "-out=tfplan"}, args...)...).OK()
	w.Write("plan.json", w.Run("show", "-json", "tfplan").OK().Stdout)
	return read(t, w.Read("plan.json"))
}

func read(t testing.TB, content string) *snapshot.Plan {
	t.Helper()
	parsed, err := snapshot.Read(strings.NewReader(content))
	acctest.Must(t, err)
	return parsed
}

// auditAsCommented demands exactly the findings that the comments of the workspace's files want.
func auditAsCommented(t *testing.T, w *acctest.Workspace, parsed *snapshot.Plan, files ...string) audit.PlanResult {
	t.Helper()
	var want, got []string
	for _, name := range files {
		for i, line := range strings.Split(w.Read(name), "\n") {
			_, codes, _ := strings.Cut(line, "# want ")
			for code := range strings.FieldsSeq(strings.TrimSuffix(codes, `"`)) {
				want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, code))
			}
		}
	}
	result := audit.Plan(parsed, w.Dir, audit.Request{})
	for _, found := range result.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", found.Range.Filename, found.Range.Start.Line, found.Code))
	}
	slices.Sort(want)
	slices.Sort(got)
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s\n%s\n%s", difference, strings.Join(listed(result.Findings), "\n"), result.Undecided.Messages())
	}
	return result
}

// auditWithoutPlan demands that the configuration alone shows the mistakes of a plan from empty state, as warnings, and
// no others.
func auditWithoutPlan(t *testing.T, w *acctest.Workspace, parsed *snapshot.Plan) {
	t.Helper()
	// The audit folds its findings by their lines, which differ. The rules themselves report every instance.
	rules := []*rule.Rule{resources.Zones, resources.Placement, resources.Ranges, resources.Names, resources.Owners}
	mistakes := func(pass *rule.Pass) diag.Diagnostics { return audit.WithoutNotes(pass.Run(rules...).Findings) }

	planned := snapshot.OfPlan(parsed, w.Dir)
	withPlan := rule.NewPass(planned.Deployment, rule.WithPlan)
	withPlan.Change = changes.OfPlan(planned)
	opened, err := deployment.Open(w.Dir, deployment.Options{})
	acctest.Must(t, err)
	found := mistakes(rule.NewPass(opened, rule.WithoutPlan))

	want, got := listed(mistakes(withPlan)), listed(found)
	if difference := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); difference != "" {
		t.Errorf("-with a plan +without:\n%s", difference)
	}
	if found.HasErrors() {
		t.Errorf("an error without a plan: %q", found.Messages())
	}
}

// listed writes each diagnostic as "CODE ADDRESS".
func listed(found diag.Diagnostics) []string {
	var lines []string
	for _, d := range found {
		lines = append(lines, strings.TrimSpace(string(d.Code)+" "+d.Address))
	}
	return lines
}

func wantListed(t *testing.T, found diag.Diagnostics, isListed bool, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if slices.Contains(listed(found), line) != isListed {
			t.Errorf("%s: want listed = %t in:\n%s", line, isListed, strings.Join(listed(found), "\n"))
		}
	}
}

func TestNewAWSNetworks(t *testing.T) {
	t.Parallel()
	const oneZone = "too-few-zones module.one_zone.aws_db_subnet_group.this"
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			w := workspace(t, engine, "aws", "aws")
			parsed := savePlan(t, w)
			result := auditAsCommented(t, w, parsed, "main.tf", "group/main.tf", "generated.tf.json")
			auditWithoutPlan(t, w, parsed)
			wantListed(t, result.Findings, true, oneZone, `barred-zone aws_eks_cluster.wrong["barred"]`)
			wantListed(t, result.Undecided, true, "undecided module.with_literal.aws_db_subnet_group.this",
				`undecided aws_db_subnet_group.right["sorted"]`, `undecided aws_db_subnet_group.right["filtered"]`,
				"undecided aws_subnet.in_a_managed_range")
			wantListed(t, result.Undecided, false, "undecided aws_lb.right", "undecided aws_lb.mapped", "undecided aws_subnet.twin[0]")

			for _, format := range []string{"text", "json", "github", "sarif"} {
				run := w.Guard("audit", "-plan", "plan.json", "-notes", "-format", format)
				run.Fails("10.0.20.0/29", "(sensitive value)").Hides("CANARY", "10.77", "ap-south", "subnet-1")
				w.Guard("audit", "-notes", "-format", format).OK().Shows("10.0.20.0/29").Hides("CANARY", "10.77", "ap-south")
				if format == "sarif" {
					sariftest.Validate(t, run.Stdout)
				}
			}
			w.Guard("audit", "-plan", "tfplan", "-cli", w.Engine.Path).Fails("10.0.20.0/29").Hides("CANARY")
			w.Write("broken", "PK\x03\x04CANARY")
			w.Guard("audit", "-plan", "broken", "-cli", w.Engine.Path).Fails("cannot show the saved plan").Hides("CANARY")

			alone := audit.Plan(parsed, t.TempDir(), audit.Request{}).Findings
			wantListed(t, alone, true, "cidr-size aws_subnet.small", "unknown-zone aws_instance.wrong", "rules-skipped")
			wantListed(t, alone, false, oneZone, "cidr-outside aws_subnet.outside")
			const skipped = "barred-zone, cidr-outside, cidr-overlap, repeated-zone and too-few-zones"
			if detail := alone[len(alone)-1].Detail; !strings.Contains(detail, skipped) {
				t.Errorf("want %s in: %s", skipped, detail)
			}

			// Each edit would be a mistake, had it been planned.
			for _, edit := range []struct{ file, old, edited string }{
				{"main.tf", `module.zonal["two"].subnet_ids`, `module.zonal["one"].subnet_ids`},
				{"zonal/main.tf", "aws_subnet.this[*].id", "[aws_subnet.this[0].id]"},
				{"group/main.tf", "= var.subnet_ids", "= [var.subnet_ids[0]]"},
			} {
				original := w.Read(edit.file)
				w.Write(edit.file, strings.Replace(original, edit.old, edit.edited, 1))
				stale := audit.Plan(parsed, w.Dir, audit.Request{})
				wantListed(t, stale.Findings, false, "too-few-zones module.two_zones.aws_db_subnet_group.this")
				wantListed(t, stale.Undecided, true, "undecided module.two_zones.aws_db_subnet_group.this")
				wantListed(t, stale.Findings, true, "cidr-outside aws_subnet.outside")
				w.Write(edit.file, original)
			}
		})
	}
}

func TestChangesToExistingAWSNetworks(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTerraform, "aws", "existing")
	w.Env["AWS_ENDPOINT_URL"] = acctest.StartMoto(t).URL
	w.Run("apply", "-no-color", "-auto-approve").OK()
	w.Write("forgotten.tf", "removed {\n from = aws_subnet.forgotten\n lifecycle { destroy = false }\n}\n")
	auditAsCommented(t, w, savePlan(t, w, "-var=second=true"), "main.tf")
}

func TestGoogleCloud(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTofu, "google", "google")
	parsed := savePlan(t, w)
	auditAsCommented(t, w, parsed, "main.tf")
	auditWithoutPlan(t, w, parsed)
}

func TestAzure(t *testing.T) {
	t.Parallel()
	w := workspace(t, acctest.ReferenceTerraform, "azurerm", "azure")
	server := httptest.NewTLSServer(http.HandlerFunc(serveAzureLogin))
	defer server.Close()
	w.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	w.Env["SSL_CERT_FILE"], w.Env["ARM_PROVIDER_ENHANCED_VALIDATION"] = filepath.Join(w.Dir, "ca.pem"), "false"
	parsed := savePlan(t, w, "-var=endpoint="+server.Listener.Addr().String())
	auditAsCommented(t, w, parsed, "main.tf")
	auditWithoutPlan(t, w, parsed)
}

// serveAzureLogin answers what azurerm asks before it plans new resources: the endpoints of its cloud, and a token.
func serveAzureLogin(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if strings.HasSuffix(r.URL.Path, "/token") {
		claims := base64.RawURLEncoding.EncodeToString([]byte(`{"oid":"testing","tid":"testing","appid":"testing"}`))
		_, _ = fmt.Fprintf(w, `{"access_token":"e30.%s.e30","token_type":"Bearer","expires_in":3600}`, claims)
		return
	}
	_, _ = fmt.Fprintf(w, `{"name":"Test","resourceManager":%[1]q,"microsoftGraphResourceId":%[1]q,
		"authentication":{"loginEndpoint":%[1]q,"audiences":[%[1]q],"tenant":"common","identityProvider":"AAD"},
		"suffixes":{"keyVaultDns":"vault.invalid","storage":"storage.invalid"}}`, "https://"+r.Host)
}

func TestGuideShowsTheRealOutput(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile(filepath.Join(acctest.Root(), "templates/guides/audit-plan.md.tmpl"))
	acctest.Must(t, err)
	w := workspace(t, acctest.ReferenceTerraform, "aws", "../../../../examples/guides/audit-plan")
	w.Write("provider.tf", `provider "aws" {
		region                      = "eu-west-1"
		skip_credentials_validation = true
		skip_requesting_account_id  = true
	}`)
	savePlan(t, w)
	shown := regexp.MustCompile("(?s)```text\n(.*?)\n\n(Audited.*?)```").FindStringSubmatch(string(guide))
	w.Guard("audit", "-plan", "plan.json").Fails(shown[1:]...)
}

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/sariftest"
)

// auditFindings runs guard audit, and returns each diagnostic as "FILE:LINE SEVERITY CODE".
func auditFindings(t *testing.T, w *acctest.Workspace, args ...string) []string {
	t.Helper()
	type finding struct {
		Code, Severity, File string
		Line                 int
	}
	output := w.Guard(append([]string{"audit", "-format=json"}, args...)...).Hides("CANARY").Stdout
	var findings []string
	for _, f := range acctest.Decode[struct{ Diagnostics []finding }](t, output).Diagnostics {
		findings = append(findings, fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Severity, f.Code))
	}
	return findings
}

func wantAuditFindings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestALostAttributeThatAPlanAccepts(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, "terraform-1.15.5"), "")
	w.Copy("examples/guides/audit", ".")

	w.Guard("audit", "-format", "github").Fails("::error ", "file=main.tf", "line=3")
	sariftest.Validate(t, w.Guard("audit", "-format", "sarif").Fails("dropped-attribute").Stdout)
	w.Plan().OK().Hides("Warning")
}

func TestManyUninstalledModulesAreOneErrorInText(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Dir = t.TempDir()
	for i := range 6 {
		w.Write(fmt.Sprintf("root%d/main.tf", i), `module "far" { source = "acme/far/aws" }`+"\n"+`output "a" { value = local.absent }`)
	}
	w.Guard("audit").Fails("guard audit -recursive")
	text := w.Guard("audit", "-recursive").Fails("The same holds for 5 other module calls", "12 errors")
	if text.Count("(not-installed)") != 1 || text.Count("(unknown-reference)") != 6 {
		t.Errorf("want one uninstalled module, and every other error:\n%s", text.Output)
	}
	if listed := w.Guard("audit", "-recursive", "-notes"); listed.Count("(not-installed)") != 6 || len(auditFindings(t, w, "-recursive")) != 12 {
		t.Errorf("want all with -notes and in JSON:\n%s", listed.Output)
	}
}

func TestAuditOfSeveralRoots(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	caller := call("pool", "../../modules/pool", `in = { sise = "CANARY" }`)
	acctest.Files{
		"live/a/main.tf":                     caller + call("far", "acme/far/aws"),
		"live/b/main.tf":                     "\nlocals { a = CANARY CANARY }",
		"live/c/main.tf":                     caller + `variable "l" { type = list(string) }`,
		"live/c/.terraform/modules/x/bad.tf": "{",
		"modules/pool/main.tf": `variable "in" { type = object({ size = optional(number) }) }` + "\n" +
			call("size", "./size", "in = { b = 1 }") + `output "size" { value = var.in.size }`,
		"modules/pool/size/main.tf": `variable "in" { type = object({}) }`,
		"empty/README.md":           "",
	}.WriteTo(t, w.Dir)

	wantAuditFindings(t, auditFindings(t, w, "-recursive"),
		"modules/pool/main.tf:4 error dropped-attribute",
		"live/a/main.tf:3 error dropped-attribute",
		"live/a/main.tf:5 error not-installed",
		"live/b/main.tf:2 error unreadable-configuration",
		"live/c/main.tf:3 error dropped-attribute")
	wantAuditFindings(t, auditFindings(t, w, "-chdir=live", "nowhere", "a", "-skip-uninstalled", "-notes"),
		":0 error unreadable-configuration",
		"modules/pool/main.tf:4 error dropped-attribute",
		"live/a/main.tf:3 error dropped-attribute",
		"live/a/main.tf:5 note not-installed")
	w.Guard("audit", "live/a", "live/c", "-var-file=x").Fails("The root module is live/a.", "The root module is live/c.")
	w.Guard("audit", "-recursive", "empty").Fails("There is no configuration in or below empty")
	w.Guard("audit", "live/c", "-var", "l=['CANARY']").Fails("Python list", "wrapper", ".tfvars.json").Hides("CANARY")

	w.Write("live/a/main.tf", call("far", "acme/far/aws"))
	w.Guard("audit", "live/a", "-skip-uninstalled").OK().Shows("1 note. To see notes, add -notes.").Hides("Note:")
}

func TestAuditOfDownloadedModules(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/network", "v1", acctest.Files{
		"main.tf": "variable \"name\" {}\nvariable \"size\" {}\n" +
			"variable \"in\" { type = object({ id = optional(string), tier = optional(string) }) }\n" +
			call("child", "./child", "in = var.in") + `output "read" { value = [var.name, var.size] }`,
		"child/main.tf": `variable "in" { type = object({ id = optional(string), zone = optional(string) }) }`,
	})
	const source = repository + "?ref=v1"
	w := hosts.Serve(acctest.New(t, ""))

	// Whether init stops at these mistakes depends on the engine.
	w.Write("main.tf", call("network", source, "namme = 1", "in = {}"))
	w.Init()
	wantAuditFindings(t, auditFindings(t, w),
		"main.tf:1 error missing-argument", "main.tf:1 error missing-argument", "main.tf:3 error unknown-argument")

	w.Write("main.tf", call("network", source, "name = 1", "size = 1", "in = {}"))
	w.Init().OK()
	wantAuditFindings(t, auditFindings(t, w, "-notes"), ".terraform/modules/network/main.tf:3 note dropped-attribute")
	w.Write("main.tf", call("network", source, "name = 1", "size = 1", `in = { tier = "CANARY" }`))
	wantAuditFindings(t, auditFindings(t, w, "-notes"), "main.tf:5 error dropped-attribute")
}

func TestAuditChecksTheLockOrderAndPatchBlocks(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/network", "v1", acctest.Files{
		"main.tf": "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" {}\n",
	})
	config := call("network", repository+"?ref=v1") + `
data "guard_module_lock" "this" {
  # policy
}
data "guard_order" "this" {
  first = ["module.network.terraform_data.a"]
  then  = ["module.network.terraform_data.b"]
}
data "guard_patch" "this" {
  targets = ["module.network.terraform_data.b"]
  after   = ["module.network.terraform_data.a"]
}
`
	w := hosts.Serve(acctest.New(t, config))
	w.Guard("audit", "-skip-uninstalled").OK().Shows("data.guard_module_lock.this was not checked", "3 warnings")

	w.Init().OK()
	w.Guard("audit").Fails("The module lock modules.lock.json is missing", `in data "guard_order" "this"`, "guard patch", "3 errors")
	if _, err := os.Stat(filepath.Join(w.Dir, file)); err == nil {
		t.Error("the audit wrote the lock")
	}
	w.Guard("lock").OK()
	w.Guard("patch").OK()
	w.Guard("audit").OK().FindsNothing()

	w.Config(strings.Replace(config, "# policy", "allowed_sources = []", 1))
	w.Guard("audit").Fails("allowed_sources", "1 error")
	w.Config(strings.Replace(config, "# policy", "allowed_sources = []\nseverity = \"warning\"", 1))
	w.Guard("audit").OK().Shows("1 warning")
}

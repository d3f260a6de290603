package providers_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func onBothEngines(t *testing.T, test func(*testing.T, *acctest.Workspace)) {
	t.Helper()
	t.Parallel()
	acctest.OnBothEngines(t, func(t *testing.T, engine acctest.Engine) { test(t, acctest.NewOn(t, engine, "")) })
}

func archive(t *testing.T, name string) acctest.Files {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	acctest.Must(t, err)
	return acctest.Sections(string(content))
}

// An engineError is where validate or a test reports an error, and in which resource instance.
type engineError struct {
	Severity, Summary, Detail, Address string
	Range                              struct {
		Filename string
		Start    struct{ Line int }
	}
}

func (e engineError) place() string {
	return fmt.Sprintf("%s:%d", e.Range.Filename, e.Range.Start.Line)
}

func isNoError(found engineError) bool { return found.Severity != "error" }

func errorsOfValidate(t *testing.T, w *acctest.Workspace) []engineError {
	t.Helper()
	found := acctest.Decode[struct{ Diagnostics []engineError }](t, w.Run("validate", "-json", "-no-tests").Stdout).Diagnostics
	return slices.DeleteFunc(found, isNoError)
}

// errorsOfPlan runs the test file, which plans with mock providers.
func errorsOfPlan(t *testing.T, w *acctest.Workspace, options ...string) (found []engineError) {
	t.Helper()
	for line := range strings.Lines(w.Run(append([]string{"test", "-json"}, options...)...).Stdout) {
		found = append(found, acctest.Decode[struct{ Diagnostic engineError }](t, line).Diagnostic)
	}
	return slices.DeleteFunc(found, isNoError)
}

// wantErrorsAt demands that the engine has errors on just the lines where guard's errors end.
func wantErrorsAt(t *testing.T, audit acctest.Result, ofEngine []engineError) {
	t.Helper()
	got, want := map[string]bool{}, map[string]bool{}
	for _, found := range audit.Findings() {
		if last := len(found.Trace) - 1; last >= 0 {
			found.File, found.Line = found.Trace[last].File, found.Trace[last].Line
		}
		if found.Severity == "error" {
			got[fmt.Sprintf("%s:%d", found.File, found.Line)] = true
		}
	}
	for _, found := range ofEngine {
		want[found.place()] = true
	}
	if !maps.Equal(got, want) {
		t.Errorf("guard has errors at\n%q, and the engine at\n%q", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

// Each start of the AWS provider by an engine takes seconds, so the two configurations share one init.
func TestTheAuditFindsWhatValidateAndAPlanDo(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace) {
		w.AddProvider("aws")
		want := w.WriteMarked(archive(t, "values.txtar"))
		w.Init().OK()
		audit := w.Guard("audit", "-providers", "-var-file=prod.tfvars", "-format=json").Fails().WantFindings(want)
		audit.Shows(`cannot be longer than 32 characters`, `to be one of [0 1 3 5 7 14 30 60`, `"unvalidated_resources": 0`).
			Hides("CANARY", "got 45", "payments-gateway")
		// A plan comes to these resources only if validate has passed.
		wantErrorsAt(t, audit, errorsOfPlan(t, w, "-var-file=prod.tfvars"))
		w.Guard("audit", "-var-file=prod.tfvars").OK().Shows("9 resources by their providers (-providers)")

		acctest.Must(t, os.Remove(filepath.Join(w.Dir, "prod.tfvars")))
		want = w.WriteMarked(archive(t, "names.txtar"))
		audit = w.Guard("audit", "-providers", "-format=json").Fails().WantFindings(want)
		audit.Shows(`Did you mean \"delay_seconds\"?`, `Did you mean \"aws_sqs_queue\"?`, `Did you mean \"name\"?`)
		wantErrorsAt(t, audit, errorsOfValidate(t, w))
	})
}

func TestOnlyTerraformKnowsTheTypesOfAttributesInABlockWithoutInstances(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace) {
		w.AddProvider("random")
		w.Write("main.tf", `resource "random_id" "a" { byte_length = 1 }
resource "random_id" "b" {
  count       = 0
  byte_length = random_id.a.keepers
}`)
		w.Init().OK()
		refused := errorsOfValidate(t, w)
		if wantErrorsAt(t, w.Guard("audit", "-providers", "-format=json"), refused); w.Engine.Tofu != (len(refused) == 0) {
			t.Errorf("validate has the errors %v", refused)
		}
	})
}

func TestDoubtsAndTypes(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	for _, name := range []string{"local", "random", "tls"} {
		w.AddProvider(name)
	}
	want := w.WriteMarked(archive(t, "doubts.txtar"))
	w.Init().OK()
	w.Guard("audit", "-providers", "-notes", "-format=json").WantFindings(want).Shows("The same fails in 2 other instances.").Hides("CANARY")
	w.Validate().Fails("cidrcontans")

	w.Guard("audit", "-providers", "-write-baseline=baseline").OK()
	w.Guard("audit", "-providers", "-baseline=baseline").OK()
	w.Write("main.tf", strings.Replace(w.Read("main.tf"), "count  = 3", "count  = 4", 1))
	w.Guard("audit", "-providers", "-baseline=baseline").Fails("random_string.each[3]", "1 error")
}

func TestAnUpgradeReportsWhatTheProviderWouldRefuse(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), ""))
	w.AddProvider("random")
	release := func(length string) {
		hosts.Tag("names", "v1", acctest.Files{"main.tf": "variable \"size\" {}\nresource \"random_string\" \"this\" { length = " + length + " }\n"})
	}
	release("var.size")
	w.Write("main.tf", "module \"names\" {\n  source = \"git::https://git.example.com/names.git?ref=v1\"\n  size   = 4\n}\n")
	w.Init().OK()
	w.Guard("lock").OK()
	release("var.size - 4")
	w.Guard("upgrade", "-check").Hides("provider-refused")
	w.Guard("upgrade", "-check", "-providers").Shows("The provider refuses the length of module.names.random_string.this", "main.tf line 3")
	acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, ".terraform", "providers")))
	w.Guard("upgrade", "-check", "-providers").Shows("provider-unavailable")
	w.Guard("upgrade", "-check", "-providers", "-download").Shows("provider-refused").Hides("provider-unavailable")
}

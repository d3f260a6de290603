package differential

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// canary is in many arguments, and must be in none of guard's errors.
const canary = "CANARY"

// A pair is one computation, written for the reference engine and for guard.
type pair struct{ native, guard string }

// prefixed pairs each call with the same call of guard's function.
func prefixed(calls []string) []pair {
	pairs := make([]pair, len(calls))
	for i, call := range calls {
		pairs[i] = pair{native: call, guard: "provider::guard::" + call}
	}
	return pairs
}

// quote writes text as an HCL string.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "${", "$${", "%{", "%%{").Replace(text) + `"`
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	acctest.Must(t, err)
	return string(content)
}

// lines returns the lines of a table that are neither empty nor comments.
func lines(t *testing.T, name string) []string {
	t.Helper()
	var rows []string
	for line := range strings.Lines(testdata(t, name)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			rows = append(rows, line)
		}
	}
	return rows
}

// An outcome is a value with its type, as the state stores them, or a failure.
type outcome struct{ value, ty string }

var failure = outcome{value: "an error"}

func (o outcome) String() string { return fmt.Sprintf("%.300s %.300s", o.value, o.ty) }

// evaluate applies all expressions at once. One that succeeds is kept in a tuple, which preserves a null and its type.
func evaluate(t *testing.T, engine string, expressions []string) []outcome {
	t.Helper()
	var config strings.Builder
	// A variable is unknown in validate, so the loop over one spares an evaluation.
	config.WriteString("variable \"once\" {\n  default = [1]\n}\noutput \"all\" {\n  value = [for _ in var.once : [\n")
	for _, expression := range expressions {
		// The state cannot hold an infinity.
		fmt.Fprintf(&config, "try([for v in [%s] : [v, \"infinite\"][can(jsonencode(v)) ? 0 : 1]], []),\n", expression)
	}
	config.WriteString("]][0]\n}\n")
	w := acctest.NewOn(t, acctest.Pinned(t, engine), config.String())
	w.Apply().OK()

	all := acctest.Decode[struct {
		Outputs map[string]struct {
			Value []json.RawMessage
			Type  [2]json.RawMessage
		}
	}](t, w.Read("terraform.tfstate")).Outputs["all"]
	types := acctest.Decode[[]json.RawMessage](t, string(all.Type[1]))
	outcomes := make([]outcome, len(expressions))
	for i := range outcomes {
		outcomes[i] = outcome{value: compact(t, all.Value[i]), ty: compact(t, types[i])}
		if outcomes[i].value == "[]" {
			outcomes[i] = failure
		}
	}
	return outcomes
}

func compact(t *testing.T, raw json.RawMessage) string {
	t.Helper()
	text, err := json.Marshal(raw)
	acctest.Must(t, err)
	return string(text)
}

// compare runs one side of each pair on the reference and the other through guard on Terraform.
// Two failures agree but prove little, so each of the functions must have a call that succeeds.
func compare(t *testing.T, reference string, pairs []pair, functions ...string) {
	t.Helper()
	var natives, guarded, failing []string
	for _, p := range pairs {
		natives, guarded = append(natives, p.native), append(guarded, p.guard)
	}
	want, got := evaluate(t, reference, natives), evaluate(t, acctest.ReferenceTerraform, guarded)
	succeeded := map[string]bool{}
	for i, p := range pairs {
		if got[i] != want[i] {
			t.Errorf("%.500s\n  guard: %s\n  %s: %s", p.native, got[i], reference, want[i])
		}
		if got[i] == failure {
			failing = append(failing, p.guard)
			continue
		}
		for _, name := range succeedingFunctions(p.native) {
			succeeded[name] = true
		}
	}
	for _, name := range functions {
		if !succeeded[name] {
			t.Errorf("no call of %s succeeds", name)
		}
	}
	t.Logf("%d expressions, of which %d fail", len(pairs), len(failing))
	if len(failing) == 0 || len(failing) == len(pairs) {
		t.Fatal("a table needs both expressions that fail and expressions that succeed")
	}
	checkErrors(t, failing)
}

var functionCall = regexp.MustCompile(`(\w+)\(`)

// succeedingFunctions returns the functions that must have succeeded if an expression did.
// Any call after the first try or can may have failed, and so may any in a conditional.
func succeedingFunctions(expression string) (names []string) {
	if strings.Contains(expression, " ? ") {
		return nil
	}
	for _, call := range functionCall.FindAllStringSubmatch(expression, -1) {
		if names = append(names, call[1]); call[1] == "try" || call[1] == "can" {
			break
		}
	}
	return names
}

// checkErrors reads the errors that try hid: none may quote a value or come from a crash.
func checkErrors(t *testing.T, failing []string) {
	t.Helper()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "locals {}")
	// The CLI parses a file again for each error in it, so the files are small.
	const perFile = 10
	for start := 0; start < len(failing); start += perFile {
		rows := failing[start:min(start+perFile, len(failing))]
		w.Write(fmt.Sprintf("rows_%d.tf", start), fmt.Sprintf("output \"rows_%d\" {\n  value = [\n%s,\n]\n}\n", start, strings.Join(rows, ",\n")))
	}
	diagnostics := w.Plan("-json").Fails().Diagnostics()
	if len(diagnostics) < len(failing) {
		t.Errorf("%d expressions gave only %d errors", len(failing), len(diagnostics))
	}
	for _, diagnostic := range diagnostics {
		for _, unwanted := range []string{canary, "panic", "goroutine", "cty."} {
			if strings.Contains(diagnostic.Detail, unwanted) {
				t.Errorf("%s\n  has %q in its error: %s", diagnostic.Snippet.Code, unwanted, diagnostic.Detail)
			}
		}
	}
}

package acctest

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
)

// A Result is a finished command. Its methods fail the test or return it, so they chain.
type Result struct {
	Code   int
	Stdout string
	// Output is standard output followed by standard error.
	Output string

	t    testing.TB
	args []string
}

func (w *Workspace) result(command *exec.Cmd, stdout, stderr string) Result {
	return Result{Code: command.ProcessState.ExitCode(), Stdout: stdout, Output: stdout + stderr, t: w.t, args: command.Args[1:]}
}

func (r Result) expect(holds bool, wanted string) Result {
	r.t.Helper()
	if !holds {
		r.t.Fatalf("%s: want %s; it exited %d with:\n%.20000s", strings.Join(r.args, " "), wanted, r.Code, r.Output)
	}
	return r
}

// OK demands success, with or without planned changes.
func (r Result) OK() Result {
	r.t.Helper()
	return r.expect(r.Code == 0 || r.Code == 2 && slices.Contains(r.args, "-detailed-exitcode"), "success")
}

// NoChanges demands an empty plan.
func (r Result) NoChanges() Result {
	r.t.Helper()
	return r.expect(r.Code == 0, "no changes")
}

// Changes demands a plan with changes.
func (r Result) Changes() Result {
	r.t.Helper()
	return r.expect(r.Code == 2, "changes")
}

// Fails demands exit code 1, all the given texts, and no sign that the provider broke.
func (r Result) Fails(texts ...string) Result {
	r.t.Helper()
	return r.expect(r.Code == 1, "failure").Hides("Plugin did not respond", "bug in the provider", "bug in guard").Shows(texts...)
}

// Shows demands each text in the output, however the CLI wrapped its lines.
func (r Result) Shows(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		r.expect(r.Count(text) > 0, "the text "+text)
	}
	return r
}

// Hides demands that none of the texts is in the output.
func (r Result) Hides(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		r.expect(r.Count(text) == 0, "no "+text)
	}
	return r
}

// InOrder demands each text in the output, after the one before it.
func (r Result) InOrder(texts ...string) Result {
	r.t.Helper()
	rest := unwrap(r.Output)
	for _, text := range texts {
		var found bool
		_, rest, found = strings.Cut(rest, unwrap(text))
		r.expect(found, "in this order: "+strings.Join(texts, " | "))
	}
	return r
}

// Count returns how often a text is in the output.
func (r Result) Count(text string) int { return strings.Count(unwrap(r.Output), unwrap(text)) }

func unwrap(text string) string { return strings.Join(strings.Fields(text), " ") }

// A Diagnostic is an error or a warning of a command run with -json.
type Diagnostic struct {
	tfjson.Diagnostic

	Address string
}

// Diagnostics returns the errors and warnings of a plan or an apply run with -json.
func (r Result) Diagnostics() []Diagnostic {
	r.t.Helper()
	var diagnostics []Diagnostic
	for line := range strings.Lines(r.Stdout) {
		if event := Decode[struct{ Diagnostic *Diagnostic }](r.t, line); event.Diagnostic != nil {
			diagnostics = append(diagnostics, *event.Diagnostic)
		}
	}
	return diagnostics
}

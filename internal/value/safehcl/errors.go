package safehcl

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// An Error is a problem at a place in the source. It names variables, functions and attributes, but quotes no value.
type Error struct {
	Pos   hcl.Pos
	Cause error
}

func (e *Error) Error() string {
	return fmt.Sprintf("at line %d, column %d: %s", e.Pos.Line, e.Pos.Column, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// A Refusal is an error that the engines would not give. Like a limit's error, it passes
// through try and can: catching it would give another result than theirs, in silence.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func catchable(err error) bool {
	return !limits.Exceeded(err) && !errors.As(err, new(Refusal)) && !errors.As(err, new(function.PanicError))
}

// uncatchable returns the first diagnostic that try and can must not catch, if there is one.
func uncatchable(diags hcl.Diagnostics) *hcl.Diagnostic {
	for _, diag := range diags {
		if cause := causeOf(diag); cause != nil && !catchable(cause) {
			return diag
		}
	}
	return nil
}

// diagnosticOf carries an error through HCL's evaluator.
func diagnosticOf(where hcl.Range, err error) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Subject: &where, Extra: err}
}

// causeOf returns the error of a function or of a limit. It is nil for HCL's own diagnostics.
func causeOf(diag *hcl.Diagnostic) error {
	if call, isCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); isCall {
		return call.FunctionCallError()
	}
	cause, _ := diag.Extra.(error)
	return cause
}

// firstError returns the first error, but prefers one that is uncatchable, so that no other can hide it from try.
func firstError(diags hcl.Diagnostics) *Error {
	first := cmp.Or(uncatchable(diags), diags[0])
	located := &Error{Pos: hcl.InitialPos, Cause: causeOf(first)}
	if inArgument, is := located.Cause.(argumentError); is { //nolint:errorlint // A wrapped one is from another template.
		return inArgument.located
	}
	if first.Subject != nil {
		located.Pos = first.Subject.Start
	}
	if located.Cause == nil {
		located.Cause = errors.New(strings.TrimSuffix(discreetDetail(first), "."))
	}
	return located
}

// discreetDetail replaces the messages of HCL that quote a value or a piece of a template's text.
func discreetDetail(diag *hcl.Diagnostic) string {
	switch diag.Summary {
	case "Duplicate object key":
		return "two items of this for expression have the same key; to group them, put ... after the value"
	case "Invalid template control keyword":
		return "a directive begins with if, else, endif, for or endfor; write a literal %{ as %%{"
	case "Invalid escape sequence", "Invalid legacy index syntax":
		return strings.ToLower(diag.Summary)
	}
	return strings.Join(strings.Fields(diag.Detail), " ")
}

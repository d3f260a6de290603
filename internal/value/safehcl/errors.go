package safehcl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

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

func catchable(err error) bool { return !limits.Exceeded(err) && !errors.As(err, new(Refusal)) }

func uncatchable(diags hcl.Diagnostics) bool {
	if len(diags) == 0 {
		return false
	}
	err, carried := diags[0].Extra.(error)
	return carried && !catchable(err)
}

// fail carries an error through HCL's evaluator.
func fail(where hcl.Range, err error) (cty.Value, hcl.Diagnostics) {
	return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Subject: &where, Extra: err}}
}

// firstError returns the first of HCL's errors, or the one that fail put in.
func firstError(diags hcl.Diagnostics) *Error {
	first := diags[0]
	located := &Error{Pos: hcl.InitialPos}
	if first.Subject != nil {
		located.Pos = first.Subject.Start
	}
	if located.Cause, _ = first.Extra.(error); located.Cause == nil {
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

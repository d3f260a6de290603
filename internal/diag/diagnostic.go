// Package diag has the one type in which guard reports a problem, and helpers that word its messages.
package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Severity says what a diagnostic does to a run.
type Severity int

const (
	// Error is a failed check. A block's severity argument or the provider's warn mode can turn it into a warning.
	Error Severity = iota
	// Fatal stops a run in any mode, because an argument is invalid or there is no result to return.
	Fatal
	// Warning never stops a run.
	Warning
	// Note is shown only on request.
	Note
)

// String returns the name that users see. To them, Fatal is an error like any other.
func (s Severity) String() string {
	switch s {
	case Warning:
		return "warning"
	case Note:
		return "note"
	default:
		return "error"
	}
}

// IsError reports whether the severity is Error or Fatal.
func (s Severity) IsError() bool { return s == Error || s == Fatal }

// A Diagnostic is one problem, in words for the user. Its text never quotes a value that could be a secret.
type Diagnostic struct {
	Code     Code
	Severity Severity
	// Summary is a single line. A baseline of version 1 knows a finding by the names that it has in double quotes.
	Summary string
	// Detail gives the cause and the remedy. It can be empty.
	Detail string
	// Cause, if set, is the beginning of Detail, without the remedy. It is for a caller that knows a better remedy:
	// "run validate" is no help for a variables file, which validate does not read.
	Cause string
	// Path leads to the argument at fault, or to the part of a value. It is empty for a whole block or value.
	Path cty.Path
	// Range is the place in the source, or zero. Its file name is absolute or relative to the root module.
	Range hcl.Range
	// StoredAt has, by name, the paths of the files in Range and Trace that are not on disk under that name. Those of a
	// module in the user's cache are named as if it were installed.
	StoredAt map[string]string
	// HideSource is set where Range is in a file of values, such as a variables file, of which no line may be printed.
	HideSource bool
	// Address is the module or resource concerned, if there is one.
	Address string
	// OtherAddress is the second resource of a conflict. A pattern that ignores either one ignores the finding.
	OtherAddress string
	// Trace is the way from Range to the failure, or from a cause to its effect. It can be empty.
	Trace []Step
	// Fix is code to paste, without indentation. Where there is one, Detail ends by saying where it goes.
	Fix string
	// Replaces is the code of another finding that this one stands in for. Whatever raises that one raises this too.
	Replaces Code

	// Undecides is, for a note of the code undecided, the code of the finding that could not be ruled out. Whatever
	// ignores that one ignores this too.
	Undecides Code
	// Gap is, for a note of the code undecided, what it lacks, if the last lines of an audit count that by itself.
	Gap Gap
	// Deployments has the names of those that have the finding.
	Deployments []string
	// Identity is what a baseline knows a finding by.
	Identity Identity
	// Group joins the finding to others of the same cause.
	Group Group
	// Topic names what the finding is about, for the Supersedes of another.
	Topic string
	// Supersedes has the topics of the findings that are no news while this one is shown, as the loss of a volume is
	// beside the advice to move it. The rule reports those too, so that they come back where this one is silenced.
	Supersedes []string
	// Claim, if set, names something that only one deployment can have, such as a state or a bucket's name. The
	// diagnostic is then a finding only if another deployment makes the same claim. It can hold a secret.
	Claim string
}

// A Gap is something that an audit was not given.
type Gap int

// The zero Gap is none of these.
const (
	UnsetVariable Gap = iota + 1
	UninstalledModule
)

// A Step is one place on the way from a cause to its effect.
type Step struct {
	// Address names what is there, such as module.a.local.zones or count of aws_subnet.this. It holds no value.
	Address string
	// Range is spelt as that of a Diagnostic. It is zero for what is in no file, such as a -var option.
	Range hcl.Range
}

// Errorf returns a diagnostic of severity Error. The first line of the formatted text is the summary, and the rest is
// the detail.
func Errorf(code Code, format string, args ...any) Diagnostic {
	return FromText(code, Error, fmt.Sprintf(format, args...))
}

// Fatalf is Errorf for the severity Fatal.
func Fatalf(code Code, format string, args ...any) Diagnostic {
	return FromText(code, Fatal, fmt.Sprintf(format, args...))
}

// Warningf is Errorf for the severity Warning.
func Warningf(code Code, format string, args ...any) Diagnostic {
	return FromText(code, Warning, fmt.Sprintf(format, args...))
}

// FromText returns a diagnostic whose summary is the first line of text, and whose detail is the rest.
func FromText(code Code, severity Severity, text string) Diagnostic {
	summary, detail, _ := strings.Cut(text, "\n")
	return Diagnostic{Code: code, Severity: severity, Summary: summary, Detail: detail}
}

// FromError returns the diagnostic that err is or wraps. Any other error gets the code CodeFailed.
func FromError(err error) Diagnostic {
	if found, is := errors.AsType[Diagnostic](err); is {
		return found
	}
	return FromText(CodeFailed, Error, err.Error())
}

// Message returns the summary and, on the lines after it, the Body. The attribute failures has this form.
func (d Diagnostic) Message() string {
	body := d.Body()
	if body == "" {
		return d.Summary
	}
	return d.Summary + "\n" + body
}

// Error lets a function that stops at its first problem return the diagnostic as an error.
func (d Diagnostic) Error() string { return d.Message() }

// At returns the diagnostic with a place in the source.
func (d Diagnostic) At(place hcl.Range) Diagnostic {
	d.Range = place
	return d
}

// OnPath returns the diagnostic with the path of the argument or value at fault.
func (d Diagnostic) OnPath(path cty.Path) Diagnostic {
	d.Path = path
	return d
}

// Argument returns the name that the Path begins with, or "".
func (d Diagnostic) Argument() string {
	if len(d.Path) == 0 {
		return ""
	}
	first, _ := d.Path[0].(cty.GetAttrStep)
	return first.Name
}

// About returns the diagnostic with the address of the module or resource that it concerns.
func (d Diagnostic) About(address string) Diagnostic {
	d.Address = address
	return d
}

// WithSeverity returns the diagnostic with another severity.
func (d Diagnostic) WithSeverity(severity Severity) Diagnostic {
	d.Severity = severity
	return d
}

// Diagnostics is all that one operation found, in the order in which it is shown.
type Diagnostics []Diagnostic

// HasErrors reports whether any diagnostic is an Error or Fatal.
func (all Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(all, func(d Diagnostic) bool { return d.Severity.IsError() })
}

// AsWarnings returns a copy in which each Error is a Warning, for a block with severity = "warning". Fatal ones stay.
func (all Diagnostics) AsWarnings() Diagnostics {
	softened := slices.Clone(all)
	for i := range softened {
		if softened[i].Severity == Error {
			softened[i].Severity = Warning
		}
	}
	return softened
}

// Messages returns the Message of each diagnostic.
func (all Diagnostics) Messages() []string {
	return lists.Map(all, Diagnostic.Message)
}

// Place writes where a range begins, as "main.tf line 12".
func Place(at hcl.Range) string { return fmt.Sprintf("%s line %d", at.Filename, at.Start.Line) }

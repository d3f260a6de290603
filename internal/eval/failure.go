package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Result is what became of an expression. Where an operation has failed, the whole value is unknown.
type Result struct {
	*Value

	Failures []*Failure
}

// Failed reports whether the result has a failure that is more than possible.
func (r Result) Failed() bool { return failed(r.Failures) }

// A FailureKind sorts failures by their remedy.
type FailureKind int

const (
	// Invalid is an operation that refuses its operands.
	Invalid FailureKind = iota
	// Undeclared is a reference to something that is not declared.
	Undeclared
	// MissingFile is a function that reads a file which does not exist.
	MissingFile
	// Possible is a failure that the plan may not have. The subject is unknown, and decides that.
	Possible
)

// A Failure is an error that a plan would give. Its text quotes no value.
type Failure struct {
	Kind            FailureKind
	Summary, Detail string
	Range           hcl.Range
	// Subject stands for the operands at fault, and for all that led the evaluation there. Ask it for its Sources
	// and its Basis, or for the Causes of a possible failure.
	Subject *Value
	// Needs is set for a failure that is only there because of Options.Lacks.
	Needs Behavior

	// expr is the innermost expression that fails. It is outside any template, as that can be made from a secret.
	expr hclsyntax.Expression
	// vacant is set where a part is taken of a value that is empty or null.
	vacant *Value
}

// failed reports whether any of the failures is more than possible.
func failed(failures []*Failure) bool { return slices.ContainsFunc(failures, (*Failure).isCertain) }

func (f *Failure) isCertain() bool { return f.Kind != Possible }

// decisive returns the failures that are certain, if there are any, since beside those a possible one is no news.
func decisive(failures []*Failure) []*Failure {
	if !failed(failures) {
		return failures
	}
	return lists.Filter(failures, (*Failure).isCertain)
}

// newFailure takes text whose first line is the summary.
func newFailure(kind FailureKind, at hcl.Range, text string, operands ...*Value) *Failure {
	summary, detail, _ := strings.Cut(text, "\n")
	return &Failure{
		Kind: kind, Summary: summary, Detail: detail, Range: at, Subject: computed(cty.DynamicVal, operands...),
	}
}

// value is what an expression that has the failure gives.
func (f *Failure) value() *Value {
	if f.Kind == Possible {
		return f.Subject
	}
	return unknownBecause(Cause{Kind: Failed, Subject: "an expression", Reason: "fails", Range: f.Range})
}

// guardedBy records that some failures happen only because of a condition or a collection, and returns them. A failure
// in a branch that a default has chosen then rests on that default.
func guardedBy(guard *Value, failures []*Failure) []*Failure {
	for _, failure := range failures {
		failure.Subject.guards = append(failure.Subject.guards, guard)
	}
	return failures
}

// asPossible turns failures into one that is possible, since an unknown condition decides whether they count.
func asPossible(condition *Value, failures []*Failure) []*Failure {
	if !failed(failures) {
		return failures
	}
	first := decisive(failures)[0]
	return []*Failure{newFailure(Possible, first.Range, first.Summary, condition)}
}

func subjectsOf(failures []*Failure) []*Value {
	return lists.Map(failures, func(failure *Failure) *Value { return failure.Subject })
}

// fail records a failure, and returns the value of the expression that has it.
func (r *run) fail(kind FailureKind, at hcl.Range, text string, operands ...*Value) *Value {
	failure := newFailure(kind, at, text, operands...)
	r.failures = append(r.failures, failure)
	return failure.value()
}

// refuse is fail for an operation that may take the operands once their types are known.
func (r *run) refuse(at hcl.Range, text string, operands ...*Value) *Value {
	if slices.ContainsFunc(operands, (*Value).lacksType) {
		return r.fail(Possible, at, text, operands...)
	}
	return r.fail(Invalid, at, text, operands...)
}

// lacksType reports whether the value has an unknown part whose type guard does not know, though a provider may.
func (v *Value) lacksType() bool { return v.Type().HasDynamicTypes() && !v.IsWhollyKnown() }

// describe returns the text of one of HCL's errors. Only those whose detail has no value may be passed.
func describe(diags hcl.Diagnostics) string { return diags[0].Summary + "\n" + diags[0].Detail }

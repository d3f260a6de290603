package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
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
}

// failed reports whether any of the failures is more than possible.
func failed(failures []*Failure) bool { return slices.ContainsFunc(failures, (*Failure).isCertain) }

func (f *Failure) isCertain() bool { return f.Kind != Possible }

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

// under returns failures that happen only because of a condition or a collection.
func under(guard *Value, failures []*Failure) []*Failure {
	for _, failure := range failures {
		failure.Subject.guards = append(failure.Subject.guards, guard)
	}
	return failures
}

// unless turns failures into one that is possible, since an unknown condition decides whether they count.
func unless(condition *Value, failures []*Failure) []*Failure {
	if !failed(failures) {
		return failures
	}
	return []*Failure{newFailure(Possible, failures[0].Range, failures[0].Summary, condition)}
}

func subjectsOf(failures []*Failure) []*Value {
	subjects := make([]*Value, len(failures))
	for i, failure := range failures {
		subjects[i] = failure.Subject
	}
	return subjects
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

// Undeclared returns a failure for each reference of an argument to something that the module does not declare.
// The engines refuse these wherever they are, even inside try.
func (s *Scope) Undeclared(argument *module.Argument) []*Failure {
	var failures []*Failure
	for _, reference := range argument.References {
		if !s.Module.Config.Declares(reference.Symbol) {
			failures = append(failures, UndeclaredSymbol(s.Module, reference))
		}
	}
	return failures
}

// UndeclaredSymbol returns the failure of a reference to something that a module does not declare.
func UndeclaredSymbol(mod *module.Module, reference module.Reference) *Failure {
	symbol := reference.Symbol
	var names []string
	for _, declared := range mod.Config.Symbols(symbol.Kind) {
		names = append(names, declared.Name)
	}
	remedy := "Declare it, or correct the name."
	if nearest, found := diag.Nearest(symbol.Name, names); found {
		remedy = fmt.Sprintf("Did you mean %s?", module.Symbol{Kind: symbol.Kind, Name: nearest})
	}
	// A slip of the prefix is as common as a misspelt name.
	for _, kind := range []module.Kind{module.Managed, module.Data, module.InputValue, module.LocalValue} {
		if other := (module.Symbol{Kind: kind, Name: symbol.Name}); mod.Config.Declares(other) {
			remedy = fmt.Sprintf("Did you mean %s?", other)
		}
	}
	return newFailure(Undeclared, reference.Range, fmt.Sprintf("%s is not declared\n%s", symbol, remedy))
}

// MissingOutput returns the failure of reading an output that a called module does not have.
func MissingOutput(called *module.Module, name string, at hcl.Range) *Failure {
	remedy := "Add the output to the module, or correct the name."
	if nearest, found := diag.Nearest(name, slices.Sorted(maps.Keys(called.Config.Outputs))); found {
		remedy = fmt.Sprintf("Did you mean %q?", nearest)
	}
	return newFailure(Undeclared, at, fmt.Sprintf("module.%s has no output %q\n%s", called.Call.Name, name, remedy))
}

package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A CauseKind says who else would know a value that guard does not.
type CauseKind int

const (
	// AfterApply is unknown in the engines' plan too.
	AfterApply CauseKind = iota
	// Undecided is what a plan may know, and guard does not: it takes a provider, or a variable that has no value.
	Undecided
	// Failed follows from an error, which is reported where it happened.
	Failed
	// Limit is past MaxSteps, or past a limit on the size of values.
	Limit
)

// A Cause is something that is unknown in itself.
type Cause struct {
	Kind CauseKind
	// Subject names it, and Reason completes "Subject, which ...". Advice is a sentence, or empty. None has a value.
	Subject, Reason, Advice string
	// Range is where it is declared or written.
	Range hcl.Range
	// Hold is set where the cause is a data source that this line defers.
	Hold *Hold
	// Attribute is set where the cause is an attribute that is known only after apply.
	Attribute *Attribute
	// Steps leads from the cause to the value that was asked about. Only Causes sets it.
	Steps []*Step
}

// A Step is a place where a value gets a name: a variable, a local value, an output, a resource's attribute or a file.
type Step struct {
	// The address has instance keys. The range of a variable is where it is set, or else that of its default.
	diag.Step

	Kind StepKind
	// Module is the one whose files have the range. It is nil for an assignment and for a file.
	Module *module.Module
	// Secret is set for a variable that is sensitive or ephemeral.
	Secret bool
	// Assignment is set for the kind Assigned.
	Assignment *Assignment
}

// A StepKind says how a step gives the value its name.
type StepKind int

const (
	// Named is a local value, an output or an attribute.
	Named StepKind = iota
	// Assigned is a root variable that a variables file, an option or the environment sets.
	Assigned
	// Passed is a variable that a module block sets.
	Passed
	// Defaulted is a variable that takes its default.
	Defaulted
	// Read is the content of a file.
	Read
)

// A Basis is a set of assumptions that a known value rests on. An error is certain only where there are none.
type Basis uint8

const (
	// OnDefault is the default of a root variable, which the real run may set.
	OnDefault Basis = 1 << iota
	// OnProvider is what a provider may convert or decide otherwise, such as a configured attribute of a resource.
	OnProvider
	// OnMachine is what can differ where the plan runs: a file that is missing now, or the current directory.
	OnMachine
)

// A Source is a literal or a constructor that a value was made from.
type Source struct {
	// Range has no file name for the text of an option or of an environment variable.
	Range hcl.Range
	// Steps leads from there to the value that was asked about. The first one holds the source. There are none for a
	// source in the expression itself.
	Steps []*Step
	// Chooses is set for a source that is not in the value, but took part in a condition or a key that chose it.
	Chooses bool
}

func unknownBecause(cause Cause) *Value { return &Value{Value: cty.DynamicVal, cause: &cause} }

// Causes returns why the value or any part of it is unknown, nearest first. A wholly known value has none.
func (v *Value) Causes() []Cause {
	if v.IsWhollyKnown() {
		return nil
	}
	var causes []Cause
	search([]*Value{v}, func(at *trail) []*Value {
		if at.IsWhollyKnown() {
			return nil
		}
		cause, earlier := at.cause, at.unknownOrigins()
		if cause == nil && len(earlier) == 0 {
			cause = &Cause{Kind: Undecided, Subject: "an expression", Reason: "guard cannot work out"}
		}
		if cause == nil {
			return earlier
		}
		found := *cause
		found.Steps = at.steps()
		causes = append(causes, found)
		return nil
	})
	return causes
}

func (v *Value) unknownOrigins() []*Value {
	origins := v.origins()
	if v.IsKnown() && v.copyOf != nil {
		// A conversion can drop an attribute that is unknown.
		origins = v.Elements()
	}
	return slices.DeleteFunc(origins, func(origin *Value) bool { return origin.IsWhollyKnown() })
}

// origins returns, in a new slice, what is in the value.
func (v *Value) origins() []*Value {
	switch {
	case v.copyOf != nil:
		return append([]*Value{v.copyOf}, v.inputs...)
	case v.find != nil && v.IsKnown():
		return v.Elements()
	}
	return slices.Clone(v.inputs)
}

// IsAfterApply reports whether the value has unknown parts, and the engines' plan certainly has them unknown too.
func (v *Value) IsAfterApply() bool {
	causes := v.Causes()
	return len(causes) > 0 && !slices.ContainsFunc(causes, func(cause Cause) bool { return cause.Kind != AfterApply })
}

// Basis returns the assumptions behind any part of the value, and behind the conditions that chose it.
func (v *Value) Basis() Basis {
	var basis Basis
	search([]*Value{v}, func(at *trail) []*Value {
		if basis |= at.basis; at.constant {
			return nil
		}
		return append(at.origins(), at.guards...)
	})
	return basis
}

// Sources returns where the value and its parts are written, nearest first, and then the sources that chose it.
func (v *Value) Sources() []Source {
	var sources []Source
	listed := map[*hcl.Range]bool{}
	for _, choosing := range []bool{false, true} {
		search([]*Value{v}, func(at *trail) []*Value {
			if at.written != nil && !listed[at.written] {
				listed[at.written] = true
				sources = append(sources, Source{Range: *at.written, Steps: at.steps(), Chooses: choosing})
			}
			switch {
			case at.constant:
				return nil
			case choosing:
				return append(at.origins(), at.guards...)
			}
			return at.origins()
		})
	}
	return sources
}

// A trail is a value, with the way by which a search came to it.
type trail struct {
	*Value

	// last is the nearest trail on that way, this one included, whose value has a step. before is the one after it.
	last, before *trail
}

// steps returns the steps from the trail's value to where the search began.
func (t *trail) steps() []*Step {
	var steps []*Step
	for at := t.last; at != nil; at = at.before {
		steps = append(steps, at.step)
	}
	// A whole and its part have the same step.
	return slices.Compact(steps)
}

// search visits each value once, breadth first. visit returns those to go on to.
func search(starts []*Value, visit func(*trail) []*Value) {
	seen := map[*Value]bool{}
	var pending []*trail
	add := func(values []*Value, from *trail) {
		for _, value := range values {
			if value == nil || seen[value] {
				continue
			}
			seen[value] = true
			next := &trail{Value: value, last: from, before: from}
			if value.step != nil {
				next.last = next
			}
			pending = append(pending, next)
		}
	}
	for add(starts, nil); len(pending) > 0; pending = pending[1:] {
		add(visit(pending[0]), pending[0].last)
	}
}

package eval

import (
	"iter"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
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
	// Limit is past maxSteps, or past a limit on the size of values.
	Limit
)

// A Cause is something that is unknown in itself.
type Cause struct {
	Kind CauseKind
	// Subject names it, and Reason completes "Subject, which ...". Advice is a sentence, or empty. None has a value.
	Subject, Reason, Advice string
	// Address is what Subject names, for code to compare, where that is a resource instance, a module call or an output.
	// For module.a.aws_vpc.this.cidr_block it is module.a.aws_vpc.this, and Part is cidr_block. It is nil for anything
	// else, such as a variable or a function.
	Address addrs.Address
	Part    string
	// Function is the name of the function that Subject names, if it names one.
	Function string
	// IsEach is set for each.key and each.value in an instance that stands for any.
	IsEach bool
	// Gap is set where the cause is one of those that the last lines of an audit count.
	Gap diag.Gap
	// IsGlobal is set for what is one cause wherever it is read, as the workspace is.
	IsGlobal bool
	// Range is where it is declared or written.
	Range hcl.Range
	// Hold is set where the cause is a data source that this line defers.
	Hold *Hold
	// Attribute is set where the cause is an attribute that is known only after apply.
	Attribute *Attribute
	// Steps leads from the cause to the value that was asked about. Only Causes sets it.
	Steps []*Step
}

// IsByModuleHold reports whether the cause is a data source that a module's depends_on defers.
func (c Cause) IsByModuleHold() bool { return c.Hold != nil && c.Hold.Held != nil }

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
	// OnOtherRoot is an output of another root module as its code gives it. Its state may be older than that.
	OnOtherRoot
	// OnEnvironment is a variable of the environment that Terragrunt reads, or the default of one of its feature flags.
	OnEnvironment
	// OnState is an argument in ignore_changes, for which a plan takes what the state has.
	OnState
	// OnRelease is what another release of the engine works out otherwise, or what one newer than guard may have.
	OnRelease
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

// Unknown returns a value that the real run has, and guard does not. The reason completes "SUBJECT, which ...".
func Unknown(subject, reason string, at hcl.Range) *Value {
	return unknownBecause(Cause{Kind: Undecided, Subject: subject, Reason: reason, Range: at})
}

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
		cause, earlier := at.causeOrOrigins()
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

// NearestGap returns the first of Causes that is not AfterApply. It goes straight there, where Causes searches all that
// the value is made from.
func (v *Value) NearestGap() (gap Cause, exists bool) {
	var steps []*Step
	for left := v.summarizeCauses().toGap; left > 0; left-- {
		if v.step != nil {
			steps = append(steps, v.step)
		}
		cause, earlier := v.causeOrOrigins()
		if cause != nil {
			slices.Reverse(steps)
			gap = *cause
			gap.Steps = slices.Compact(steps)
			return gap, true
		}
		v = earlier[slices.IndexFunc(earlier, func(origin *Value) bool { return origin.summarizeCauses().toGap == left-1 })]
	}
	return gap, false
}

// causeOrOrigins returns the value's own cause, or else the values through which it is unknown.
func (v *Value) causeOrOrigins() (*Cause, []*Value) {
	if v.cause != nil {
		return v.cause, nil
	}
	var origins []*Value
	// A copy goes by its own parts too, since a conversion can drop an attribute that is unknown.
	if !v.IsKnown() || v.copyOf == nil && v.find == nil {
		origins = v.origins()
	} else if v.hasParts() {
		// Giving a history to each known part, at each step of the whole, would take most of an audit's memory.
		for at, element := range v.plainSlots() {
			if v.parts.get(at) != nil || !element.IsWhollyKnown() {
				origins = append(origins, v.part(at, element))
			}
		}
	}
	if origins = slices.DeleteFunc(origins, (*Value).IsWhollyKnown); len(origins) > 0 {
		return nil, origins
	}
	return &Cause{Kind: Undecided, Subject: "an expression", Reason: "guard cannot work out"}, nil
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
func (v *Value) IsAfterApply() bool { return v.summarizeCauses().kinds == causeKinds{AfterApply: true} }

// FollowsFailure reports whether the value has a part that is unknown because of an error, which a plan stops at.
func (v *Value) FollowsFailure() bool { return v.hasCause(Failed) }

func (v *Value) hasCause(kind CauseKind) bool { return v.summarizeCauses().kinds[kind] }

// isUnknownOnlyByModuleHolds reports whether the value would be known if no module block had a depends_on.
func (v *Value) isUnknownOnlyByModuleHolds() bool { return !v.summarizeCauses().hasOtherThanModuleHold }

// causeKinds says for each CauseKind whether a value has such a cause.
type causeKinds [Limit + 1]bool

// A causeSummary is what the frequent questions need to know of Causes. It is zero for a wholly known value.
type causeSummary struct {
	kinds causeKinds
	// hasOtherThanModuleHold is set if there is a cause for which IsByModuleHold is false.
	hasOtherThanModuleHold bool
	// toGap counts the values on the shortest way to a cause that is not AfterApply. It is 0 if there is none.
	toGap int32
}

// summarizeCauses remembers its answer, since every instance of a block can ask about one large value.
func (v *Value) summarizeCauses() causeSummary {
	if v.causes != (causeSummary{}) || v.IsWhollyKnown() {
		return v.causes
	}
	cause, earlier := v.causeOrOrigins()
	if cause != nil {
		v.causes.kinds[cause.Kind], v.causes.hasOtherThanModuleHold = true, !cause.IsByModuleHold()
		if cause.Kind != AfterApply {
			v.causes.toGap = 1
		}
	}
	for _, origin := range earlier {
		inherited := origin.summarizeCauses()
		for kind, has := range inherited.kinds {
			v.causes.kinds[kind] = v.causes.kinds[kind] || has
		}
		v.causes.hasOtherThanModuleHold = v.causes.hasOtherThanModuleHold || inherited.hasOtherThanModuleHold
		if inherited.toGap > 0 && (v.causes.toGap == 0 || inherited.toGap < v.causes.toGap-1) {
			v.causes.toGap = inherited.toGap + 1
		}
	}
	return v.causes
}

// Basis returns the assumptions behind any part of the value, and behind the conditions that chose it.
func (v *Value) Basis() Basis {
	basis := v.basis
	if v.constant {
		return basis
	}
	// Each of these remembers its answer, since every instance of a block can read one large value.
	for _, earlier := range append(v.origins(), v.guards...) {
		if earlier == nil {
			continue
		}
		if !earlier.hasWholeBasis {
			earlier.hasWholeBasis = true
			earlier.wholeBasis = earlier.Basis()
		}
		basis |= earlier.wholeBasis
	}
	return basis
}

// Sources returns where the value and its parts are written, nearest first, and then the sources that chose it.
func (v *Value) Sources() []Source { return slices.Collect(v.EachSource()) }

// EachSource is Sources for a caller that may stop early, which spares the search through all that is further away.
func (v *Value) EachSource() iter.Seq[Source] { return v.sources(false, true) }

// Contents is Sources without those that chose the value, which for one instance can be all of a for_each.
func (v *Value) Contents() []Source { return slices.Collect(v.sources(false)) }

// EachContent is Contents for a caller that may stop early.
func (v *Value) EachContent() iter.Seq[Source] { return v.sources(false) }

// sources takes, for each search, whether it follows what chose a value.
func (v *Value) sources(searches ...bool) iter.Seq[Source] {
	return func(yield func(Source) bool) {
		listed, isWanted := map[*hcl.Range]bool{}, true
		for _, choosing := range searches {
			search([]*Value{v}, func(at *trail) []*Value {
				if isWanted && at.written != nil && !listed[at.written] {
					listed[at.written] = true
					isWanted = yield(Source{Range: *at.written, Steps: at.steps(), Chooses: choosing})
				}
				switch {
				case at.constant || !isWanted:
					return nil
				case choosing:
					return append(at.origins(), at.guards...)
				}
				return at.origins()
			})
		}
	}
}

// A trail is a value, with the way by which a search came to it.
type trail struct {
	*Value

	// Most values have no step, so the way is kept as a list of only those that do. last is the latest such trail, which
	// can be this one. before is the latest one that the search passed before it came here.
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

package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// Each of a thousand instances can do the same work on a value of a thousand parts. This file lets them share it.

// worthSharing is the number of steps, or of parts, from which remembering a result is cheaper than working it out again.
const worthSharing = 64

// A sharedResult is that of a subexpression which is the same for every instance and element, such as the splat in
// element(aws_subnet.this[*].id, count.index).
type sharedResult struct {
	// reads has the references in it. value is nil if the result cannot be shared.
	reads []hcl.Traversal
	value *Value
	risks int
}

// sharing does the work for an expression that can take long, unless an earlier instance or element has done it.
func (f frame) sharing(expr hclsyntax.Expression, work func() *Value) *Value {
	isRepeated := f.bound != nil || len(f.instance.names) > 0
	if !isRepeated || f.closed || f.inSecret || f.item != nil || f.scope.dialect != nil {
		return work()
	}
	shared, isTried := f.scope.shared[expr]
	if shared.value != nil && !slices.ContainsFunc(shared.reads, f.binds) {
		f.risks += shared.risks
		return shared.value
	}
	before := *f.run
	value := work()
	if isTried || f.spent-before.spent < worthSharing {
		return value
	}
	shared.reads = expr.Variables()
	// A failure belongs to the instance or the element that has it.
	hasFailed := f.exhausted || len(f.failures) > len(before.failures) || len(f.misplaced) > len(before.misplaced)
	if !hasFailed && !slices.ContainsFunc(shared.reads, f.binds) {
		shared.value, shared.risks = value, f.risks-before.risks
	}
	if f.scope.shared == nil {
		f.scope.shared = map[hclsyntax.Expression]sharedResult{}
	}
	f.scope.shared[expr] = shared
	return value
}

// binds reports whether a reference is to an iterator, or to a name of the instance such as each.
func (f frame) binds(reference hcl.Traversal) bool { return f.boundTo(reference.RootName()) != nil }

// Original returns the earliest value that is known to have the very same cty value. When every instance of a module
// is passed one map, their variables have one original, so a question about the cty value needs only one answer.
func (v *Value) Original() *Value {
	// A value can be given marks after it is copied.
	if v.original != nil && !v.IsMarked() {
		return v.original
	}
	return v
}

// A conversion is an Original on its way into the variable or the output that is declared at some place.
type conversion struct {
	given  *Value
	config *module.Config
	at     hcl.Range
}

// convert gives a value the type of a variable or an output. The audit of inputs says why a value does not fit.
func (s *Scope) convert(value *Value, to safehcl.Type, subject string, at hcl.Range) *Value {
	key := conversion{value.Original(), s.Module.Config, at}
	if first := s.conversions[key]; first != nil {
		// Only the history differs.
		result := value.as(first.Value).takingDefaults(nil, to.Defaults)
		result.original, result.basis, result.size = first, first.basis, first.measure()
		return result
	}
	result := s.convertAnew(value, to, subject, at)
	if result.copyOf == value && value.measure() >= worthSharing {
		if s.conversions == nil {
			s.conversions = map[conversion]*Value{}
		}
		s.conversions[key] = result
	}
	return result
}

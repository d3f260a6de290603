package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// try takes the first argument that does not fail.
func (c call) try(options []hclsyntax.Expression) *Value {
	var caught []*Failure
	for _, option := range options {
		risks := c.risks
		value, failures := c.attempt(option)
		if failed(failures) {
			caught = append(caught, failures...)
			continue
		}
		if !c.spendOn(value) {
			return stopped()
		}
		result := value.as(value.Value, subjectsOf(caught)...)
		result.basis = basisOfCatching(caught)
		isRisky := c.risks > risks || len(failures) > 0
		switch {
		case value.IsWhollyKnown() && !isRisky:
			return result
		case value.IsWhollyKnown(), value.IsKnown() && !isRisky && !value.hasCause(AfterApply):
			// The engines agree unless an operation fails, or leaves a part unknown, where guard cannot see it.
			result.basis |= OnProvider
			return result
		}
		c.risks++
		// The engines know nothing of an argument that has an unknown part.
		if value.IsKnown() || value.isUnknownResource() {
			return &Value{
				Value: cty.DynamicVal, inputs: []*Value{value}, guards: result.guards, regroups: []*Value{value},
			}
		}
		result.Value = cty.DynamicVal
		return result
	}
	if len(caught) == 0 {
		return c.fail(Invalid, c.at, "Wrong number of arguments\ntry takes at least 1 argument.")
	}
	last := caught[len(caught)-1]
	kind := Invalid
	if last.Kind == MissingFile {
		kind = MissingFile
	}
	failure := c.fail(kind, c.at, "Every argument of try fails\nThe last one: "+last.Summary+". "+last.Detail,
		subjectsOf(caught)...)
	c.failures[len(c.failures)-1].Subject.basis = basisOfCatching(caught)
	return failure
}

// basisOfCatching returns what a result rests on because try or can caught these failures.
func basisOfCatching(caught []*Failure) Basis {
	if slices.ContainsFunc(caught, func(failure *Failure) bool { return failure.Kind == MissingFile }) {
		return OnMachine
	}
	return 0
}

func (c call) can(expr hclsyntax.Expression) *Value {
	risks := c.risks
	value, failures := c.attempt(expr)
	if failed(failures) {
		return &Value{Value: cty.False, inputs: subjectsOf(failures), basis: basisOfCatching(failures)}
	}
	if !c.spendOn(value) {
		return stopped()
	}
	if !value.IsWhollyKnown() {
		return computed(cty.UnknownVal(cty.Bool), value)
	}
	result := computed(cty.True, value)
	if c.risks > risks || len(failures) > 0 {
		result.basis = OnProvider
	}
	return result
}

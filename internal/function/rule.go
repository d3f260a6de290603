package function

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

const (
	ruleResult = "\n\nIt returns a list of messages, like [every rule function]" +
		"(../guides/validating-inputs.md#the-rule-functions)."
	bareNullNote = " On OpenTofu, [a null needs a type](../guides/both-engines.md#untyped-values-on-opentofu)."
)

// rule is the spec of a function that returns a list of messages.
func rule(description string, find func(args []cty.Value) (finding.Result, error), params ...function.Parameter) *function.Spec {
	return &function.Spec{
		Description: description + ruleResult,
		Params:      params,
		Type:        function.StaticReturnType(cty.List(cty.String)),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			found, err := find(args)
			if err != nil {
				return cty.NilVal, err
			}
			return messageList(found), nil
		},
	}
}

// messageList returns the problems that are certain, even if unknown values could add more, so that the plan fails.
// The engines have no partly known list of unknown length, so the result is unknown only while there is no such problem.
func messageList(found finding.Result) cty.Value {
	switch {
	case len(found.Diagnostics) > 0:
		return cty.ListVal(lists.Map(found.Messages(), cty.StringVal))
	case found.Undecided:
		return cty.UnknownVal(cty.List(cty.String)).RefineNotNull()
	default:
		return cty.ListValEmpty(cty.String)
	}
}

// subject is the parameter for the value that a function checks.
func subject(name, description string) function.Parameter {
	param := builtin.AnyValue(name, description+bareNullNote)
	// No mark reaches a provider, and cty would copy the whole value in search of one.
	param.AllowMarked = true
	return param
}

// blame ties an error, if there is one, to an argument.
func blame(index int, err error) error {
	if err == nil {
		return nil
	}
	return function.NewArgError(index, err)
}

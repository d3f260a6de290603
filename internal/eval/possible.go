package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// mayFail records a possible failure for an operation that refuses some values, if guard lacks one of its operands.
// local.sizes[var.env] has one while var.env is not set. There is none if an operand is known only after apply, since a
// plan then passes over the operation too.
func (r *run) mayFail(at hcl.Range, operands ...*Value) {
	var unknown []*Value
	for _, operand := range operands {
		if operand.IsKnown() {
			continue
		}
		if r.scope.phase != planning || operand.IsAfterApply() {
			return
		}
		unknown = append(unknown, operand)
	}
	if len(unknown) > 0 {
		r.failures = append(r.failures, newFailure(Possible, at, "An operand is unknown", unknown...))
	}
}

// mayMisfit is mayFail for the conversion of a value, which has succeeded as far as the value is known.
func (r *run) mayMisfit(at hcl.Range, value *Value, to cty.Type) {
	switch from := value.Type(); {
	case to == cty.DynamicPseudoType || value.IsWhollyKnown() || from.Equals(to) || value.IsAfterApply():
	case value.isUnknownResource():
		// Its attributes are a matter of the provider's schema.
	case !value.IsKnown():
		if !alwaysConverts(from, to) {
			r.mayFail(at, value)
		}
	case value.hasParts():
		for place, part := range value.slots() {
			r.mayMisfit(at, part, typeAt(to, place))
		}
	}
}

// alwaysConverts reports whether every value of one type fits another. What has no type and is wanted as a string, such
// as the name that a data source gives, is taken to fit: it is rarely a collection, and any other value would do.
func alwaysConverts(from, to cty.Type) bool {
	if from == cty.DynamicPseudoType {
		return to == cty.String
	}
	return convert.GetConversion(from, to) != nil
}

// typeAt returns the type that a part must have. Any will do for an attribute that the conversion drops.
func typeAt(whole cty.Type, at slot) cty.Type {
	switch {
	case whole.IsCollectionType():
		return whole.ElementType()
	case whole.IsObjectType() && whole.HasAttribute(at.name):
		return whole.AttributeType(at.name)
	case whole.IsTupleType() && !at.isNamed() && at.position < whole.Length():
		return whole.TupleElementType(at.position)
	}
	return cty.DynamicPseudoType
}

// PossibleMisfits returns a possible failure for each unknown part of a module block's input that may not fit the type
// of the variable.
func (s *Scope) PossibleMisfits(variable *module.Variable) []*Failure {
	if s.Parent == nil || s.phase != planning || s.Module.Call.Inputs[variable.Name] == nil {
		return nil
	}
	r := &run{scope: s}
	given, _ := s.given(variable)
	ty, _ := variable.Constraint()
	r.mayMisfit(variable.RangeOf("type"), given, ty)
	return r.failures
}

// fussy has the functions that refuse some values of the right types, with the positions of the arguments that decide
// it. Where there are none, all do. upper and join are not among them, as they take any text.
var fussy = map[string][]int{
	"base64decode": nil, "base64gunzip": nil, "chunklist": {1}, "cidrcontains": nil, "cidrhost": nil, "cidrnetmask": nil,
	"cidrsubnet": nil, "cidrsubnets": nil, "coalesce": nil, "coalescelist": nil, "csvdecode": nil, "element": {0},
	"format": {0}, "formatdate": nil, "formatlist": {0}, "index": nil, "jsondecode": nil, "lookup": {0, 1},
	"matchkeys": {0, 1}, "one": nil, "parseint": nil, "range": nil, "regex": nil, "regexall": {0}, "rsadecrypt": nil,
	"slice": nil, "sum": nil, "textdecodebase64": nil, "textencodebase64": nil, "timeadd": nil, "timecmp": nil,
	"tobool": nil, "tonumber": nil, "urldecode": nil, "yamldecode": nil, "zipmap": nil,
}

// decisiveArguments returns the arguments on whose values it depends whether a built-in function fails.
func (c call) decisiveArguments() []*Value {
	positions, isFussy := fussy[c.name]
	switch {
	case !isFussy,
		c.name == "lookup" && len(c.args) == 3,
		c.name == "tonumber" && c.args[0].Type() == cty.Number,
		c.name == "tobool" && c.args[0].Type() == cty.Bool,
		(c.name == "coalesce" || c.name == "coalescelist") && slices.ContainsFunc(c.args, c.isFallback):
		return nil
	case positions == nil:
		return c.args
	}
	return lists.Map(positions, func(position int) *Value { return c.args[position] })
}

// isFallback reports whether an argument is certain to be one that coalesce or coalescelist can return.
func (c call) isFallback(arg *Value) bool { return arg.IsKnown() && !c.isEmpty(arg) }

// isEmpty reports whether coalesce or coalescelist passes over an argument.
func (c call) isEmpty(arg *Value) bool {
	text, isText := textOf(arg.Value)
	return arg.IsNull() || isText && text == "" || c.name == "coalescelist" && arg.hasParts() && arg.plain().LengthInt() == 0
}

package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// variable returns what a reference to a variable gives.
func (s *Scope) variable(variable *module.Variable) *Value {
	if !s.variablesUnknown && s.phase != validating {
		if s.options.Plan != nil && s.Parent == nil {
			return s.plannedVariable(variable)
		}
		return s.received(variable)
	}
	ty, _ := variable.Constraint()
	value := onlyInPlan("var."+variable.Name, variable.Range)
	value.Value = hidden(cty.UnknownVal(ty.WithoutOptionalAttributesDeep()), variable)
	return value
}

func hidden(value cty.Value, variable *module.Variable) cty.Value {
	if variable.Sensitive {
		value = value.Mark(Sensitive)
	}
	if variable.Ephemeral {
		value = value.Mark(Ephemeral)
	}
	return value
}

// received returns what a variable is given, or else its default, in the variable's type.
func (s *Scope) received(variable *module.Variable) *Value {
	name := "var." + variable.Name
	given, step := s.given(variable)
	var basis Basis
	if fallback := variable.Arguments["default"]; fallback != nil && (given == nil || given.IsNull() && !variable.Nullable) {
		if given == nil && s.Parent == nil {
			basis = OnDefault
		}
		taken := s.literal(module.LiteralSyntax(fallback.Expr))
		given, step = taken.as(taken.Value.Value, given), s.step(name, fallback.Range)
		step.Kind = Defaulted
	}
	if given == nil || given.IsNull() && !variable.Nullable {
		given = s.withoutValue(variable)
	}

	step.Secret = variable.Sensitive || variable.Ephemeral
	if variable.HasUnreadableType {
		// The type may convert the value, or give it further attributes.
		given = Unknown(name, "has a type that guard cannot read", variable.RangeOf("type"))
	}
	ty, defaults := variable.Constraint()
	value := s.convert(given, safehcl.Type{Constraint: ty, Defaults: defaults}, name, variable.Range).through(step)
	value.Value, value.basis = hidden(value.Value, variable), basis
	return value.takingDefaults(s.fallbackOf(variable, given), nil)
}

// given returns what sets a variable, or nil, and the step for that.
func (s *Scope) given(variable *module.Variable) (*Value, *Step) {
	step := s.step("var."+variable.Name, variable.Range)
	if s.Parent != nil {
		input := s.Module.Call.Inputs[variable.Name]
		if input == nil {
			return nil, step
		}
		step.Kind, step.Range, step.Module = Passed, input.Range, s.Parent.Module
		return s.Call.Argument(input).Value, step
	}
	assignment := s.assigned[variable.Name]
	if assignment == nil {
		return nil, step
	}
	step.Kind, step.Range, step.Module, step.Assignment = Assigned, assignment.NameRange, nil, assignment
	if assignment.Unread {
		return unknownBecause(Cause{
			Kind: Limit, Subject: "var." + variable.Name, Range: variable.Range,
			Reason: "may be set in a variables file that is past guard's limit",
		}), step
	}
	if assignment.Value != nil && assignment.Expr != nil {
		return assignment.Value, step
	}
	if assignment.External {
		return Unknown("var."+variable.Name, "only the real run sets", variable.Range).madeAsInput("var." + variable.Name), step
	}
	if assignment.Expr != nil {
		if result := s.literal(assignment.Expr); !failed(result.Failures) {
			return result.Value, step
		}
	}
	return unknownBecause(s.lackOfValue(variable, Failed)), step
}

// UnsetVariables returns the variables of the root module that have neither a value nor a default, sorted by name.
func (s *Scope) UnsetVariables() []*module.Variable {
	var unset []*module.Variable
	variables := s.tree.Root.Config.Variables
	for _, name := range sortedKeys(variables) {
		if variables[name].Required && s.assigned[name] == nil {
			unset = append(unset, variables[name])
		}
	}
	return unset
}

func (s *Scope) withoutValue(variable *module.Variable) *Value {
	if s.Parent == nil && s.assigned[variable.Name] == nil {
		return unknownBecause(s.lackOfValue(variable, Undecided)).madeAsInput("var." + variable.Name)
	}
	return unknownBecause(s.lackOfValue(variable, Failed))
}

func (s *Scope) lackOfValue(variable *module.Variable, kind CauseKind) Cause {
	cause := Cause{
		Kind: kind, Subject: "var." + variable.Name, Reason: "has no valid value", Range: variable.Range,
		Advice: "Give it one: by a default, TF_VAR_, -var or -var-file.",
	}
	if kind == Undecided {
		cause.Reason, cause.Gap = "is not set", diag.UnsetVariable
	}
	if s.Parent != nil {
		cause.Reason, cause.Advice = "has no valid value in "+s.Module.Address, "Set it in the module block."
	}
	return cause
}

func (s *Scope) convertAnew(value *Value, to safehcl.Type, subject string, at hcl.Range) *Value {
	if to.Constraint == cty.DynamicPseudoType {
		return value
	}
	return s.own.run(at, func(f frame) *Value {
		if !f.spendOnArguments(value) {
			return value
		}
		converted, err := convertMarked(value, to)
		switch {
		case limits.Exceeded(err):
			return f.stopAtLimit(at)
		case err != nil && value.lacksType():
			return computed(cty.UnknownVal(to.Constraint.WithoutOptionalAttributesDeep()), value).
				madeBy(func(r *Recipes) Recipe { return r.of(value).qualified("convert " + to.Constraint.GoString()) })
		case err != nil:
			return unknownBecause(Cause{
				Kind: Failed, Subject: subject, Reason: "has no valid value", Range: at, Advice: "Give it one of its type.",
			})
		}
		result := value.as(converted).takingDefaults(nil, to.Defaults)
		if unifies(to.Constraint) && value.lacksType() {
			result.basis = OnProvider
		}
		if to.Defaults != nil {
			result.size = computed(converted).measure()
		}
		return result
	}).Value
}

// unifies reports whether a conversion to a type finds one type for several elements, as with list(any). If guard lacks
// the type of one, that is a guess.
func unifies(ty cty.Type) bool {
	if ty.IsObjectType() {
		return slices.ContainsFunc(slices.Collect(maps.Values(ty.AttributeTypes())), unifies)
	}
	if ty.IsTupleType() {
		return slices.ContainsFunc(ty.TupleElementTypes(), unifies)
	}
	return ty.IsCollectionType() && ty.HasDynamicTypes()
}

// convertMarked converts within guard's limits, and leaves each mark where the engines do.
func convertMarked(given *Value, to safehcl.Type) (cty.Value, error) {
	value := given.Value
	if !given.ContainsMarked() {
		return to.Convert(value)
	}
	plain, _ := value.UnmarkDeep()
	if _, err := to.Convert(plain); err != nil {
		return cty.NilVal, err
	}
	if to.Defaults != nil {
		value = to.Defaults.Apply(value)
	}
	return convert.Convert(value, to.Constraint)
}

// Validation evaluates the condition or the message of one of a variable's validation blocks. Even for validate, that
// sees what a module block passes to the variable.
func (s *Scope) Validation(variable *module.Variable, argument *module.Argument) Result {
	if s.phase != validating || s.Parent == nil {
		return s.Argument(argument)
	}
	informed := s.fresh()
	informed.values[addrs.Symbol{Kind: addrs.InputValue, Name: variable.Name}] = s.received(variable)
	return informed.Argument(argument)
}

// literal evaluates an expression that can refer to nothing, and call no function.
func (s *Scope) literal(expr hclsyntax.Expression) Result {
	return s.own.run(expr.Range(), func(f frame) *Value {
		f.closed = true
		return f.evaluate(expr)
	})
}

// Literal evaluates an expression that can refer to nothing, and can be nil. The value is unknown if the expression
// is not valid, and also if it is past the limit.
func Literal(expr hclsyntax.Expression) (value cty.Value, valid bool) {
	if expr == nil {
		return cty.DynamicVal, false
	}
	// Most defaults are null, true or false, which need no scope.
	if plain, isPlain := expr.(*hclsyntax.LiteralValueExpr); isPlain && (plain.Val.IsNull() || plain.Val.Type() == cty.Bool) {
		return plain.Val, true
	}
	result := Scope{evaluation: &evaluation{}}.fresh().literal(expr)
	return result.Value.Value, !failed(result.Failures)
}

package builtin

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// directly makes an entry that runs without cty's walk over its arguments. Its result
// is unknown where an argument is, unless the parameter allows unknown values.
func directly(
	impl func([]cty.Value) (cty.Value, error), variadic *function.Parameter, params ...function.Parameter,
) entry {
	return entry{
		Function: function.New(&function.Spec{
			Params:   params,
			VarParam: variadic,
			Type:     function.StaticReturnType(cty.DynamicPseudoType),
			Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
		}),
		direct: func(args []cty.Value) (cty.Value, bool, error) {
			result, err := impl(args)
			return result, true, err
		},
	}
}

// giving returns the entry with neverNull set.
func (f entry) giving(result cty.Type) entry {
	f.neverNull = result
	return f
}

// unrefined is for a function of which the engines do not know that its result is never null.
func unrefined(f function.Function) function.Function {
	return function.New(&function.Spec{
		Params: f.Params(), Type: f.ReturnTypeForValues,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f.Call(args) },
	})
}

func known(ty cty.Type) function.Parameter { return function.Parameter{Type: ty} }

// define makes a function with a result of one type, for parameters that take neither null nor unknown.
func define(result cty.Type, impl func(args []cty.Value) (cty.Value, error), params ...cty.Type) function.Function {
	return function.New(specOf(result, impl, params...))
}

func specOf(result cty.Type, impl func(args []cty.Value) (cty.Value, error), params ...cty.Type) *function.Spec {
	spec := &function.Spec{
		Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
	if result != cty.DynamicPseudoType {
		spec.RefineResult = notNull
	}
	for _, ty := range params {
		spec.Params = append(spec.Params, known(ty))
	}
	return spec
}

func notNull(result *cty.RefinementBuilder) *cty.RefinementBuilder { return result.NotNull() }

// says is an explanation that is always the same.
func says(message string) func([]cty.Value, error) error {
	return func([]cty.Value, error) error { return errors.New(message) }
}

func allKnown(values []cty.Value) bool {
	return !slices.ContainsFunc(values, func(value cty.Value) bool { return !value.IsWhollyKnown() })
}

// AnyValue is a parameter that accepts any type, null and unknown.
func AnyValue(name, description string) function.Parameter {
	return function.Parameter{
		Name:             name,
		Description:      description,
		Type:             cty.DynamicPseudoType,
		AllowNull:        true,
		AllowUnknown:     true,
		AllowDynamicType: true,
	}
}

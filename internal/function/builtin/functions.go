package builtin

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// Functions returns the engines' pure built-in functions, with try and can, for a plain hcl.EvalContext.
// They take unknown and marked arguments, and are safe for concurrent use. The map is shared: clone it to add to it.
//
// A result past guard's limits is unknown. An error would be caught by try, which would then differ from the engines.
func Functions() map[string]function.Function { return plainFunctions() }

var plainFunctions = sync.OnceValue(func() map[string]function.Function {
	functions := map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc}
	for name := range table() {
		functions[name] = plainFunction(name)
	}
	return functions
})

// plainFunction leaves the count and the types of the arguments to Call. cty moves their marks to the result.
func plainFunction(name string) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{
			Name: "arguments", Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true,
		},
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if limits.Exceeded(limits.CheckResult(cty.TupleVal(args))) {
				return cty.DynamicVal, nil
			}
			result, err := Call(name, slices.Clone(args))
			if limits.Exceeded(err) {
				return cty.DynamicVal, nil
			}
			return result, err
		},
	})
}

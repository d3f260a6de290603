package static

import (
	"maps"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// functionsFor adds to the pure functions those that depend only on marks, or on the files of the configuration.
func functionsFor(workDir string) map[string]function.Function {
	functions := maps.Clone(builtin.Functions())
	functions["sensitive"] = markFunction(func(value cty.Value) cty.Value { return value.Mark(Sensitive) })
	functions["nonsensitive"] = markFunction(func(value cty.Value) cty.Value {
		value, _ = value.Unmark()
		return value
	})
	functions["abspath"] = pathFunction(func(path string) cty.Value {
		return cty.StringVal(filepath.ToSlash(module.Absolute(workDir, path)))
	})
	functions["file"] = pathFunction(func(path string) cty.Value {
		content, err := module.ReadRegularFile(workDir, path)
		if err != nil {
			return cty.UnknownVal(cty.String)
		}
		return cty.StringVal(string(content))
	})
	return functions
}

func markFunction(change func(cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{anyArgument},
		Type:   func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return change(args[0]), nil },
	})
}

func pathFunction(result func(path string) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "path", Type: cty.String}},
		Type:   function.StaticReturnType(cty.String),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return result(args[0].AsString()), nil },
	})
}

var anyArgument = function.Parameter{
	Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
}

// calledFunctions defines each function that an expression calls. The result of one that is not in known is unknown.
func calledFunctions(expr hclsyntax.Expression, known map[string]function.Function) map[string]function.Function {
	added := map[string]function.Function{}
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		if !isCall {
			return nil
		}
		if builtIn, exists := known[strings.TrimPrefix(call.Name, "core::")]; exists {
			added[call.Name] = builtIn
			return nil
		}
		added[call.Name] = function.New(&function.Spec{
			VarParam: &anyArgument,
			Type:     function.StaticReturnType(cty.DynamicPseudoType),
			Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
		})
		return nil
	})
	return added
}

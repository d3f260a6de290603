package builtin

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

func transform(change func(string) string) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) { return cty.StringVal(change(args[0].AsString())), nil }, cty.String)
}

func predicate(holds func(text, part string) bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(holds(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

// startsWith also answers for an unknown string, where enough of its start is known.
func startsWith() function.Function {
	spec := specOf(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		text, prefix := args[0], args[1].AsString()
		if text.IsKnown() {
			return cty.BoolVal(strings.HasPrefix(text.AsString(), prefix)), nil
		}
		if known := text.Range().StringPrefix(); len(known) >= len(prefix) {
			return cty.BoolVal(strings.HasPrefix(known, prefix)), nil
		}
		return cty.UnknownVal(cty.Bool), nil
	}, cty.String, cty.String)
	spec.Params[0].AllowUnknown = true
	return function.New(spec)
}

func byteLength(text cty.Value) float64 { return float64(len(text.AsString())) }

func checkIndentSize(args []cty.Value) error {
	spaces, _ := args[0].AsBigFloat().Float64()
	breaks := strings.Count(args[1].AsString(), "\n")
	return limits.CheckBytes(byteLength(args[1]) + spaces*float64(max(breaks, 1)))
}

func checkJoinSize(args []cty.Value) error {
	elements := 0
	for _, list := range args[1:] {
		elements += list.LengthInt()
	}
	return limits.CheckBytes(byteLength(args[0]) * float64(elements-1))
}

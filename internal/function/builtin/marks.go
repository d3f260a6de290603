package builtin

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// CallMarked is Call for arguments that have marks. The result has the marks where the engines
// put them: on the parts that they were on, for a function that only rearranges those, and otherwise on the whole.
func CallMarked(name string, args []cty.Value) (cty.Value, error) {
	plain, marks := cty.TupleVal(args).UnmarkDeep()
	result, err := Call(name, plain.AsValueSlice())
	if err != nil {
		return result, err
	}
	if marked, err := withExactMarks(name, args, result); err == nil {
		return marked, nil
	}
	return result.WithMarks(marks), nil
}

func withExactMarks(name string, args []cty.Value, result cty.Value) (cty.Value, error) {
	switch name {
	case "length":
		return result.WithSameMarks(args[0]), nil
	case "lookup":
		if key, _ := args[1].Unmark(); key.IsKnown() && key.Type() == cty.String {
			if part, diags := hcl.Index(args[0], key, nil); !diags.HasErrors() {
				return result.WithSameMarks(part, args[1]), nil
			}
		}
		return result.WithSameMarks(args...), nil
	case "tolist", "tomap":
		return convert.Convert(args[0], result.Type())
	}
	f := table()[name]
	if f.direct != nil {
		return cty.NilVal, errors.ErrUnsupported
	}
	converted := make([]cty.Value, len(args))
	for i, param := range f.paramsFor(len(args)) {
		var err error
		if converted[i], err = convert.Convert(args[i], param.Type); err != nil {
			return cty.NilVal, err
		}
	}
	return f.Call(converted)
}

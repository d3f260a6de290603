package server

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

func signature(spec *function.Spec) *tfprotov6.Function {
	summary, _, _ := strings.Cut(strings.ReplaceAll(spec.Description, "\n", " "), ". ")
	described := &tfprotov6.Function{
		Summary:         strings.TrimSuffix(summary, ".") + ".",
		Description:     spec.Description,
		DescriptionKind: tfprotov6.StringKindMarkdown,
		Parameters:      lists.Map(spec.Params, parameter),
		Return:          &tfprotov6.FunctionReturn{Type: protocolType(returnType(spec))},
	}

	if spec.VarParam != nil {
		described.VariadicParameter = parameter(*spec.VarParam)
	}
	return described
}

func parameter(param function.Parameter) *tfprotov6.FunctionParameter {
	return &tfprotov6.FunctionParameter{
		Name:               param.Name,
		Description:        param.Description,
		DescriptionKind:    tfprotov6.StringKindMarkdown,
		Type:               protocolType(param.Type),
		AllowNullValue:     param.AllowNull,
		AllowUnknownValues: param.AllowUnknown,
	}
}

// returnType is what the spec promises when it knows nothing of its arguments.
// One that is dynamic in part is declared dynamic in whole, so the result travels with its exact type.
func returnType(spec *function.Spec) cty.Type {
	ty, err := spec.Type(lists.Map(spec.Params, func(param function.Parameter) cty.Value { return cty.UnknownVal(param.Type) }))
	if err != nil || ty.HasDynamicTypes() {
		return cty.DynamicPseudoType
	}
	return ty
}

func protocolType(ty cty.Type) tftypes.Type {
	switch {
	case ty == cty.String:
		return tftypes.String
	case ty == cty.Number:
		return tftypes.Number
	case ty == cty.Bool:
		return tftypes.Bool
	case ty.IsListType():
		return tftypes.List{ElementType: protocolType(ty.ElementType())}
	case ty.IsSetType():
		return tftypes.Set{ElementType: protocolType(ty.ElementType())}
	case ty.IsMapType():
		return tftypes.Map{ElementType: protocolType(ty.ElementType())}
	case ty.IsTupleType():
		return tftypes.Tuple{ElementTypes: lists.Map(ty.TupleElementTypes(), protocolType)}
	case ty.IsObjectType():
		attributes := map[string]tftypes.Type{}
		for name, attribute := range ty.AttributeTypes() {
			attributes[name] = protocolType(attribute)
		}
		return tftypes.Object{AttributeTypes: attributes}
	default:
		return tftypes.DynamicPseudoType
	}
}

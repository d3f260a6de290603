package terragrunt

import (
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// placeholder matches what a pipeline replaces before it runs Terragrunt, as in min_size = "#{MIN_SIZE}#".
var placeholder = regexp.MustCompile(`#\{[\w.-]+\}#`)

// placeholderFunction is a name that no file can call.
const placeholderFunction = "#{}#"

// withoutPlaceholders turns each placeholder into a call that gives an unknown.
func withoutPlaceholders(body *hclsyntax.Body) {
	module.Walk(body, func(node hclsyntax.Node, _ []hclsyntax.Node) {
		if template, isTemplate := node.(*hclsyntax.TemplateExpr); isTemplate {
			var parts []hclsyntax.Expression
			for _, part := range template.Parts {
				parts = append(parts, splitAtPlaceholders(part)...)
			}
			template.Parts = parts
		}
	})
}

func splitAtPlaceholders(part hclsyntax.Expression) (parts []hclsyntax.Expression) {
	literal, isLiteral := part.(*hclsyntax.LiteralValueExpr)
	if !isLiteral || literal.Val.Type() != cty.String {
		return []hclsyntax.Expression{part}
	}
	at := literal.SrcRange
	for i, written := range placeholder.Split(literal.Val.AsString(), -1) {
		if i > 0 {
			parts = append(parts, &hclsyntax.FunctionCallExpr{Name: placeholderFunction, NameRange: at, CloseParenRange: at})
		}
		parts = append(parts, &hclsyntax.LiteralValueExpr{Val: cty.StringVal(written), SrcRange: at})
	}
	return parts
}

func unknownPlaceholder(_ []*eval.Value, at hcl.Range) (*eval.Value, error) {
	return eval.Unknown("a placeholder", "a pipeline replaces", at), nil
}

package terragrunt

import (
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// placeholder matches what a pipeline replaces before it runs Terragrunt, as in min_size = "#{MIN_SIZE}#".
var placeholder = regexp.MustCompile(`#\{[\w.-]+\}#`)

// placeholderFunction is a name that no file can call.
const placeholderFunction = "#{}#"

// withoutPlaceholders turns each text with a placeholder into a call that gives an unknown.
func withoutPlaceholders(body *hclsyntax.Body) {
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics { // The visitor reports nothing.
		if template, isTemplate := node.(*hclsyntax.TemplateExpr); isTemplate {
			for i, part := range template.Parts {
				if literal, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral {
					if written, _ := eval.Text(literal.Val); placeholder.MatchString(written) {
						at := literal.SrcRange
						template.Parts[i] = &hclsyntax.FunctionCallExpr{Name: placeholderFunction, NameRange: at, CloseParenRange: at}
					}
				}
			}
		}
		return nil
	})
}

func unknownPlaceholder(_ []*eval.Value, at hcl.Range) (*eval.Value, error) {
	return eval.Unknown("a placeholder", "a pipeline replaces", at), nil
}

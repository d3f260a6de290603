package values

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
)

// codeAt returns the code that fails at a site, for a finding's identity. A validation has no name, and its position
// changes when another is added, so only its code tells it from the others of its variable.
//
// Layout and comments are left out. So are strings and numbers, unless the code is a condition: in a condition they are
// the rule, as in regex("^[a-z]+$", var.name), and anywhere else they are values.
func codeAt(site explain.Site, isCondition bool) string {
	var words []string
	for _, file := range site.Module.Config.Files {
		if file.Name != site.Range.Filename {
			continue
		}
		// The code has been parsed already.
		tokens, _ := hclsyntax.LexExpression(site.Range.SliceBytes(file.Source), "", hcl.InitialPos)
		for _, token := range tokens {
			switch token.Type {
			case hclsyntax.TokenComment, hclsyntax.TokenComma:
				continue
			case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenNumberLit:
				if !isCondition {
					continue
				}
			}
			words = append(words, strings.Fields(string(token.Bytes))...)
		}
	}
	return strings.Join(words, " ")
}

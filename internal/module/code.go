package module

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Code returns the tokens of the argument's expression. Layout and comments are left out, but the spaces in a string
// stay: "a b" is not "a  b".
func (a *Argument) Code() string {
	// The file has been parsed. In JSON, what the lexer refuses is still kept as a token.
	tokens, _ := hclsyntax.LexExpression(a.Expr.Range().SliceBytes(a.File.Source), "", hcl.InitialPos)
	var code []string
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			code = append(code, string(token.Bytes))
		}
	}
	return strings.Join(code, "\n")
}

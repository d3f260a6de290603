// Package safehcl parses and evaluates HCL that arrives as a string, within guard's limits.
package safehcl

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// HCL joins the lines of a text in quadratic time, so a template is parsed in pieces of about so many tokens.
const pieceTokens = 128

// ParseTemplate reads a template, whose size the caller has checked. Its errors are of type *Error.
func ParseTemplate(source string) (hclsyntax.Expression, error) {
	return parseInPieces([]byte(source), pieceTokens)
}

func parseInPieces(source []byte, pieceTokens int) (hclsyntax.Expression, error) {
	tokens, _ := hclsyntax.LexTemplate(source, "template", hcl.InitialPos)
	starts := []int{0}
	err := checkTokens(tokens, limits.MaxDepth, func(i int) {
		if i+1-starts[len(starts)-1] >= pieceTokens && canCutAfter(tokens, i) {
			starts = append(starts, i+1)
		}
	})
	if err != nil {
		return nil, err
	}

	var pieces []hclsyntax.Expression
	for i, start := range starts {
		endByte := len(source)
		if i+1 < len(starts) {
			endByte = tokens[starts[i+1]].Range.Start.Byte
		}
		from := hcl.InitialPos
		if start > 0 {
			from = tokens[start].Range.Start
		}
		piece, diags := hclsyntax.ParseTemplate(source[from.Byte:endByte], "template", from)
		if diags.HasErrors() {
			return nil, firstError(diags)
		}
		pieces = append(pieces, piece)
	}
	if len(pieces) == 1 {
		return pieces[0], nil
	}
	return &hclsyntax.TemplateExpr{Parts: pieces, SrcRange: hcl.RangeBetween(pieces[0].Range(), pieces[len(pieces)-1].Range())}, nil
}

// The scanner drops this at the start of its input.
var byteOrderMark = []byte("\uFEFF")

// canCutAfter finds a line break between two runs of plain text, across which no ~ trims.
func canCutAfter(tokens hclsyntax.Tokens, i int) bool {
	return isText(tokens[i]) && endsLine(tokens[i]) && isText(tokens[i+1]) && !bytes.HasPrefix(tokens[i+1].Bytes, byteOrderMark)
}

func isText(token hclsyntax.Token) bool {
	return token.Type == hclsyntax.TokenStringLit || token.Type == hclsyntax.TokenQuotedLit
}

package format

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// maskNative works on the tokens of the whole file, because a line alone does not show that it is inside a heredoc or
// a comment.
func maskNative(content []byte) (source, error) {
	file, diags := hclsyntax.ParseConfig(content, "", hcl.InitialPos)
	if diags.HasErrors() {
		return source{}, errNoSource
	}
	body := file.Body.(*hclsyntax.Body)
	inName := nameBytes(body, len(content))
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos) // The parser has reported the same errors.

	var masked bytes.Buffer
	written := 0
	for _, token := range tokens {
		masked.Write(content[written:token.Range.Start.Byte])
		written = token.Range.End.Byte
		lineEnds := strings.Repeat("\n", bytes.Count(token.Bytes, []byte("\n")))
		switch {
		case token.Type == hclsyntax.TokenComment:
			masked.WriteString(lineEnds)
		case isLiteral(token) && !inName[token.Range.Start.Byte]:
			// An escape splits a string into several tokens.
			if !bytes.HasSuffix(masked.Bytes(), []byte(mask)) {
				masked.WriteString(mask)
			}
			masked.WriteString(lineEnds)
		default:
			masked.Write(token.Bytes)
		}
	}

	result := source{lines: strings.Split(masked.String(), "\n")}
	for _, top := range body.Blocks {
		result.blocks = append(result.blocks, newBlock(top.Type, top.Labels, top.Range().Start, top.Range().End))
	}
	return result, nil
}

func isLiteral(token hclsyntax.Token) bool {
	switch token.Type {
	case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenNumberLit:
		return true
	default:
		return slices.Contains([]string{"true", "false", "null"}, string(token.Bytes))
	}
}

// nameBytes marks the bytes of block labels and quoted keys, which are strings but not values.
func nameBytes(body *hclsyntax.Body, size int) []bool {
	marked := make([]bool, size)
	mark := func(name hcl.Range) {
		for i := name.Start.Byte; i < name.End.Byte; i++ {
			marked[i] = true
		}
	}
	module.Walk(body, func(node hclsyntax.Node, _ []hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.Block:
			for _, label := range node.LabelRanges {
				mark(label)
			}
		case *hclsyntax.ObjectConsKeyExpr:
			if key, quoted := node.Wrapped.(*hclsyntax.TemplateExpr); quoted && key.IsStringLiteral() {
				mark(key.Range())
			}
		}
	})
	return marked
}

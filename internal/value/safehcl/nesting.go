package safehcl

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A level is an open bracket, string or directive.
type level struct {
	closer hclsyntax.TokenType
	// linesSeparate is whether a line break ends an item, as it does in an object.
	linesSeparate bool
	// The parser recurses, or deepens the tree, for each operator of an item, so they count on top of its brackets.
	operators, deepestBracket int
	deepestItem               int
}

// endDirective stands for the closer of an if or a for directive, which is no single token.
const endDirective = hclsyntax.TokenNil

func (l *level) height() int { return max(l.deepestItem, l.operators+l.deepestBracket) }

func (l *level) endItem() { l.deepestItem, l.operators, l.deepestBracket = l.height(), 0, 0 }

type nesting []level

func (n *nesting) top() *level { return &(*n)[len(*n)-1] }

// close ignores a closer that does not match. That overstates the depth, and only of what will not parse.
func (n *nesting) close(closer hclsyntax.TokenType) {
	if closed := n.top(); len(*n) > 1 && closed.closer == closer {
		*n = (*n)[:len(*n)-1]
		n.top().deepestBracket = max(n.top().deepestBracket, closed.height()+1)
	}
}

func (n *nesting) step(tokens hclsyntax.Tokens, i int) {
	open := func(closer hclsyntax.TokenType) { *n = append(*n, level{closer: closer}) }
	switch token := tokens[i]; token.Type {
	case hclsyntax.TokenOParen:
		open(hclsyntax.TokenCParen)
	case hclsyntax.TokenOQuote:
		open(hclsyntax.TokenCQuote)
	case hclsyntax.TokenOHeredoc:
		open(hclsyntax.TokenCHeredoc)
	case hclsyntax.TokenTemplateInterp:
		open(hclsyntax.TokenTemplateSeqEnd)
	case hclsyntax.TokenOBrack:
		if n.top().deepestBracket > 0 {
			n.top().operators++ // It may continue a chain of indexes.
		}
		open(hclsyntax.TokenCBrack)
	case hclsyntax.TokenOBrace:
		open(hclsyntax.TokenCBrace)
		n.top().linesSeparate = keywordAfter(tokens, i) != "for"
	case hclsyntax.TokenTemplateControl:
		switch keywordAfter(tokens, i) {
		case "if", "for":
			open(endDirective)
		case "endif", "endfor":
			n.close(endDirective)
		}
		open(hclsyntax.TokenTemplateSeqEnd)
	case hclsyntax.TokenCParen, hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc,
		hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
		n.close(token.Type)
	case hclsyntax.TokenComma:
		n.top().endItem()
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if n.top().linesSeparate && endsLine(token) {
			n.top().endItem()
		}
	case hclsyntax.TokenDoubleColon, hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		n.top().operators++
	}
}

func keywordAfter(tokens hclsyntax.Tokens, i int) string {
	for _, token := range tokens[i+1:] {
		if token.Type == hclsyntax.TokenIdent {
			return string(token.Bytes)
		}
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			break
		}
	}
	return ""
}

func endsLine(token hclsyntax.Token) bool { return bytes.HasSuffix(token.Bytes, []byte("\n")) }

// checkTokens refuses what would overflow the parser's stack, and numbers past the limit.
// It calls outermost, if there is one, with the index of each token after which nothing is open.
func checkTokens(tokens hclsyntax.Tokens, maxDepth int, outermost func(int)) error {
	open := nesting{{}}
	for i, token := range tokens {
		if token.Type == hclsyntax.TokenNumberLit {
			if err := limits.CheckNumberText(string(token.Bytes)); err != nil {
				return &Error{Pos: token.Range.Start, Cause: fmt.Errorf("the number is %w", err)}
			}
		}
		open.step(tokens, i)
		if len(open)-1+open.top().height() > maxDepth {
			return &Error{Pos: token.Range.Start, Cause: fmt.Errorf("brackets, directives and operators are %w", limits.ErrDepth)}
		}
		if len(open) == 1 && outermost != nil {
			outermost(i)
		}
	}
	return nil
}

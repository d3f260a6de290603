package module

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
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

// Literal returns the argument's value as text, if that is a constant string, number or bool. It returns "" for any
// other value, and for a nil argument.
func (a *Argument) Literal() string {
	if a == nil {
		return ""
	}
	return LiteralText(a.Expr)
}

// LiteralText is Argument.Literal for any expression.
func LiteralText(expr hcl.Expression) string {
	text, _ := literalString(expr)
	return text
}

func literalString(expr hcl.Expression) (text string, literal bool) {
	// With a context, a string in JSON is a template too.
	value, diags := expr.Value(&hcl.EvalContext{})
	if diags.HasErrors() || !value.IsKnown() || limits.CheckResult(value) != nil {
		return "", false
	}
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() {
		return "", err == nil
	}
	return value.AsString(), true
}

// SafeText returns the expression as it is written, if it is one line of native syntax without a string or a number,
// either of which could be a secret. Otherwise, and for a nil argument, it returns "".
func (a *Argument) SafeText() string {
	if a == nil {
		return ""
	}
	f, expr := a.File, a.Expr
	native, isNative := expr.(hclsyntax.Expression)
	if !isNative || expr.Range().Start.Line != expr.Range().End.Line {
		return ""
	}
	text := f.text(expr)
	Walk(native, func(node hclsyntax.Node, _ []hclsyntax.Node) {
		if literal, is := node.(*hclsyntax.LiteralValueExpr); is && !literal.Val.IsNull() &&
			literal.Val.Type() != cty.Bool && !literal.Val.RawEquals(cty.StringVal("")) {
			text = ""
		}
	})
	return text
}

// Attribute returns an attribute of an argument that is written as an object, such as the source of an entry in
// required_providers, or nil.
func (a *Argument) Attribute(name string) hcl.Expression {
	pairs, _ := hcl.ExprMap(a.Expr)
	for _, pair := range slices.Backward(pairs) {
		if key, _ := literalString(pair.Key); key == name {
			return pair.Value
		}
	}
	return nil
}

package module

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Syntax returns an expression of either syntax as a native syntax tree, so that one walk serves both.
// The strings of JSON are read as templates.
func Syntax(expr hcl.Expression) hclsyntax.Expression { return toNative(expr, true) }

// LiteralSyntax is Syntax for the places where JSON's strings are plain text: a variable's default, and a variables
// file.
func LiteralSyntax(expr hcl.Expression) hclsyntax.Expression { return toNative(expr, false) }

func toNative(expr hcl.Expression, templates bool) hclsyntax.Expression {
	if native, isNative := expr.(hclsyntax.Expression); isNative {
		return native
	}
	at := expr.Range()
	if elements, diags := hcl.ExprList(expr); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at, OpenRange: expr.StartRange()}
		for _, element := range elements {
			tuple.Exprs = append(tuple.Exprs, toNative(element, templates))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: at, OpenRange: expr.StartRange()}
		for _, pair := range pairs {
			key := &hclsyntax.ObjectConsKeyExpr{Wrapped: toNative(pair.Key, templates)}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr: key, ValueExpr: toNative(pair.Value, templates),
			})
		}
		return object
	}

	value, _ := expr.Value(nil)
	if text := PlainString(expr); templates && strings.Contains(text, "{") {
		afterQuote := hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + 1}
		if template, diags := hclsyntax.ParseTemplate([]byte(text), at.Filename, afterQuote); !diags.HasErrors() {
			return template
		}
		value = cty.DynamicVal
	}
	return &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
}

// PlainString returns the text of a string literal in either syntax, and "" for anything else. A string of JSON is taken
// as it stands, and not as a template.
func PlainString(expr hcl.Expression) string {
	if value, diags := expr.Value(nil); !diags.HasErrors() && value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

// IsNull reports whether an expression is the keyword null.
func IsNull(expr hclsyntax.Expression) bool {
	literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr)
	return isLiteral && literal.Val.IsNull()
}

// FunctionName is the name in a call, which is the same for core::length as for length.
func FunctionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// Walk visits every node with the nodes that contain it, outermost first. visit must not keep that slice.
func Walk(root hclsyntax.Node, visit func(node hclsyntax.Node, around []hclsyntax.Node)) {
	_ = hclsyntax.Walk(root, &walker{visit: visit})
}

type walker struct {
	visit func(hclsyntax.Node, []hclsyntax.Node)
	stack []hclsyntax.Node
}

func (w *walker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	w.visit(node, w.stack)
	w.stack = append(w.stack, node)
	return nil
}

func (w *walker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.stack = w.stack[:len(w.stack)-1]
	return nil
}

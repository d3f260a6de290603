package eval

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// No key can find anything in a value that is empty or null, so the key is not to blame when that fails. Take
// ip[count.index], where ip has count = var.public ? var.n : 0. The index comes from var.n, and the line to edit is
// that of var.public.

// failToFind is fail for an operation that takes a part of a whole.
func (r *run) failToFind(whole *Value, at hcl.Range, text string, operands ...*Value) *Value {
	value := r.fail(Invalid, at, text, operands...)
	if whole.IsNull() || whole.hasParts() && whole.plain().LengthInt() == 0 {
		r.failures[len(r.failures)-1].vacant = whole
	}
	return value
}

// Culprit is the part of the Subject that the user has to change. Ask it for its Sources.
func (f *Failure) Culprit() *Value {
	if f.vacant == nil {
		return f.Subject
	}
	emptied := cmp.Or(f.vacant.literalChoices(map[*Value]bool{}), f.vacant.shape())
	return &Value{Value: cty.True, inputs: []*Value{emptied}, guards: f.Subject.guards}
}

// literalChoices returns a value whose contents are the conditions that chose a literal as the shape of this one, with
// the steps from there. It is nil if there are none.
func (v *Value) literalChoices(seen map[*Value]bool) *Value {
	// Every instance of a block can fail on one value, whose history can be long.
	const mostSearched = 200
	if v = v.shape(); seen[v] || v.constant || len(seen) > mostSearched {
		return nil
	}
	seen[v] = true
	origins := v.origins()
	if len(origins) == 1 && origins[0].written != nil && origins[0].step == nil && len(v.guards) > 0 {
		return &Value{Value: cty.True, inputs: v.guards, step: v.step}
	}
	var found []*Value
	for _, origin := range origins {
		if conditions := origin.literalChoices(seen); conditions != nil {
			found = append(found, conditions)
		}
	}
	if found == nil {
		return nil
	}
	return &Value{Value: cty.True, inputs: found, step: v.step}
}

// Code returns the reference or the index that fails, as in aws_eip.this[count.index].id, or "" for any other failure.
// It has only names, as a literal can be a secret.
func (f *Failure) Code() string {
	switch f.expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		return namesIn(f.expr)
	}
	return ""
}

func namesIn(expr hclsyntax.Expression) (text string) {
	var steps hcl.Traversal
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		text, steps = expr.Traversal.RootName(), expr.Traversal[1:]
	case *hclsyntax.RelativeTraversalExpr:
		text, steps = namesIn(expr.Source), expr.Traversal
	case *hclsyntax.IndexExpr:
		return namesIn(expr.Collection) + "[" + namesIn(expr.Key) + "]"
	case *hclsyntax.FunctionCallExpr:
		return expr.Name + "(...)"
	default:
		return "..."
	}
	for _, step := range steps {
		if attribute, isAttribute := step.(hcl.TraverseAttr); isAttribute {
			text += "." + attribute.Name
		} else {
			text += "[...]"
		}
	}
	return text
}

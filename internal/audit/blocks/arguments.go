package blocks

import (
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// argument checks those of the language's arguments that must be written in a certain way.
func (w writtenIn) argument(blockType string, argument *hcl.Attribute) {
	name, expr, at := argument.Name, argument.Expr, argument.NameRange
	switch {
	case blockType == "provider" && (name == "count" || name == "depends_on" || name == "source"):
		w.refuseForNow(at, "A provider block cannot have %s\nThe name is reserved. Remove the argument.", name)
	case name == "condition" && blockType != "action_trigger" && len(expr.Variables()) == 0:
		w.refuse(at, "The condition refers to nothing\nIt must read a variable, a resource or another object, or it checks nothing.")
	case name == "depends_on":
		if entries := w.list(argument, "whole resources and modules, such as aws_vpc.this", isDependency); len(entries) > 0 && w.file.Override {
			w.refuse(at, "An override file cannot set depends_on\nSet it in the block itself.")
		}
	case name == "ignore_changes" && hcl.ExprAsKeyword(expr) != "all":
		w.list(argument, "attributes, such as tags. For all of them, write all without brackets", isTraversal)
	case name == "replace_triggered_by":
		w.list(argument, "managed resources of this module, or their attributes. A key can be count.index or each.key", isTrigger)
	case name == "provider" && !isProvider(expr):
		w.refuse(at, "Invalid provider\nName one, as in aws or aws.west.")
	case name == "providers":
		pairs, problems := hcl.ExprMap(expr)
		if problems.HasErrors() || slices.ContainsFunc(pairs, func(pair hcl.KeyValuePair) bool { return !isProvider(pair.Value) }) {
			w.refuse(at, "Invalid providers\nWrite them out, as in { aws = aws.west }.")
		}
	case name == "required_version":
		w.constraint(at, expr)
	case name == "when":
		w.keyword(argument, "create", "destroy")
	case name == "on_failure" && blockType == "provisioner":
		w.keyword(argument, "continue", "fail")
	case blockType == "import" && name == "to":
		if to, rest := module.AddressIn(expr, anyKey); to == nil || len(rest) > 0 || to.Last().Kind != addrs.Managed {
			w.refuse(at, "Invalid target of an import\nIt must be the address of a managed resource.")
		}
	case blockType == "moved" && addressOf(expr) == nil:
		w.refuse(at, "Invalid address in a moved block\nIt must be that of a resource or a module, with literal keys and no quotes.")
	case blockType == "removed":
		from := addressOf(expr)
		if from == nil || from.Last().Kind == addrs.Data {
			w.refuse(at, "Invalid address in a removed block\nIt must be that of a managed resource or a module, with no quotes.")
		} else if from.String() != from.Block() {
			w.refuseForNow(at, "A removed block cannot name an instance\nRemove the keys, to remove all instances.")
		}
	}
}

// list checks an argument that must be written out entry by entry, and returns those.
func (w writtenIn) list(argument *hcl.Attribute, of string, isValid func(hcl.Expression) bool) []hcl.Expression {
	entries, problems := hcl.ExprList(argument.Expr)
	if problems.HasErrors() || slices.ContainsFunc(entries, func(entry hcl.Expression) bool { return !isValid(entry) }) {
		w.refuse(argument.NameRange, "Invalid %s\nIt must be a list that is written out, of %s.", argument.Name, of)
	}
	return entries
}

func (w writtenIn) keyword(argument *hcl.Attribute, allowed ...string) {
	word := hcl.ExprAsKeyword(module.Unquoted(argument.Expr))
	if !slices.Contains(allowed, word) {
		w.refuser(word == "" || diag.IsSlip(word, allowed))(argument.NameRange, "Invalid %s\nIt must be %s.", argument.Name, diag.Choices(allowed))
	}
}

// constraint checks a constraint on a version, if that is a literal.
func (c *checker) constraint(at hcl.Range, expr hcl.Expression) {
	text := module.LiteralText(expr)
	if _, err := version.NewConstraint(text); err != nil && text != "" {
		c.refuse(at, "Invalid version constraint\nWrite one such as \">= 1.2, < 2.0\".")
	}
}

func anyKey(hclsyntax.Expression) cty.Value { return cty.Zero }

// addressOf returns the address of a resource or a module that has only literal keys, or nil.
func addressOf(expr hcl.Expression) addrs.Address {
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	if address, rest := addrs.CutTraversal(traversal); len(rest) == 0 {
		return address
	}
	return nil
}

func isTraversal(expr hcl.Expression) bool {
	_, problems := hcl.AbsTraversalForExpr(module.Unquoted(expr))
	return !problems.HasErrors()
}

func isDependency(expr hcl.Expression) bool {
	traversal, _ := hcl.AbsTraversalForExpr(module.Unquoted(expr))
	address, rest := addrs.CutTraversal(traversal)
	// What follows the name of a module is one of its outputs, which counts as whole.
	return traversal != nil && (len(rest) == 0 || address == nil || address[0].IsCall())
}

func isTrigger(expr hcl.Expression) bool {
	hasValidKeys := true
	address, _ := module.AddressIn(expr, func(key hclsyntax.Expression) cty.Value {
		for _, traversal := range key.Variables() {
			name := module.BuiltInName(traversal)
			hasValidKeys = hasValidKeys && (name == "count.index" || name == "each.key")
		}
		return cty.Zero
	})
	// The engines also pass over some other forms, such as a splat, as long as they name one resource.
	return hasValidKeys && (address == nil && len(expr.Variables()) > 0 ||
		address != nil && (address[0].Kind == addrs.Managed || address[0].Kind == addrs.Data))
}

// isProvider takes a name with an optional alias and key. Unlike an address, it can begin with any word, such as data.
func isProvider(expr hcl.Expression) bool {
	name := module.Syntax(module.Unquoted(expr))
	if keyed, isKeyed := name.(*hclsyntax.IndexExpr); isKeyed {
		name = keyed.Collection
	}
	steps, _ := hcl.AbsTraversalForExpr(name)
	address, rest := module.AddressIn(expr, anyKey)
	return len(steps) == 1 || len(steps) == 2 || len(rest) == 0 && address != nil
}

package patch

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// confirm reads the edited files, and refuses each edit that they do not say. An edit is made to text, and one that
// landed in a comment would otherwise count as applied. The graph confirms the orders.
func (p *planner) confirm(tree, patched *module.Tree) {
	// The edits add and remove no module, so the two trees have them in one order.
	for i, mod := range tree.Modules {
		edited := newFolder(tree.WorkDir, patched.Modules[i])
		edited.modules = patched.Modules[i : i+1]
		for _, symbol := range slices.SortedFunc(maps.Keys(mod.Config.Resources), func(a, b addrs.Symbol) int {
			return strings.Compare(a.String(), b.String())
		}) {
			target := graph.Resource{Module: mod, Symbol: symbol}
			if wanted := p.changes[target]; wanted != nil {
				for _, name := range wanted.missingFrom(edited, symbol) {
					p.report(wanted.by.unconfirmed(name, target.Address(), target.Config().Range))
				}
			}
		}
		if !mod.InPackage() || !p.hasCallPatch(mod) {
			continue
		}
		for _, existing := range edited.constraints() {
			wanted := p.replacementOf(mod, existing.provider)
			if wanted.by != nil && module.PlainString(existing.expr) != wanted.value {
				_, subject := describeConstraint(existing.provider)
				p.report(wanted.by.unconfirmed(subject, mod.Address, existing.expr.Range()))
			}
		}
	}
}

func (p *Patch) unconfirmed(name, address string, at hcl.Range) diag.Diagnostic {
	return p.locate(diag.Errorf(CodeConflict, "Guard cannot change %s of %s\n"+
		"The block at %s is written in a way that defeats guard's edit. Please report this. "+
		"Meanwhile, the argument diff can make the change.", name, address, diag.Place(at)), "")
}

// missingFrom returns the names of what a resource in an edited folder does not have as it was asked for.
func (c *change) missingFrom(edited *folder, symbol addrs.Symbol) []string {
	mod := edited.modules[0]
	config := mod.Config.Resources[symbol]
	var missing []string
	want := func(name string, holds bool) {
		if !holds {
			missing = append(missing, name)
		}
	}
	// counting returns the block that has what the engines take for a dotted name, and the name's parts.
	// Package module cannot follow such a name in JSON, where only the patch says that an object is a block.
	counting := func(name string) (block, []string) {
		path := strings.Split(name, ".")
		return edited.block(edited.definitionOf(config, path[0])), path
	}

	for name := range c.removed {
		resource, path := counting(name)
		want(name, c.writes(name) != nil || !resource.hasAt(path))
	}
	for name, wanted := range c.set {
		if argument := config.Arguments[name]; argument != nil {
			want(name, hasValue(argument.Expr, wanted.value))
			continue
		}
		resource, path := counting(name)
		bodies := resource.bodiesAt(path[:len(path)-1])
		want(name, len(bodies) > 0 && !slices.ContainsFunc(bodies, func(body block) bool {
			argument := body.attribute(path[len(path)-1])
			return argument == nil || !hasValue(argument.Expr, wanted.value)
		}))
	}
	want("depends_on", !slices.ContainsFunc(dependsOnEntries(config), func(entry hcl.Expression) bool {
		return c.removes(mod, entry)
	}))

	for name, wanted := range c.lifecycle {
		argument := config.Argument("lifecycle", name)
		isOff := argument == nil && wanted.value == "false"
		want(name, isOff || argument != nil && hasValue(argument.Expr, wanted.value))
	}
	if ignored := config.Argument("lifecycle", "ignore_changes"); ignored == nil {
		want("ignore_changes", len(c.ignored) == 0)
	} else if hcl.ExprAsKeyword(module.Unquoted(ignored.Expr)) != "all" {
		want("ignore_changes", len(withoutListed(slices.Collect(maps.Keys(c.ignored)), ignored.Expr)) == 0)
	}
	slices.Sort(missing)
	return missing
}

// hasValue reports whether an expression has the value of a literal.
func hasValue(written hcl.Expression, literal string) bool {
	expr, _ := hclsyntax.ParseExpression([]byte(literal), "", hcl.InitialPos)
	wanted, _ := expr.Value(nil)
	// With a context, a string in JSON is a template too.
	value, diags := written.Value(&hcl.EvalContext{})
	return !diags.HasErrors() && value.RawEquals(wanted)
}

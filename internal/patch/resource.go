package patch

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// editResource edits a resource block in place. An override file cannot set depends_on, and would turn off the
// engine's check for unsupported arguments. dependencies has the new entries of depends_on, for all calls of the
// folder.
func (p *planner) editResource(target graph.Resource, dependencies []string) {
	wanted, in, config := p.changes[target], p.folderOf(target.Module), target.Config()
	base := in.block(config.Definitions[0])

	settings := wanted.settingsIn("")
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if wanted.removed[name] != nil {
			continue // editNested adds it, after the removal.
		}
		if refusal := notAnArgument(target, name); refusal != nil {
			p.report(settings[name].by.locate(diag.FromError(refusal), "set"))
		} else if existing := config.Arguments[name]; existing != nil {
			// The argument can be in the block named _.
			file := in.editor(existing.File)
			file.replace(hcl.RangeBetween(existing.Expr.Range(), existing.Range), file.expression(settings[name].value))
		} else {
			base.setArgument(name, settings[name].value)
		}
	}
	p.editNested(target)

	removed := func(entry hcl.Expression) bool { return wanted.removes(target.Module, entry) }
	if existing := base.attribute("depends_on"); existing != nil {
		base.editList(existing.Expr, withoutListed(dependencies, existing.Expr), removed)
	} else if len(dependencies) > 0 {
		base.add(base.argument("depends_on", "["+base.references(dependencies)+"]"))
	}
	var lifecycles []block
	for _, definition := range config.Definitions {
		lifecycles = append(lifecycles, in.block(definition).nested("lifecycle")...)
	}
	editLifecycle(base, lifecycles, wanted)
}

// timeoutsAreBlocks has the providers in which no resource or data source has an argument named timeouts.
var timeoutsAreBlocks = []string{"hashicorp/aws", "hashicorp/azurerm", "hashicorp/google", "hashicorp/terraform"}

// notAnArgument returns an error if a name in set is certainly that of a nested block.
func notAnArgument(target graph.Resource, name string) error {
	config := target.Module.Config
	isTimeouts := name == "timeouts" && slices.ContainsFunc(timeoutsAreBlocks, func(source string) bool {
		return namesProvider(source, config, target.Config().Provider.Local)
	})
	if !isTimeouts && len(target.Config().Blocks(name)) == 0 {
		return nil
	}
	return diag.Errorf(CodeConflict, "%s is a nested block of %s\n"+
		"set changes only arguments, which are written with an equals sign. Write blocks = { %[1]s = { ... } }.",
		name, target.Address())
}

func dependsOnEntries(config *module.Resource) []hcl.Expression {
	if config == nil || config.Arguments["depends_on"] == nil {
		return nil
	}
	entries, _ := hcl.ExprList(config.Arguments["depends_on"].Expr)
	return entries
}

// removes reports whether an entry of a depends_on in mod names something that remove_depends_on matches.
func (c *change) removes(mod *module.Module, entry hcl.Expression) bool {
	return c.notAfter[dependencyAddress(mod, entry)] != nil
}

// dependencyAddress returns the address of what an entry of a depends_on in mod names, or "".
func dependencyAddress(mod *module.Module, entry hcl.Expression) string {
	if traversals := module.Unquoted(entry).Variables(); len(traversals) > 0 {
		if reference, refers := module.ParseReference(traversals[0]); refers {
			return mod.AddressOf(reference.Symbol)
		}
	}
	return ""
}

// withoutListed returns the references that a list does not have yet.
func withoutListed(references []string, list hcl.Expression) []string {
	listed := map[string]bool{}
	entries, _ := hcl.ExprList(list)
	for _, entry := range entries {
		if traversal, diags := hcl.AbsTraversalForExpr(module.Unquoted(entry)); !diags.HasErrors() {
			listed[string(hclwrite.TokensForTraversal(traversal).Bytes())] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(references), func(reference string) bool { return listed[reference] })
}

// editLifecycle takes the resource's own lifecycle block, and then those of override files. It changes each setting
// wherever the module has it, since an override file's takes the place of the block's own.
func editLifecycle(resource block, lifecycles []block, wanted *change) {
	// A new setting can go into any of the blocks, as no other has it.
	home := resource
	if len(lifecycles) > 0 {
		home = lifecycles[0]
	}
	var added []string

	for _, name := range slices.Sorted(maps.Keys(wanted.lifecycle)) {
		value, isSet := wanted.lifecycle[name].value, false
		for _, lifecycle := range lifecycles {
			switch existing := lifecycle.attribute(name); {
			case existing == nil:
				continue
			case value == "false" && lifecycle.native != nil:
				lifecycle.remove(existing.Range)
			default:
				lifecycle.replace(existing.Expr.Range(), value)
			}
			isSet = true
		}
		if !isSet && value == "true" {
			added = append(added, home.argument(name, value))
		}
	}

	ignored := slices.Sorted(maps.Keys(wanted.ignored))
	if len(ignored) > 0 && !extendIgnoreChanges(lifecycles, ignored) {
		value := "[" + home.references(ignored) + "]"
		if wanted.ignored[ignoreAll] {
			value = home.keyword("all")
		}
		added = append(added, home.argument("ignore_changes", value))
	}

	if len(lifecycles) == 0 && len(added) > 0 {
		added = []string{home.nestedBlock("lifecycle", added)}
	}
	for _, item := range added {
		home.add(item)
	}
}

// extendIgnoreChanges reports whether the module has an ignore_changes to add to.
func extendIgnoreChanges(lifecycles []block, ignored []string) (extended bool) {
	for _, lifecycle := range lifecycles {
		existing := lifecycle.attribute("ignore_changes")
		if existing == nil {
			continue
		}
		extended = true
		switch entries, notAList := hcl.ExprList(existing.Expr); {
		case notAList.HasErrors():
			// It is the keyword all already.
		case slices.Contains(ignored, ignoreAll):
			lifecycle.replace(existing.Expr.Range(), lifecycle.keyword("all"))
		case len(entries) == 0 && lifecycle.file.Override && len(lifecycles) > 1 &&
			lifecycles[0].attribute("ignore_changes") != nil:
			// The engines ignore an empty list in an override file, and filling it would drop the block's own.
		default:
			lifecycle.editList(existing.Expr, withoutListed(ignored, existing.Expr), func(hcl.Expression) bool {
				return false
			})
		}
	}
	return extended
}

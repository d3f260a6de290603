package patch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

const callsAreLocked = "A diff must leave the module blocks, their sources and their versions as they are, " +
	"or it would get past the module lock."

// load reads the modules with the files that a diff has touched. It refuses a diff that leaves them unreadable, or that
// changes which modules are installed or how they are patched.
func (d *differ) load(patch *Patch, touched map[string][]byte) error {
	changed, err := d.changed.WithFiles(touched)
	if err != nil {
		cause := diag.FromError(err)
		if cause.Code == module.CodeNotInstalled {
			return diag.Errorf(CodeDiffRefused, "The diff of %s adds %s\n%s", patch.Block, cause.Address,
				callsAreLocked)
		}
		return diag.Errorf(CodeDiffRefused, "The diff of %s leaves a module that cannot be read\n%s.",
			patch.Block, whyUnreadable(cause))
	}
	// Since no call was added, the modules are in the same order until one is missing.
	for i, before := range d.tree.Modules[1:] {
		if i+1 >= len(changed.Modules) || changed.Modules[i+1].Key != before.Key {
			return diag.Errorf(CodeDiffRefused, "The diff of %s removes %s\n%s "+
				"To turn the call off, give it count = 0.",
				patch.Block, before.Address, callsAreLocked)
		}
		for _, name := range []string{"source", "version"} {
			if !sameSetting(name, d.tree, changed, before, changed.Modules[i+1]) {
				return diag.Errorf(CodeDiffRefused, "The diff of %s can change the %s of %s\n%s "+
					"That includes the local values, variables and files which they are made from.",
					patch.Block, name, before.Address, callsAreLocked)
			}
		}
	}
	if !slices.Equal(declarationsIn(d.tree), declarationsIn(changed)) {
		return diag.Errorf(CodeDiffRefused, "The diff of %s changes a guard_patch block\n"+
			"Guard reads those before it applies any diff. Declare the patch in your own module.", patch.Block)
	}
	d.changed = changed
	return nil
}

// whyUnreadable leaves out the advice to run validate, as the file is not on disk. It has no last period.
func whyUnreadable(cause diag.Diagnostic) string {
	reason := cmp.Or(cause.Cause, cause.Detail)
	return cause.Summary + ", as the diff leaves it: " + strings.TrimSuffix(reason, ".")
}

// declarationsIn describes the guard_patch blocks in a tree's packages, for comparison.
func declarationsIn(tree *module.Tree) []string {
	var described []string
	for _, block := range eval.DataBlocks(tree, forAnyVariables(tree), blockType) {
		if block.Module.InPackage() {
			described = append(described, block.Address+string(encode(argumentsOf(tree.WorkDir, block))))
		}
	}
	return described
}

// sameSetting reports whether the source or the version of a call is certainly the same in two trees. A plan must be
// able to tell too, so that holds for any values of the root module's variables.
func sameSetting(name string, oldTree, newTree *module.Tree, before, after *module.Module) bool {
	was, is := originOf(before, name), originOf(after, name)
	if was.readsPackage || is.readsPackage {
		return false
	}
	if maps.Equal(was.texts, is.texts) {
		return true
	}
	evaluate := func(tree *module.Tree, call *module.Module) cty.Value {
		scope := forAnyVariables(tree).Of(call.Parent)
		value, _ := scope.Argument(call.Call.Arguments[name]).UnmarkDeep()
		return value
	}
	oldValue := evaluate(oldTree, before)
	return oldValue.IsWhollyKnown() && oldValue.RawEquals(evaluate(newTree, after))
}

// An origin is all the code that a value is made from.
type origin struct {
	// texts has each expression as it is written, by what it is the value of.
	texts map[string]string
	// readsPackage is whether downloaded code on the way reads a file. A diff could change any of those.
	readsPackage bool
}

func originOf(call *module.Module, argument string) *origin {
	found := &origin{texts: map[string]string{}}
	found.add(call.Parent, argument, call.Call.Arguments[argument])
	return found
}

// add follows an argument of a module, which can be nil, through local values and variables.
func (o *origin) add(mod *module.Module, name string, argument *module.Argument) {
	key := mod.Address + " " + name
	if _, seen := o.texts[key]; seen || argument == nil {
		return
	}
	o.texts[key] = string(argument.Range.SliceBytes(argument.File.Source))
	calls := functionCalls(module.Syntax(argument.Expr))
	if mod.InPackage() && slices.ContainsFunc(calls, func(call *hclsyntax.FunctionCallExpr) bool {
		return strings.Contains(call.Name, "file")
	}) {
		o.readsPackage = true
	}
	for _, reference := range argument.References {
		address := reference.String()
		if local := mod.Config.Locals[reference.Name]; reference.Kind == addrs.LocalValue && local != nil {
			o.add(mod, address, local.Arguments["value"])
		}
		variable := mod.Config.Variables[reference.Name]
		if reference.Kind != addrs.InputValue || variable == nil {
			continue
		}
		for _, setting := range []string{"default", "nullable", "type"} {
			o.add(mod, address+"."+setting, variable.Arguments[setting])
		}
		if mod.Call != nil && mod.Call.Inputs[reference.Name] != nil {
			o.add(mod.Parent, mod.AddressOf(reference.Symbol), mod.Call.Inputs[reference.Name])
		}
	}
}

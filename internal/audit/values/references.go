package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// checkReferences warns of the references to nothing that the walk over the instances has not come to, or that try
// has hidden. It runs after that walk.
func (a *auditor) checkReferences() {
	type place struct {
		module *module.Module
		file   string
		start  hcl.Pos
	}
	reported := map[place]bool{}
	for _, found := range a.findings {
		reported[place{found.site.Module, found.site.Range.Filename, found.site.Range.Start}] = true
	}
	references := map[*module.Config][]module.Reference{}
	for _, mod := range a.tree.Modules {
		if _, listed := references[mod.Config]; !listed {
			references[mod.Config] = slices.DeleteFunc(slices.Clone(mod.Config.References()),
				func(reference module.Reference) bool { return failureOf(mod, reference) == nil })
		}
		for _, reference := range references[mod.Config] {
			failure := failureOf(mod, reference)
			if failure == nil || reported[place{mod, reference.Range.Filename, reference.Range.Start}] {
				continue
			}
			step := diag.Step{Address: mod.AddressOf(reference.Symbol), Range: reference.Range}
			found := finding{
				site: explain.Site{Step: step, Tree: a.tree, Module: mod},
				Diagnostic: diag.Diagnostic{
					Code: CodeUnknownReference, Summary: failure.Summary, Detail: failure.Detail,
				},
				doubt: "try may hide the error, or a plan may not evaluate the reference",
			}
			if mod.InPackage() {
				// Nothing fails, and the user cannot correct it.
				found.Severity = diag.Note
			}
			found.blame = found.site.Itself()
			a.findings.add(found)
		}
	}
}

// failureOf returns the failure of a reference to a symbol or an output that is not declared, or nil.
func failureOf(mod *module.Module, reference module.Reference) *eval.Failure {
	// The target of an import is an address, and its block can be generated.
	if reference.Argument == "to" {
		return nil
	}
	if !mod.Config.Declares(reference.Symbol) {
		return eval.UndeclaredSymbol(mod, reference)
	}
	called := mod.Child(reference.Name)
	// Without a key, what follows the name of a repeated call is no output.
	if reference.Kind != addrs.ModuleCall || reference.Output == "" || called == nil ||
		reference.Keyed != (called.Call.Repetition != module.Single) || called.Config.Outputs[reference.Output] != nil {
		return nil
	}
	return eval.MissingOutput(called, reference.Output, reference.Range)
}

// selfReference reports an argument that refers to the resource that it belongs to. Unlike a longer cycle, the engines
// find this only when they plan an instance.
func (v visit) selfReference(symbol addrs.Symbol, instance *eval.Instance, argument *module.Argument) {
	for _, reference := range argument.References {
		if reference.Symbol != symbol {
			continue
		}
		site := v.site(argument.Name+" of "+symbol.String(), reference.Range)
		doubt := v.doubtAbout(instance.Existence())
		if doubt == "" && (v.validating || !canName(reference, instance.Key)) {
			doubt = "a plan refuses it only once the resource has such an instance"
		}
		v.add(finding{
			site: site, blame: site.Itself(), doubt: doubt,
			Diagnostic: diag.Errorf(CodeCycle, "%s refers to itself\n"+
				"Its arguments are needed before it exists. Move this setting to a resource of its own, "+
				"or put the value in a local value that both places read.", symbol),
		})
	}
}

// canName reports whether a reference to a resource has no literal key, or that of one instance.
func canName(reference module.Reference, key addrs.Key) bool {
	if !reference.Keyed {
		return true
	}
	text, err := safehcl.Convert(reference.Key, cty.String)
	return err == nil && text.RawEquals(cty.StringVal(key.Text))
}

func checkCycles(tree *module.Tree, waits *graph.Graph) diag.Diagnostics {
	var found diag.Diagnostics
	for _, cycle := range waits.Cycles() {
		found = append(found, describeCycle(tree, cycle))
	}
	return found
}

// describeCycle begins with a module's depends_on, if one is on the cycle, and else with a line of the user's.
func describeCycle(tree *module.Tree, cycle []graph.Wait) diag.Diagnostic {
	isUsers := func(wait graph.Wait) bool { return !wait.Module.InPackage() }
	first := slices.IndexFunc(cycle, func(wait graph.Wait) bool {
		return wait.HoldsModule && wait.Argument == "depends_on" && isUsers(wait)
	})
	found := diag.Errorf(CodeCycle, "This reference is part of a cycle\n"+
		"Each step waits for the next, and the last for the first. Remove one of them.")
	if first >= 0 {
		found = diag.Errorf(CodeCycle, "This depends_on makes a cycle\n"+
			"It makes everything in %s wait, even its outputs. "+
			"Remove it: where one module reads another's outputs, the references order what needs it.",
			cycle[first].Address)
	} else {
		first = max(slices.IndexFunc(cycle, isUsers), 0)
	}
	if cycle[0].InOwnCondition {
		found.Detail = "A condition cannot name its own resource. In a postcondition, write self."
	}
	for _, wait := range slices.Concat(cycle[first:], cycle[:first]) {
		found.Trace = append(found.Trace, diag.Step{Address: wait.Address, Range: wait.Range})
	}
	if whole := slices.IndexFunc(cycle, func(wait graph.Wait) bool { return wait.ReadsWholeModule }); whole >= 0 {
		found.Detail += fmt.Sprintf(" The reference on %s waits for all of %s. "+
			"To wait for less, name one output, with a literal key if any.",
			diag.Place(cycle[whole].Range), cycle[whole].Symbol)
	}
	steps := make([]string, len(cycle))
	for i, wait := range cycle {
		steps[i] = wait.Address
	}
	slices.Sort(steps)
	found.Identity.Rule = strings.Join(steps, " ")
	site := explain.Site{Step: found.Trace[0], Tree: tree, Module: cycle[first].Module}
	return found.At(site.Itself().Range).About(site.Module.Address)
}

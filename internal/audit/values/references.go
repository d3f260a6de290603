package values

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// References warns of the references to nothing that the walk over the instances has not come to, or that try has hidden.
// Failures reports the others, as errors.
var References = &rule.Rule{
	Name:  "references",
	Doc:   "An expression that a plan may never evaluate names something that is not declared.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan,
	Check: checkReferences,
}

func checkReferences(pass *rule.Pass) {
	type place struct {
		module *module.Module
		file   string
		start  hcl.Pos
	}
	reported := map[place]bool{}
	for _, found := range walked.Of(pass) {
		reported[place{found.site.Module, found.site.Range.Filename, found.site.Range.Start}] = true
	}
	references := map[*module.Config][]module.Reference{}
	for _, mod := range pass.Tree.Modules {
		if _, listed := references[mod.Config]; !listed {
			references[mod.Config] = mod.Config.References(func(r module.Reference) bool { return failureOf(mod, r) != nil })
		}
		for _, reference := range references[mod.Config] {
			failure := failureOf(mod, reference)
			if failure == nil || reported[place{mod, reference.Range.Filename, reference.Range.Start}] {
				continue
			}
			found := finding{
				site: pass.Site(mod, mod.AddressOf(reference.Symbol), reference.Range),
				Diagnostic: diag.Diagnostic{
					Code: CodeUnknownReference, Summary: failure.Summary, Detail: failure.Detail,
				},
				doubt: rule.Warning("try may hide the error, or a plan may not evaluate the reference"),
			}
			if mod.InPackage() {
				// Nothing fails, and the user cannot correct it.
				found.doubt = rule.Doubt{AtMost: diag.Note}
			}
			found.blame = found.site.Itself()
			found.reportTo(pass)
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
		site := v.site(subject{argument.Name, symbol.String()}, reference.Range)
		doubt := v.doubtAbout(instance.Existence())
		if v.validating || !canName(reference, instance.Key) {
			doubt = cmp.Or(doubt, rule.Warning("a plan refuses it only once the resource has such an instance"))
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

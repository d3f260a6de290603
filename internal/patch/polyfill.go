package patch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/polyfill"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// computedTemplate stands for the calls of templatestring whose template is not a reference, which Terraform refuses.
const computedTemplate = "templatestring(expression)"

// lackedBy returns the functions of OpenTofu that an engine does not have, sorted.
func lackedBy(cli module.CLI) []string {
	var lacked []string
	for _, name := range slices.Sorted(maps.Keys(polyfill.Specs())) {
		switch {
		case name == "convert":
			// It is Terraform's own, and guard's takes its type in another form.
		case cli.Engine == module.OpenTofu:
			if strings.HasPrefix(name, "assume") && !cli.AtLeast("1.13") {
				lacked = append(lacked, name)
			}
		case name == "templatestring" && cli.AtLeast("1.9"):
			lacked = append(lacked, computedTemplate)
		default:
			lacked = append(lacked, name)
		}
	}
	return lacked
}

// functionCalls returns the calls in some syntax, in the order of the source.
func functionCalls(root hclsyntax.Node) []*hclsyntax.FunctionCallExpr {
	var calls []*hclsyntax.FunctionCallExpr
	module.Walk(root, func(node hclsyntax.Node, _ []hclsyntax.Node) {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			calls = append(calls, call)
		}
	})
	slices.SortFunc(calls, func(a, b *hclsyntax.FunctionCallExpr) int {
		return a.NameRange.Start.Byte - b.NameRange.Start.Byte
	})
	return calls
}

func (p *planner) engineLacks(call *hclsyntax.FunctionCallExpr) bool {
	return slices.Contains(p.polyfills, module.FunctionName(call)) ||
		slices.Contains(p.polyfills, computedTemplate) && polyfill.ComputesTemplate(call)
}

// polyfillOf returns the last patch that sets polyfill for a module, or nil.
func (p *planner) polyfillOf(mod *module.Module) *Patch {
	for _, patch := range slices.Backward(p.callPatches[mod]) {
		if patch.Polyfill {
			return patch
		}
	}
	return nil
}

// rewriteCalls turns the calls of functions that the engine lacks into calls of guard's, in one folder.
func (p *planner) rewriteCalls(in *folder) {
	first := slices.IndexFunc(in.modules, func(mod *module.Module) bool { return p.polyfillOf(mod) != nil })
	if first < 0 {
		return
	}
	mod, patch := in.modules[first], p.polyfillOf(in.modules[first])
	// In its own block's module guard is required already, under the source that works for this user.
	source := patch.declared.Module.Config.ProviderSource(patch.declared.Block.Provider.Local)
	provider, required := providerName(mod.Config, source)

	var rewritten []hcl.Range
	for _, file := range mod.Config.Files {
		for _, part := range in.editor(file).fragments() {
			for _, call := range functionCalls(part.node) {
				if module.FunctionName(call) == "templatefile" && len(call.Args) > 0 {
					p.checkTemplateFile(patch, mod, call.Args[0], part.place(call.NameRange))
				}
				if p.engineLacks(call) {
					rewritten = append(rewritten, part.place(call.NameRange))
					if mod.InPackage() {
						part.replace(call.NameRange, "provider::"+provider+"::"+module.FunctionName(call))
					}
				}
			}
		}
	}
	if tofuFiles, _ := fs.Glob(os.DirFS(mod.Path), "*.tofu*"); len(mod.Config.Files) == 0 && len(tofuFiles) > 0 {
		p.report(patch.locate(diag.Warningf(CodeNotRewritten, "%s has only files for OpenTofu\n"+
			"Terraform does not read %s, so the module is empty there. "+
			"A polyfill cannot change that.", mod.Address, tofuFiles[0]), "polyfill"))
	}
	if len(rewritten) == 0 {
		return
	}

	unmatched := slices.IndexFunc(in.modules, func(other *module.Module) bool { return p.polyfillOf(other) == nil })
	switch {
	case !mod.InPackage():
		p.report(diag.Errorf(CodeOwnCode, "%s is in your own code\nGuard patches only modules that init downloads. "+
			"Put provider::guard:: in front of the function at %s, and add guard to that module's required_providers.",
			mod.Address, diag.Place(rewritten[0])).At(rewritten[0]).About(mod.Address))
	case unmatched >= 0:
		p.report(patch.sharedFolder(mod, in.modules[unmatched]))
	case !required:
		in.providerName, in.providerSource = provider, source
	}
}

// providerName returns the name under which a module requires the provider, or else one that it does not use.
func providerName(config *module.Config, source string) (name string, required bool) {
	for _, name := range slices.Sorted(maps.Keys(config.ProviderSources)) {
		if config.ProviderSources[name] == source {
			return name, true
		}
	}
	for name = "guard"; config.ProviderSources[name] != ""; {
		name += "x"
	}
	return name, false
}

// checkTemplateFile warns of calls in a template file. The module can read that file for other purposes too, so it is
// not edited.
func (p *planner) checkTemplateFile(patch *Patch, mod *module.Module, path hcl.Expression, at hcl.Range) {
	// The path must not depend on root variables, which a plan cannot see.
	name := forAnyVariables(patch.tree).Of(mod).Evaluate(path)
	candidates, _ := fs.Glob(os.DirFS(mod.Path), "*.tftpl")
	for i, candidate := range candidates {
		candidates[i] = filepath.Join(mod.Installed.Dir, candidate)
	}
	if name.Type() == cty.String && name.IsKnown() && !name.IsNull() && !name.IsMarked() {
		candidates = []string{name.AsString()}
	}

	for _, candidate := range candidates {
		// A file that cannot be read or parsed is the engine's to report.
		content, _ := patch.tree.ReadFile(candidate)
		if len(content) > limits.MaxSourceBytes {
			continue
		}
		template, err := safehcl.ParseTemplate(string(content))
		if err != nil {
			continue
		}
		for _, call := range functionCalls(template) {
			if p.engineLacks(call) {
				p.report(diag.Warningf(CodeNotRewritten, "The call of %s in a template file is not rewritten\n"+
					"It is at %s line %d, and fails on this engine when %s renders it.",
					module.FunctionName(call), filepath.ToSlash(candidate), call.NameRange.Start.Line, mod.Address).
					At(at).About(mod.Address))
			}
		}
	}
}

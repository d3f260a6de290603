package patch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A constraint is a place where a module limits the version of the engine or of a provider.
type constraint struct {
	in   *editor
	expr hcl.Expression
	// provider is the local name, or "" for the engine.
	provider string
}

// constraints returns those in every file of a folder. The engines merge override files, so each of them could count.
func (f *folder) constraints() []constraint {
	config := f.modules[0].Config
	var found []constraint
	for _, file := range config.Files {
		for _, settings := range f.editor(file).top().nested("terraform") {
			if required := settings.attribute("required_version"); required != nil {
				found = append(found, constraint{settings.editor, required.Expr, ""})
			}
			for _, providers := range settings.nested("required_providers") {
				found = append(found, providerConstraints(providers)...)
			}
		}
	}
	// Old modules have the constraint in a provider block.
	for name, provider := range config.Providers {
		for _, definition := range provider.Definitions {
			if version := f.block(definition).attribute("version"); version != nil {
				found = append(found, constraint{f.editor(definition.File), version.Expr, name.Local})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b constraint) int { return strings.Compare(a.provider, b.provider) })
	return found
}

func providerConstraints(providers block) []constraint {
	var found []constraint
	requirements, _ := providers.body.JustAttributes()
	for name, requirement := range requirements {
		pairs, notAnObject := hcl.ExprMap(requirement.Expr)
		if notAnObject.HasErrors() {
			// It is the short form, which has only the constraint.
			found = append(found, constraint{providers.editor, requirement.Expr, name})
		}
		for _, pair := range pairs {
			if module.PlainString(pair.Key) == "version" {
				found = append(found, constraint{providers.editor, pair.Value, name})
			}
		}
	}
	return found
}

// namesProvider reports whether a key of provider_versions is a module's local name for a provider, or its source.
func namesProvider(key string, config *module.Config, local string) bool {
	source := module.WithoutRegistry(config.ProviderSource(local))
	return key == local || module.WithoutRegistry(strings.ToLower(key)) == source
}

// replacementOf returns what the patches of a module ask for in place of a constraint. by is nil if they leave it.
func (p *planner) replacementOf(mod *module.Module, provider string) (wanted setting) {
	for _, patch := range p.callPatches[mod] {
		var versions []string
		if provider == "" && patch.RequiredVersion != "" {
			versions = append(versions, patch.RequiredVersion)
		}
		for _, key := range slices.Sorted(maps.Keys(patch.ProviderVersions)) {
			if provider != "" && namesProvider(key, mod.Config, provider) {
				versions = append(versions, patch.ProviderVersions[key])
			}
		}
		for _, version := range versions {
			if wanted.by != nil && wanted.value != version {
				argument, subject := describeConstraint(provider)
				p.report(contradiction(wanted.by, patch, argument, subject+" of "+mod.Address))
			}
			wanted = setting{version, patch}
		}
	}
	return wanted
}

// describeConstraint returns the argument of a patch that replaces a constraint, and what messages call the constraint.
func describeConstraint(provider string) (argument, subject string) {
	if provider == "" {
		return "required_version", "required_version"
	}
	return "provider_versions", "the version of the provider " + provider
}

// replaceConstraints applies required_version and provider_versions to one folder. It adds no constraint.
func (p *planner) replaceConstraints(in *folder) {
	if !in.modules[0].InPackage() || !slices.ContainsFunc(in.modules, p.hasCallPatch) {
		return
	}
	for _, existing := range in.constraints() {
		for _, mod := range in.modules {
			wanted := p.replacementOf(mod, existing.provider)
			if wanted.by == nil || wanted.value == module.PlainString(existing.expr) {
				continue
			}
			if other := slices.IndexFunc(in.modules, func(otherCall *module.Module) bool {
				return p.replacementOf(otherCall, existing.provider).value != wanted.value
			}); other >= 0 {
				p.report(wanted.by.sharedFolder(mod, in.modules[other]))
			}
			// A valid constraint has no character that either syntax would read as anything but text.
			existing.in.replace(existing.expr.Range(), quoteJSON(wanted.value))
			break
		}
	}
}

func (p *planner) hasCallPatch(mod *module.Module) bool { return len(p.callPatches[mod]) > 0 }

func (p *Patch) sharedFolder(target, other *module.Module) diag.Diagnostic {
	return p.locate(diag.Errorf(CodeShared,
		"Patching %s would also change %s\nThe two calls share the folder %s. Add both to targets.",
		target.Address, other.Address, target.Installed.Dir), "targets")
}

// checkRequirements refuses a provider that none of a patch's modules requires, and warns if none limits the engine.
func (p *planner) checkRequirements(patch *Patch, calls []*module.Module) {
	if patch.RequiredVersion == "" && len(patch.ProviderVersions) == 0 {
		return
	}
	downloaded := slices.DeleteFunc(slices.Clone(calls), func(mod *module.Module) bool { return !mod.InPackage() })
	if len(downloaded) == 0 {
		p.report(patch.ownModule(calls[0]))
		return
	}
	var limitsEngine bool
	var known []string
	unmatched := maps.Clone(patch.ProviderVersions)
	for _, mod := range downloaded {
		providers := slices.Collect(maps.Keys(mod.Config.ProviderSources))
		for _, existing := range p.folderOf(mod).constraints() {
			providers = append(providers, existing.provider)
		}
		for _, local := range providers {
			if local == "" {
				limitsEngine = true
				continue
			}
			known = append(known, local, mod.Config.ProviderSource(local))
			maps.DeleteFunc(unmatched, func(key, _ string) bool { return namesProvider(key, mod.Config, local) })
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unmatched)) {
		advice := cmp.Or(diag.DidYouMean(key, sortedOnce(known)),
			"A key is a local name or a source address, as in the modules' required_providers.")
		p.report(inTestRun(patch.tree, diag.Diagnostics{patch.locate(diag.Errorf(module.CodeNoMatch,
			"No target of %s requires the provider %q\n%s", patch.Block, key, advice), "provider_versions")})...)
	}
	if patch.RequiredVersion != "" && !limitsEngine {
		p.report(patch.locate(diag.Warningf(CodeNoEffect, "required_version of %s replaces nothing\n"+
			"No target has a required_version. To limit the engine, set one in your own module.", patch.Block),
			"required_version"))
	}
}

func (p *Patch) ownModule(mod *module.Module) diag.Diagnostic {
	return p.locate(diag.Errorf(CodeOwnCode, "%s is in your own code\n"+
		"Guard patches only modules that init downloads. Edit the files in %s.", mod.Address, mod.Installed.Dir),
		"targets")
}

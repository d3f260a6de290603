package inputs

import (
	"path/filepath"
	"regexp"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// otherUses has the names of a module's variables that have a purpose which the tracer does not see.
type otherUses map[string]bool

// otherUsesIn returns those of each module whose inputs are worth checking: the ones that the user's own blocks call.
// A module that has nothing but variables is left out. It is there to check their types, or the rest of it is generated.
func otherUsesIn(tree *module.Tree) map[*module.Module]otherUses {
	byModule, byConfig := map[*module.Module]otherUses{}, map[*module.Config]otherUses{}
	for _, mod := range tree.Modules[1:] {
		config := mod.Config
		if mod.Parent.InPackage() || len(config.Resources)+len(config.Calls)+len(config.Outputs) == 0 {
			continue
		}
		if byConfig[config] == nil {
			byConfig[config] = otherUses{}
			byConfig[config].addAwaited(config)
			byConfig[config].addOtherEngines(tree, config)
		}
		byModule[mod] = byConfig[config]
	}
	return byModule
}

// addAwaited adds the variables that a depends_on waits for, by their own names or through local values.
func (u otherUses) addAwaited(config *module.Config) {
	pending := config.References(func(r module.Reference) bool { return r.Argument == "depends_on" })
	for seen := map[string]bool{}; len(pending) > 0; pending = pending[1:] {
		switch name := pending[0].Name; {
		case pending[0].Kind == addrs.InputValue:
			u[name] = true
		case pending[0].Kind == addrs.LocalValue && config.Locals[name] != nil && !seen[name]:
			seen[name], pending = true, append(pending, config.Locals[name].References...)
		}
	}
}

var variableInText = regexp.MustCompile(`\bvar\.([\pL\pN_-]+)`)

// addOtherEngines adds the variables that are named in the files which only the other engine reads: main.tofu for
// Terraform, and for OpenTofu the main.tf that it hides.
func (u otherUses) addOtherEngines(tree *module.Tree, config *module.Config) {
	entries, _ := tree.Files().ReadDir(config.Dir) // The module has been read from this folder.
	for _, entry := range entries {
		isLoaded := func(file *module.File) bool { return filepath.Base(file.Path) == entry.Name() }
		if module.KindOf(entry.Name()) != module.ConfigKind || slices.ContainsFunc(config.Files, isLoaded) {
			continue
		}
		content, _ := tree.ReadFile(filepath.Join(config.Dir, entry.Name())) // What cannot be read uses nothing.
		for _, match := range variableInText.FindAllSubmatch(content, -1) {
			u[string(match[1])] = true
		}
	}
}

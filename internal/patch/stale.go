package patch

import (
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// RemoveStale deletes the generated files in the user's modules that refer to something which is gone, whichever root
// they were made for. One that overrides a renamed module block would stop the engine's init. It needs no installed
// modules.
func RemoveStale(workDir string, as module.Engine) diag.Diagnostics {
	workDir, err := module.WorkDir(workDir)
	if err != nil {
		return failure(err)
	}
	var found diag.Diagnostics
	var removed []string
	for _, path := range staleFiles(workDir, as) {
		if err := removeIfPresent(path); err != nil {
			found = append(found, diag.Errorf(diag.CodeFailed,
				"A stale generated file cannot be removed\nThe cause: %v.", err))
			continue
		}
		removed = append(removed, module.Relative(workDir, path))
	}
	if len(removed) > 0 {
		found = append(found, diag.FromText(CodeGeneratedFiles, diag.Note,
			"Removed generated files that no longer fit the configuration\n  "+strings.Join(removed, "\n  ")))
	}
	return found
}

func staleFiles(workDir string, as module.Engine) []string {
	if as == "" {
		// A file is stale only if it is so for either engine, which matters where a module has .tofu files.
		forTofu := staleFiles(workDir, module.OpenTofu)
		if len(forTofu) == 0 {
			return nil
		}
		return slices.DeleteFunc(staleFiles(workDir, module.Terraform), func(path string) bool {
			return !slices.Contains(forTofu, path)
		})
	}
	var stale []string
	for _, mod := range module.LoadOwn(workDir, as) {
		// The ordinary file and the override file of one root stand or fall together.
		pairs := map[string][]string{}
		for _, path := range generatedIn(mod.Config.Dir) {
			stem := strings.TrimSuffix(strings.TrimSuffix(path, overrideSuffix), ".tf")
			pairs[stem] = append(pairs[stem], path)
		}
		for _, paths := range pairs {
			if !fits(mod.Config, paths) {
				stale = append(stale, paths...)
			}
		}
	}
	slices.Sort(stale)
	return stale
}

// fits reports whether all that some generated files refer to is declared, in the module or in those files.
func fits(config *module.Config, paths []string) bool {
	variables := map[string]bool{}
	var needed []addrs.Symbol
	for _, path := range paths {
		content, _ := os.ReadFile(path) // It was read a moment ago.
		file, err := module.ParseFile(path, content)
		if err != nil {
			return false
		}
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			switch {
			case len(block.Labels) != 1:
			case block.Type == "variable":
				variables[block.Labels[0]] = true
			case block.Type == "module":
				needed = append(needed, addrs.Symbol{Kind: addrs.ModuleCall, Name: block.Labels[0]})
			}
			for _, attribute := range block.Body.Attributes {
				for _, traversal := range attribute.Expr.Variables() {
					reference, _ := module.ParseReference(traversal)
					needed = append(needed, reference.Symbol)
				}
			}
		}
	}
	return !slices.ContainsFunc(needed, func(symbol addrs.Symbol) bool {
		switch symbol.Kind {
		case addrs.InputValue:
			return !variables[symbol.Name]
		case addrs.ModuleCall:
			return config.Calls[symbol.Name] == nil
		default:
			return config.Resources[symbol] == nil
		}
	})
}

package lock

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Description is what is installed for one module block.
type Description struct {
	Entry

	// RequiredInputs is sorted.
	RequiredInputs []string
	InputTypes     map[string]string
}

// DescribeCall describes the module block named call, of the module in the folder dir.
func DescribeCall(tree *module.Tree, dir, call string, ignore []string) (Description, error) {
	callers, err := tree.Find(dir)
	if err != nil {
		return Description{}, err
	}
	mod := callers[0].Child(call)
	if mod == nil {
		return Description{}, noSuchCall(callers[0], call)
	}
	entry, err := entryOf(tree, mod, ignore)
	if err != nil {
		return Description{}, err
	}

	// A local module that is called twice has one folder, but a download of its own for each call.
	for _, caller := range callers[1:] {
		if other := caller.Child(call); other.IsDownloaded() {
			otherEntry, err := entryOf(tree, other, ignore)
			if err != nil {
				return Description{}, err
			}
			if otherEntry != entry {
				_, lines := change{locked: entry, installed: otherEntry}.differences()
				return Description{}, diag.Errorf(CodeBadInstall, "%s and %s differ, and guard cannot tell which is meant\n"+
					"They come from one module block, but were installed apart:\n%s\n\nRun init -upgrade to install them alike.",
					mod.Address, other.Address, strings.Join(lines, "\n"))
			}
		}
	}

	described := Description{Entry: entry, RequiredInputs: []string{}, InputTypes: map[string]string{}}
	for name, variable := range mod.Config.Variables {
		described.InputTypes[name] = cmp.Or(variable.Type, "any")
		if variable.Required {
			described.RequiredInputs = append(described.RequiredInputs, name)
		}
	}
	slices.Sort(described.RequiredInputs)
	return described, nil
}

func noSuchCall(caller *module.Module, call string) error {
	names := slices.Sorted(maps.Keys(caller.Config.Calls))
	detail := "It has no module blocks."
	if len(names) > 0 {
		detail = "Its module blocks: " + strings.Join(names, ", ") + "."
	}
	if question := diag.DidYouMean(strings.TrimPrefix(call, "module."), names); question != "" {
		detail += " " + question
	} else if caller.Parent == nil {
		detail += " For a block of another module, set dir = path.module there."
	}
	return diag.Errorf(diag.CodeInvalidArgument, "call names no module block of %s\n%s", caller.Name(), detail)
}

// entryOf returns what the lock would hold of a module other than the root. For a local module, which is
// never locked, the hash is that of its own folder.
func entryOf(tree *module.Tree, mod *module.Module, ignore []string) (Entry, error) {
	ignore = NormalIgnore(ignore)
	if mod.IsDownloaded() {
		found, err := locate(tree, mod)
		if err != nil {
			return Entry{}, err
		}
		return found.entry(tree, ignore)
	}

	hash, err := hashPackage(tree, mod, mod.Path, localFolders(mod, "."), ignore)
	return Entry{Source: mod.Installed.Source, Hash: hash}, err
}

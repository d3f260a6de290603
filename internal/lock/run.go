package lock

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/hash"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

// A Request names a lock file, and says what to do with it.
type Request struct {
	// File is absolute, or relative to the working directory. Default: DefaultFile.
	File string
	// Ignore has patterns that ValidateIgnore accepts.
	Ignore []string
	// KeepIgnore takes the patterns from the file instead.
	KeepIgnore bool
	Policy     Policy
	// Update writes the installed modules to the lock instead of comparing them with it. The policy still applies.
	Update bool
	// WarnOnly reports differences and breaches of the policy as warnings. What could not be checked is still an error.
	WarnOnly bool
	// DuringPlan says that the engine has already checked that each module block fits what is installed.
	DuringPlan bool
	// CommandOnly says that a plan may not update the lock, so that no message advises it.
	CommandOnly bool
	// Program is the name under which the user ran the command, for advice. Default: guard.
	Program string
	// BeforePatching checks only the modules as their authors wrote them, because the patches are applied next.
	BeforePatching bool
}

// A Result is what Run learned, apart from problems.
type Result struct {
	// Installed has the modules that are not local, by address. It is nil unless all of them and the lock could be read.
	Installed map[string]Entry
	// Changes is set by a successful update: a summary, and an indented line for each change.
	Changes string
}

// Run checks the installed modules against the request's policy, and then against the lock or updates it.
// The tree can be a partial one. If that is incomplete, the result is an error and the lock is never written.
func Run(tree *module.Tree, request Request) (Result, diag.Diagnostics) {
	c, err := compare(tree, request)
	if err != nil {
		return Result{}, diag.Diagnostics{diag.FromError(err)}
	}
	result := Result{Installed: c.installed.Modules}
	weighed := func(found diag.Diagnostics) diag.Diagnostics {
		if request.WarnOnly {
			return found.AsWarnings()
		}
		return found
	}
	found := append(weighed(request.Policy.check(c.downloads)), unhashedFolders(c.downloads)...)
	found = append(found, unlockedLibraries(tree)...)

	if tree.LacksModules() {
		incomplete, err := c.explainIncomplete()
		if err != nil {
			incomplete = diag.Diagnostics{diag.FromError(err)}
		}
		return Result{}, append(found, incomplete...)
	}
	if !request.DuringPlan {
		if stale := tree.Outdated(); len(stale) > 0 {
			return result, append(found, stale...)
		}
	}
	var differences diag.Diagnostics
	if request.Update {
		update := c.update()
		if err = update.Write(); err == nil {
			result.Changes, differences = update.Changes, c.editedClones()
		}
	} else {
		// The hashes are of the originals, so the patched files need a check of their own.
		differences, err = c.differences()
		if !request.BeforePatching {
			differences = append(differences, patch.Inspect(tree).Problems...)
		}
	}
	if err != nil {
		return result, append(found, diag.FromError(err))
	}
	return result, append(found, weighed(differences)...)
}

// A comparison is the installed modules beside their lock.
type comparison struct {
	tree        *module.Tree
	file        string
	program     string
	commandOnly bool
	duringPlan  bool
	downloads   []download
	// locked is nil where there is no file.
	locked    *Lock
	installed *Lock
}

// compare reads the lock and hashes the installed modules.
func compare(tree *module.Tree, request Request) (*comparison, error) {
	c := &comparison{
		tree: tree, file: cmp.Or(request.File, DefaultFile), program: cmp.Or(request.Program, "guard"),
		commandOnly: request.CommandOnly, duringPlan: request.DuringPlan,
	}
	var err error
	if c.locked, err = Read(tree.Files(), tree.WorkDir, c.file); err != nil {
		return nil, err
	}
	if c.downloads, err = downloadsOf(tree); err != nil {
		return nil, err
	}
	if request.KeepIgnore && c.locked != nil {
		request.Ignore = c.locked.Ignore
	}
	c.installed, err = c.hash(NormalIgnore(request.Ignore))
	return c, err
}

func (c *comparison) hash(ignore []string) (*Lock, error) {
	hashed := &Lock{Version: formatVersion, Ignore: ignore, Modules: make(map[string]Entry, len(c.downloads))}
	for _, mod := range c.downloads {
		entry, err := mod.entry(c.tree, ignore)
		if err != nil {
			return nil, err
		}
		hashed.Modules[mod.Address] = entry
	}
	return hashed, nil
}

// differences returns a diagnostic for each way in which the installed modules differ from the lock.
func (c *comparison) differences() (diag.Diagnostics, error) {
	howToUpdate := c.howToUpdate()
	if c.locked == nil {
		return diag.Diagnostics{inFile(c.file, diag.Errorf(CodeMissing,
			"The module lock %s is missing\nTo lock the modules that are installed now, %s", c.file, howToUpdate))}, nil
	}

	var found diag.Diagnostics
	installed := c.installed
	if c.ignoreChanged() {
		found = append(found, inFile(c.file, diag.Errorf(CodeIgnoreChanged,
			"ignore differs from the patterns in the module lock\n"+
				"The modules were compared under the patterns that %s records.\n\nIf the change is intended, %s",
			c.file, howToUpdate)))
		// Under other patterns, an untouched module would seem changed.
		var err error
		if installed, err = c.hash(c.locked.Ignore); err != nil {
			return nil, err
		}
	}
	for _, changed := range changesBetween(c.locked.Modules, installed.Modules) {
		found = append(found, c.place(changed.address, changed.diagnostic(howToUpdate)))
	}
	return found, nil
}

// place puts a diagnostic at the module block with the address, or in the lock if there is no such block.
func (c *comparison) place(address string, found diag.Diagnostic) diag.Diagnostic {
	for _, mod := range c.tree.Modules {
		if mod.Address == address {
			return atCall(mod, found)
		}
	}
	return inFile(c.file, found).About(address)
}

func atCall(mod *module.Module, found diag.Diagnostic) diag.Diagnostic {
	return found.At(mod.Call.Range).About(mod.Address)
}

func inFile(name string, found diag.Diagnostic) diag.Diagnostic {
	return found.At(hcl.Range{Filename: name})
}

func (c *comparison) ignoreChanged() bool {
	if c.locked == nil {
		return len(c.installed.Ignore) > 0
	}
	return !slices.Equal(c.locked.Ignore, c.installed.Ignore)
}

// unhashedFolders warns of each module that runs code which the hash leaves out, although ignore does not list it.
func unhashedFolders(downloads []download) diag.Diagnostics {
	var found diag.Diagnostics
	for _, mod := range downloads {
		for _, folder := range mod.folders {
			if hash.IsHidden(folder.name) {
				found = append(found, atCall(mod.Module, diag.Warningf(CodeIncomplete,
					"The module lock does not cover all the code of %s\n"+
						"It uses the folder %s of its package, and no path with a part that begins with a dot is hashed. "+
						"Pin it to a commit hash or a checksum.", mod.Address, folder.name)))
				break
			}
		}
	}
	return found
}

// unlockedLibraries warns of the libraries of OpenTofu that init downloads. It lists them like modules, but they are none.
func unlockedLibraries(tree *module.Tree) (found diag.Diagnostics) {
	for _, mod := range tree.Modules {
		for _, library := range mod.Config.OtherBlocks("symbols") {
			if !module.IsLocal(library.Arguments["source"].Literal()) {
				found = append(found, diag.Warningf(CodeIncomplete, "The module lock does not cover the library %s of %s\n"+
					"Pin its source to a commit hash or a checksum.", library.Labels[0], mod.Name()).At(library.Range).About(mod.Address))
			}
		}
	}
	return found
}

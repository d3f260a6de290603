package compare

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Folders compares the modules in two folders, and their submodules below modules/.
// The paths are absolute, or relative to workDir.
func Folders(workDir, before, after string) (Report, error) {
	engine, err := module.EngineFromEnvironment()
	if err != nil {
		return Report{}, err
	}
	// OpenTofu's view has a module for every folder that either engine can read.
	reader, err := module.NewReader(workDir, cmp.Or(engine, module.OpenTofu))
	if err != nil {
		return Report{}, err
	}
	beforeRoot, afterRoot := module.Absolute(workDir, before), module.Absolute(workDir, after)
	old, err := readPackage(reader, before, beforeRoot)
	if err != nil {
		return Report{}, err
	}
	current, err := readPackage(reader, after, afterRoot)
	if err != nil {
		return Report{}, err
	}

	var changes []entry
	reported := map[hcl.Range]bool{}
	for _, name := range onlyIn(old, nil) {
		if current[name] == nil {
			changes = append(changes, entry{breaking: true, touches: true, Diagnostic: diag.Warningf(CodeSubmoduleRemoved,
				"The module in %s was removed\nA source that names this folder must keep the old version.", name)})
			continue
		}
		compared := &pair{before: old[name], after: current[name]}
		if name != "." {
			compared.name = name
		}
		compared.compareResources(engine)
		for _, found := range compared.compareInterface() {
			// A submodule's resources are also those of the module that calls it.
			isOfResource := found.Code == CodeResourceRemoved || found.Code == CodeResourceRetyped
			if isOfResource && reported[found.Range] {
				continue
			}
			changes, reported[found.Range] = append(changes, found), reported[found.Range] || isOfResource
		}
	}
	heading := diag.Diagnostic{
		Code: CodeCompared, Severity: diag.Note,
		Summary: fmt.Sprintf("Changes from %s to %s", before, after),
		Detail:  furtherReading(Release{Root: beforeRoot}, Release{Root: afterRoot}),
	}
	if len(changes) == 0 {
		return Report{}, nil
	}
	return Report{sections: []section{{heading: heading, changes: changes}}}, nil
}

// readPackage returns the modules that a source can be meant to name, by folder. dir is root as the user wrote it.
func readPackage(reader *module.Reader, dir, root string) (map[string]*module.Module, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, diag.Errorf(module.CodeUnreadable,
			"%s is not a folder\nGive the folders of two versions of a module.", dir)
	}
	names := []string{"."}
	// A folder that cannot be listed has no modules to compare.
	_ = fs.WalkDir(os.DirFS(root), "modules", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			base := entry.Name()
			if strings.HasPrefix(base, ".") || slices.Contains([]string{"examples", "test", "tests"}, base) {
				return fs.SkipDir
			}
			names = append(names, name)
		}
		return nil
	})

	modules := map[string]*module.Module{}
	for _, name := range names {
		tree, err := reader.Folder(path.Join(filepath.ToSlash(dir), name), "")
		if err != nil {
			return nil, err
		}
		if len(tree.Root.Config.Files) > 0 {
			modules[name] = tree.Root
		}
	}
	if len(modules) == 0 {
		return nil, diag.Errorf(module.CodeUnreadable,
			"%s holds no module\nThere is no .tf file in it, nor below its folder modules.", dir)
	}
	return modules, nil
}

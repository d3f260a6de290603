package patch

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// CheckOtherRoots returns an error for each file that the patches of another root module have generated in a local
// module of this one, and that changes this one's plan.
func CheckOtherRoots(tree *module.Tree) diag.Diagnostics {
	foreign := foreignFiles(tree)
	if len(foreign) == 0 {
		return nil
	}
	seen, err := module.LoadWith(tree.WorkDir, module.Options{AsPatched: true, Partial: true, Engine: tree.Engine()})
	if err != nil {
		// A generated file that no longer fits its module stops the engine too, and guard patch removes it.
		return failure(err)
	}
	blame := func(file string, at hcl.Range, effect, remedy string) diag.Diagnostic {
		root := rootOf(tree.WorkDir, foreign[file])
		return diag.Errorf(CodeOtherRoot, "A patch of %s breaks this configuration\n"+
			"Its generated file %s is in a local module that both call. %s\n\n"+
			"%s Or delete the file, and run guard patch in its root module only before that one's plan.",
			root, file, effect, remedy).At(at)
	}

	var found diag.Diagnostics
	for _, mod := range seen.Modules[1:] {
		for _, name := range slices.Sorted(maps.Keys(mod.Config.Outputs)) {
			file := mod.Config.Outputs[name].Range.Filename
			if foreign[file] == "" {
				continue
			}
			for _, at := range placesOfWholeReads(mod.Parent.Config, mod.Call) {
				found = append(found, blame(file, at,
					"It adds an output to "+mod.Address+", which changes the value that "+
						diag.Place(at)+" reads as a whole, and could replace resources.",
					"Read the outputs that you need by name, as in module."+mod.Call.Name+".NAME.").About(mod.Address))
			}
			break
		}
	}
	isForeign := func(at hcl.Range) bool { return foreign[at.Filename] != "" }
	if reference, resources := graph.New(seen, graph.Traits{}).CycleThrough(isForeign); reference != nil {
		effect := "Its reference to " + reference.String() + " closes a cycle here"
		if len(resources) > 0 {
			effect += ", through " + diag.Join(diag.Abridged(resources, 5, "other resource"), "and")
		}
		found = append(found, blame(reference.Range.Filename, reference.Range, effect+".",
			"Give each root module a checkout of its own."))
	}
	return found
}

func placesOfWholeReads(caller *module.Config, call *module.Call) []hcl.Range {
	var places []hcl.Range
	for _, file := range caller.Files {
		for _, part := range newEditor(file).fragments() {
			for _, read := range wholeReads(part.node, call) {
				places = append(places, part.place(read.Range()))
			}
		}
	}
	return places
}

// foreignFiles returns the paths of the files that were generated in the user's modules for another root module or data
// directory, by the name that they have in ranges.
func foreignFiles(tree *module.Tree) map[string]string {
	foreign, seen := map[string]string{}, map[*module.Config]bool{}
	for _, mod := range tree.Modules {
		if mod.InPackage() || seen[mod.Config] {
			continue
		}
		seen[mod.Config] = true
		own := generatedNames(rootID(tree.WorkDir, mod))
		for _, file := range generatedIn(mod.Config.Dir) {
			if name := filepath.Base(file); !slices.Contains(own[:], name) {
				foreign[path.Join(mod.Installed.Dir, name)] = file
			}
		}
	}
	return foreign
}

// rootOf describes the root module that a generated file is for. The file's name has only a hash of that module's place
// and data directory, so this tries the folders of the repository.
func rootOf(workDir, file string) string {
	dir := filepath.Dir(file)
	candidates, _ := roots.Candidates(host.Disk, []string{searchedFolder(workDir, dir)}) // What cannot be read is not searched.
	for _, candidate := range candidates {
		dataDirs := []string{".terraform", module.Relative(workDir, module.DataDir(workDir))}
		entries, _ := os.ReadDir(candidate)
		for _, entry := range entries {
			dataDirs = append(dataDirs, entry.Name())
		}
		at := slices.IndexFunc(dataDirs, func(dataDir string) bool {
			return strings.Contains(filepath.Base(file), shortHash(module.Relative(dir, candidate), dataDir))
		})
		if at >= 0 && candidate == workDir {
			return "this root module with the data directory " + dataDirs[at]
		}
		if at >= 0 {
			return "the root module " + module.Relative(workDir, candidate)
		}
	}
	return "another root module or data directory"
}

// searchedFolder returns the repository that has a working directory and a local module, or else the nearest folder
// that does.
func searchedFolder(workDir, moduleDir string) string {
	nearest := workDir
	for !module.IsBelow(nearest, moduleDir) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	return cmp.Or(roots.RepositoryTop(host.Disk, nearest), nearest)
}

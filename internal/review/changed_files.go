package review

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// changedFiles are the real paths at which the working tree differs from the base.
type changedFiles struct {
	*Base

	// sorted has all of them. removed has, by folder, the names of those that the working tree lacks.
	sorted  []string
	removed map[string][]string
	// hasOtherRoots is set where the two sides may have other deployments: a file is gone, a module has a new one,
	// or a folder is newly called, and so may no longer be a root module.
	hasOtherRoots bool
	// endings has those of the changed files that the engines load, as in ".tf". hasData is set if there is any other.
	endings map[string]bool
	hasData bool
}

func changedFilesOf(base *Base, files host.Files, workDir string) changedFiles {
	c := changedFiles{Base: base, sorted: slices.Sorted(maps.Keys(base.Earlier)), removed: map[string][]string{}, endings: map[string]bool{}}
	for _, path := range c.sorted {
		// A folder that has lost its last file is gone too.
		for gone := path; !exists(files, gone) && !slices.Contains(c.removed[filepath.Dir(gone)], filepath.Base(gone)); gone = filepath.Dir(gone) {
			c.removed[filepath.Dir(gone)], c.hasOtherRoots = append(c.removed[filepath.Dir(gone)], filepath.Base(gone)), true
		}
		if isData(path) {
			c.hasData = true
		} else {
			c.endings[filepath.Ext(path)] = true
		}
		isNew := base.Earlier[path].Read == nil && !isData(path)
		c.hasOtherRoots = c.hasOtherRoots || isNew || filepath.Base(path) == deployment.SettingsFile
	}
	c.hasOtherRoots = c.hasOtherRoots || slices.ContainsFunc(c.below(workDir), func(path string) bool { return c.hasNewCall(files, path) })
	return c
}

// hasNewCall reports whether a file that both sides have has got a local source.
func (c changedFiles) hasNewCall(files host.Files, path string) bool {
	if isData(path) {
		return false
	}
	content, _ := module.ReadRegularFrom(files, path) // The survey says why a file cannot be read.
	sources := roots.LocalSources(content)
	if len(sources) == 0 {
		return false
	}
	old, _ := c.Earlier[path].Read() // Base.failure has the error.
	oldSources := roots.LocalSources(old)
	return slices.ContainsFunc(sources, func(source string) bool { return !slices.Contains(oldSources, source) })
}

func exists(files host.Files, path string) bool {
	_, err := files.Stat(path)
	return err == nil
}

// isData reports whether a file is neither part of a module, nor a variables file, nor a unit's.
func isData(path string) bool {
	return module.KindOf(filepath.Base(path)) == module.OtherKind && filepath.Base(path) != roots.UnitFile
}

func (c changedFiles) has(path string) bool {
	_, isChanged := c.Earlier[path]
	return isChanged
}

// hasOrLacks is also true for a folder that is gone. A reader that finds it missing never asks for the files that were in it.
func (c changedFiles) hasOrLacks(path string) bool {
	return c.has(path) || slices.Contains(c.removed[filepath.Dir(path)], filepath.Base(path))
}

// below returns the changed paths in a folder, at any depth.
func (c changedFiles) below(dir string) []string {
	start, _ := slices.BinarySearch(c.sorted, dir+string(filepath.Separator))
	end, _ := slices.BinarySearch(c.sorted, dir+string(filepath.Separator+1))
	return c.sorted[start:end]
}

// wereSeen reports whether a reader has come across a change. Where it has listed a folder, a name that is gone from
// there counts if it matters to that reader.
func (c changedFiles) wereSeen(seen host.Sightings, matters func(name string) bool) bool {
	return len(seen.Watched) > 0 || slices.ContainsFunc(seen.Listed, func(dir string) bool {
		return slices.ContainsFunc(c.removed[dir], matters)
	})
}

// isLoaded reports whether the engines or Terragrunt load a file of this name unasked.
func isLoaded(name string) bool {
	return name == roots.UnitFile || module.KindOf(name) == module.ConfigKind || len(module.AutomaticVariables([]string{name})) > 0
}

// areBeside reports whether a root module has a changed file that init or a version manager reads, and guard need not.
func (c changedFiles) areBeside(dir string) bool {
	return slices.ContainsFunc(c.below(dir), func(path string) bool {
		name := path[len(dir)+1:]
		return slices.Contains([]string{module.ProviderLock, ".terraform-version", ".opentofu-version", ".tool-versions"}, name) ||
			strings.HasSuffix(name, ".lock.json") && filepath.Dir(name) == "."
	}) || len(c.forBackend(dir)) > 0
}

// forBackend returns the changed files of a root module that look like those for -backend-config.
func (c changedFiles) forBackend(dir string) []string {
	return lists.Filter(c.below(dir), func(path string) bool { return deployment.IsBackendFile(path[len(dir)+1:]) })
}

// A reader answers for the paths that one deployment has in its values.
type reader struct {
	changedFiles

	deployment *deployment.Deployment
}

func (r reader) realPath(name string) string {
	return host.RealPath(r.deployment.Tree.Files(), r.deployment.Original(name))
}

// hasSameFiles is for eval.Recipes.
func (r reader) hasSameFiles(mod *module.Module, path eval.Path) bool {
	if path.IsWhole {
		whole := r.realPath(path.Start)
		// A run_cmd is often given the unit's own folder.
		return !r.has(whole) && !slices.ContainsFunc(r.below(whole), func(inside string) bool {
			return filepath.Dir(inside) != whole || !isComparedItself(inside)
		})
	}
	// "../config/${var.stage}.yaml" may be any YAML file below ../config, and var.path any file of data in the repository.
	candidates := r.sorted
	if path.Start != "" {
		// Terragrunt copies the unit's files into the folder of its module.
		candidates = slices.Concat(r.below(r.realPath(path.Start)), r.below(r.deployment.Dir()), r.below(cmp.Or(mod.Config.Dir, r.deployment.Dir())))
	}
	_, ending := filepath.Split(path.End)
	return !slices.ContainsFunc(candidates, func(changed string) bool {
		if filepath.Ext(ending) == "" {
			return isData(changed)
		}
		return filepath.Base(changed) == ending || strings.HasSuffix(changed, ending) && !isComparedItself(changed)
	})
}

// mayChangeUnit reports whether a changed file may be one of those that a unit needs, and that guard cannot find.
func (r reader) mayChangeUnit() bool {
	unit := r.deployment.Definition.Unit
	return unit != nil && slices.ContainsFunc(unit.UnknownPaths(), func(path eval.Path) bool { return !r.hasSameFiles(r.deployment.Tree.Root, path) })
}

// isComparedItself is true for the two files of a unit whose changes a review follows, whoever else may read them.
func isComparedItself(path string) bool {
	return filepath.Base(path) == roots.UnitFile || filepath.Base(path) == module.ProviderLock
}

// In most arguments, a text such as "app" or "VERSION" is only by chance the name of a folder or a file. These match the
// names of the arguments in which it is meant as one.
var (
	folderArgument = regexp.MustCompile(`(^|_)(source|dir|directory|path|paths|folder|chart|context|program)(_|$)`)
	fileArgument   = regexp.MustCompile(`file(name)?s?(_|$)`)
)

// namesChangedFile is for a file that a provider reads, such as the source_dir of an archive_file.
func (r reader) namesChangedFile(argument string, value *eval.Value) bool {
	const longestPath = 1024
	text, _ := eval.Text(value.Value)
	mayBeFolder, mayBeFile := folderArgument.MatchString(argument), fileArgument.MatchString(argument)
	if plain, _ := value.Unmark(); !plain.IsKnown() && plain.Type() == cty.String && (mayBeFolder || mayBeFile) {
		// "../lambdas/${var.name}" may be anything in ../lambdas.
		text, _ = filepath.Split(plain.Range().StringPrefix())
		mayBeFolder = true
	}
	if text == "" || len(text) > longestPath || strings.Contains(text, "\n") || !mayBeFolder && !mayBeFile && !strings.ContainsAny(text, "./") {
		return false
	}
	path := r.realPath(text)
	changed := r.below(path)
	return r.has(path) || mayBeFolder && (path == r.Top || module.IsBelow(r.Top, path)) &&
		(slices.ContainsFunc(changed, isData) || len(changed) > 0 && (value.IsKnown() || argument == "source"))
}

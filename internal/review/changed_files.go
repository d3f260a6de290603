package review

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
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
	// hasOtherRoots is set where the two sides may have other deployments: a file is gone, or a module has a new one.
	hasOtherRoots bool
	// endings has those of the changed files that the engines load, as in ".tf". hasData is set if there is any other.
	endings map[string]bool
	hasData bool
}

func changedFilesOf(base *Base, files host.Files) changedFiles {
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
	return c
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
		return slices.Contains([]string{".terraform.lock.hcl", ".terraform-version", ".opentofu-version", ".tool-versions"}, name) ||
			strings.HasSuffix(name, ".lock.json") && filepath.Dir(name) == "." || deployment.IsBackendFile(name) && strings.Count(name, string(filepath.Separator)) < 2
	})
}

// A reader answers for the paths that one deployment has in its values.
type reader struct {
	changedFiles

	deployment *deployment.Deployment
}

func (r reader) realPath(name string) string {
	return host.RealPath(r.deployment.Tree.Files(), r.deployment.Original(name))
}

// hasSameFiles is for eval.Recipes. A path that is not known may lead to any file of data in the module or the root.
func (r reader) hasSameFiles(mod *module.Module, path string) bool {
	if path != "" {
		path = r.realPath(path)
		// A run_cmd is often given the unit's own folder. What changes in these two files there is compared by itself.
		return !r.has(path) && !slices.ContainsFunc(r.below(path), func(inside string) bool {
			return inside != filepath.Join(path, roots.UnitFile) && inside != filepath.Join(path, ".terraform.lock.hcl")
		})
	}
	return !slices.ContainsFunc(slices.Concat(r.below(r.deployment.Dir()), r.below(cmp.Or(mod.Config.Dir, r.deployment.Dir()))), isData)
}

// pathArgument matches the names of the arguments whose text can stand for a whole folder. In any other, a text such as
// "app" is only by chance the name of one.
var pathArgument = regexp.MustCompile(`(^|_)(source|dir|directory|path|paths|folder|chart|context|program)(_|$)`)

// namesChangedFile is for a file that a provider reads, such as the source_dir of an archive_file.
func (r reader) namesChangedFile(argument, text string) bool {
	const longestPath = 1024
	mayBeFolder := pathArgument.MatchString(argument)
	if text == "" || len(text) > longestPath || strings.Contains(text, "\n") || !mayBeFolder && !strings.ContainsAny(text, "./") {
		return false
	}
	path := r.realPath(text)
	return r.has(path) || mayBeFolder && (path == r.Top || module.IsBelow(r.Top, path)) && len(r.below(path)) > 0
}

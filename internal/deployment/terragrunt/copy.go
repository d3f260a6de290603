package terragrunt

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// copyTo returns the view in which the unit's files lie over those of its module. Terragrunt leaves out what is hidden,
// unless include_in_copy names it, and what exclude_from_copy names.
func (u *Unit) copyTo(dir string) host.Copied {
	settings := u.config.single("terraform")
	included, excluded := settings.get("include_in_copy"), settings.get("exclude_from_copy")
	takenPatterns, leftPatterns := patternsIn(included), patternsIn(excluded)

	// The patterns apply to the module too, but from the top of its package, which is not always its folder.
	entries, _ := u.config.files.ReadDir(dir)
	mayLackFile := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		kind := module.KindOf(entry.Name())
		return (kind == module.ConfigKind || kind == module.VariablesKind) && slices.ContainsFunc(leftPatterns, func(pattern string) bool {
			return matchesAny([]string{path.Base(pattern)}, entry.Name())
		})
	})
	if u.doubt == "" && (mayLackFile || !included.IsWhollyKnown() || !excluded.IsWhollyKnown()) {
		u.doubt = "guard cannot tell which files Terragrunt copies"
	}
	return host.Copied{Files: u.config.files, From: u.Dir, To: dir, Takes: func(name string) bool {
		return !matchesAny(leftPatterns, name) && (!strings.HasPrefix(name, ".") || matchesAny(takenPatterns, name))
	}}
}

// patternsIn returns the known patterns of a list, as they apply to the entries of the top folder: *.md for **/*.md.
func patternsIn(list *eval.Value) (patterns []string) {
	for _, element := range list.Elements() {
		if written, isKnown := text(element); isKnown {
			patterns = append(patterns, strings.TrimPrefix(path.Clean(written), "**/"))
		}
	}
	return patterns
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // A malformed pattern matches nothing.
		return matches
	})
}

package lock

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// Matching takes time that doubles with each group of alternatives, and grows as fast with each **.
const maxBranches = 8

// ValidateIgnore refuses a pattern that could never match.
// Its error completes a sentence that begins with the pattern's place.
func ValidateIgnore(pattern string) error {
	switch cleaned := path.Clean(pattern); {
	case cleaned == "." || path.IsAbs(cleaned) || cleaned == ".." || strings.HasPrefix(cleaned, "../") || strings.Contains(cleaned, ":/"):
		return errors.New("must be a path inside a module, such as builds/**")
	case strings.Contains(pattern, `\`):
		return errors.New("must have / between its parts on every system, and no backslash")
	case strings.HasPrefix(pattern, "!"):
		return errors.New("cannot begin with !, as no pattern undoes another")
	case strings.Count(pattern, "{")+strings.Count(pattern, "**") > maxBranches:
		return errors.New("is past the limit of 8 uses of ** and {} in one pattern")
	case !doublestar.ValidatePattern(pattern):
		return errors.New("has a [ or { that is not closed")
	default:
		return nil
	}
}

// NormalIgnore is never nil, so that it is written as a list.
func NormalIgnore(patterns []string) []string {
	normal := lists.Map(patterns, func(pattern string) string { return norm.NFC.String(path.Clean(pattern)) })
	slices.Sort(normal)
	return slices.Compact(normal)
}

// ignorerOf matches the paths in a package against patterns that are relative to its root, or to any of the folders.
func ignorerOf(patterns []string, folders []folder) func(name string) bool {
	matches := func(name string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, name)
		})
	}
	return func(name string) bool {
		return matches(name) || slices.ContainsFunc(folders, func(base folder) bool {
			relative, below := strings.CutPrefix(name, base.name+"/")
			return below && matches(relative)
		})
	}
}

package compare

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A Release is one version of a package.
type Release struct {
	// Root is the package's folder.
	Root string
	// Name is its version or its ref. It can be empty, or have no version in it.
	Name string
}

// furtherReading points to the new package's changelog, and to its guides for the versions after the old one and up to
// its own. It is empty if there are none.
func furtherReading(before, after Release) string {
	from, to := versionIn(before.Name), versionIn(after.Name)
	if from == nil {
		// The old version is at least that of its own newest guide.
		for _, guide := range documents(before.Root, "upgrad", "migrat") {
			if about := versionIn(path.Base(guide)); about != nil && (from == nil || about.GreaterThan(from)) {
				from = about
			}
		}
	}
	guides := slices.DeleteFunc(documents(after.Root, "upgrad", "migrat"), func(guide string) bool {
		about := versionIn(path.Base(guide))
		return about != nil && (from != nil && !about.GreaterThan(from) || to != nil && about.GreaterThan(to))
	})
	if all := append(guides, documents(after.Root, "changelog", "changes")...); len(all) > 0 {
		return "Read " + diag.Join(all, "and") + " in the new version."
	}
	return ""
}

// versionIn returns the last version in a name such as v1.2.0-rc1, UPGRADE-3.0.md or migrating_v2_to_v3.md, or nil.
func versionIn(name string) (last *version.Version) {
	numbers := regexp.MustCompile(`^[vV]?\d+(\.\d+)*($|\.)`)
	name, _, _ = strings.Cut(name, "+")
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-_/ ", r) }) {
		if found, err := version.NewVersion(strings.Trim(numbers.FindString(part), "vV.")); err == nil {
			last = found
		}
	}
	return last
}

// documents returns the text files in a package, or in its folder of docs, whose names have one of the words.
func documents(root string, words ...string) []string {
	var found []string
	for _, dir := range []string{".", "docs", "doc"} {
		entries, _ := fs.ReadDir(os.DirFS(root), dir) // Most packages lack one of these.
		for _, entry := range entries {
			name := strings.ToLower(entry.Name())
			isText := slices.Contains([]string{"", ".md", ".markdown", ".rst", ".txt"}, path.Ext(name))
			inName := func(word string) bool { return strings.Contains(name, word) }
			if isText && !entry.IsDir() && slices.ContainsFunc(words, inName) {
				found = append(found, path.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

package compare

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// furtherReading points to the new package's upgrade guides and changelog, or is empty.
// Where some guides are new, the others are about earlier upgrades.
func furtherReading(beforeRoot, afterRoot string) string {
	guides := documents(afterRoot, "upgrad", "migrat")
	earlier := documents(beforeRoot, "upgrad", "migrat")
	isOld := func(name string) bool { return slices.Contains(earlier, name) }
	if fresh := slices.DeleteFunc(slices.Clone(guides), isOld); len(fresh) > 0 || len(guides) > 1 {
		guides = fresh
	}
	if all := append(guides, documents(afterRoot, "changelog", "changes")...); len(all) > 0 {
		return "Read " + diag.Join(all, "and") + " in the new version."
	}
	return ""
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

package lock

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/hash"
)

// editedClones warns of each package whose hash covers files that its commit does not have, as nobody else could install
// those. Only a clone can tell: other packages leave no record of what was downloaded.
func (c *comparison) editedClones() diag.Diagnostics {
	var found diag.Diagnostics
	for _, mod := range c.downloads {
		if !mod.source.MayBeGit() || !isPlainClone(mod.root) {
			continue
		}
		listed := askClone(mod.root, "-c", "core.fileMode=false", "ls-files", "-z", "--modified", "--others")
		ignored := ignorerOf(c.installed.Ignore, mod.folders)
		edited := slices.DeleteFunc(strings.Split(listed, "\x00"), func(name string) bool {
			for part := norm.NFC.String(name); part != "." && part != ""; part = path.Dir(part) {
				if ignored(part) {
					return true
				}
			}
			file := filepath.Join(mod.root, filepath.FromSlash(name))
			authored, _ := c.tree.AuthoredPath(file)
			return name == "" || hash.IsHidden(name) || authored != file
		})
		if len(edited) > 0 {
			found = append(found, atCall(mod.Module, diag.Warningf(CodeEdited,
				"%s was edited after it was installed\n"+
					"The lock now has content that its repository does not, so nobody else can install it: %s.\n\n"+
					"Delete modules/%s in the data directory, run init, and lock it again. "+
					"To change the module, use a guard_patch block. "+
					"Files that a module writes into its own folder belong in ignore.",
				mod.Address, diag.Join(diag.Abridged(edited, 5, "other file"), "and"), mod.Key)))
		}
	}
	return found
}

// isPlainClone reports whether a package's git configuration has only what git clone writes. An archive can bring a
// .git folder of its own, and other settings could name a program for git to run when it compares files.
func isPlainClone(root string) bool {
	written := regexp.MustCompile(`^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|symlinks|ignorecase|precomposeunicode)|` +
		`extensions\.(objectformat|refstorage)|(remote|branch|submodule)\..+\.(url|fetch|tagopt|remote|merge|active))$`)
	settings := strings.Split(askClone(root, "config", "--local", "--list", "--name-only"), "\n")
	return !slices.ContainsFunc(settings, func(name string) bool { return !written.MatchString(name) })
}

package lock

import (
	"context"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/git"
)

// withCommits returns the lock of the installed modules, with the commit of each package that came from git.
func (c *comparison) withCommits() *Lock {
	var before map[string]Entry
	if c.locked != nil {
		before = c.locked.Modules
	}
	cloned := maps.Clone(c.installed.Modules)
	for _, mod := range c.downloads {
		// An entry that has not changed keeps its commit, so that the same modules give the same bytes.
		entry := cloned[mod.Address]
		if locked := before[mod.Address]; locked.Matches(entry) && locked.Commit != "" {
			entry.Commit = locked.Commit
		} else if mod.source.MayBeGit() {
			entry.Commit = commitIn(mod.root)
		}
		cloned[mod.Address] = entry
	}

	// The engines clone a package once and copy it without .git for its other calls. A vendored copy has none either.
	complete := maps.Clone(cloned)
	for _, mod := range c.downloads {
		if entry := complete[mod.Address]; entry.Commit == "" && mod.source.MayBeGit() {
			entry.Commit = commitOfSameContent(entry, cloned, before)
			complete[mod.Address] = entry
		}
	}
	return &Lock{Version: formatVersion, Ignore: c.installed.Ignore, Modules: complete}
}

// commitOfSameContent returns the commit of another entry with the same hash. It prefers one of the same source, since
// two repositories can have the same files. Another source counts too, as a registry can lead to the repository that
// another call names directly.
func commitOfSameContent(entry Entry, locks ...map[string]Entry) (commit string) {
	own := source.Parse(entry.Source)
	for _, modules := range locks {
		for _, address := range slices.Sorted(maps.Keys(modules)) {
			candidate := modules[address]
			switch other := source.Parse(candidate.Source); {
			case candidate.Hash != entry.Hash || candidate.Commit == "":
			case other.Package() == own.Package() && candidate.Version == entry.Version:
				return candidate.Commit
			case commit == "" && (own.FromRegistry() || other.FromRegistry()):
				commit = candidate.Commit
			}
		}
	}
	return commit
}

// commitIn returns "" for a package that is no clone, and where git is not at hand.
func commitIn(root string) string {
	if commit := askClone(root, "rev-parse", "--verify", "HEAD"); isCommit(commit) {
		return commit
	}
	return ""
}

// askClone returns the output of a git command, or "" if it fails. It never falls back to a repository above root.
func askClone(root string, args ...string) string {
	gitDir := filepath.Join(root, ".git")
	if info, err := os.Lstat(gitDir); err != nil || !info.IsDir() {
		return ""
	}
	output, _ := git.Run(context.Background(), root, append([]string{"--git-dir=" + gitDir}, args...)...)
	return output
}

// isCommit reports whether text is the full name of a commit, by SHA-1 or SHA-256.
func isCommit(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && (len(text) == 40 || len(text) == 64)
}

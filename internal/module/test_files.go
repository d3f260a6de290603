package module

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// DefaultTestDir is where the engines look for tests, besides the root module.
const DefaultTestDir = "tests"

// TestFiles lists the test files that either engine reads, relative to workDir and with forward slashes.
func TestFiles(workDir, testDir string) []string {
	var names []string
	for _, folder := range slices.Compact([]string{".", path.Clean(filepath.ToSlash(testDir))}) {
		entries, _ := os.ReadDir(Absolute(workDir, folder)) // Most modules have no tests folder.
		for _, entry := range entries {
			if KindOf(entry.Name()) == TestKind && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, path.Join(folder, entry.Name()))
			}
		}
	}
	return names
}

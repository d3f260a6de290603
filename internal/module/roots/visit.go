package roots

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Visitor works on one folder. It returns the tree that it has loaded there, or nil, and its result.
type Visitor[T any] func(dir string) (*module.Tree, T)

// Visit returns the results for the candidates that are root modules, in their order. A folder that another one calls
// is a root module only if it has been initialized, has variables files or tests of its own, or is declared.
// isDeclared can be nil.
// It visits one folder on each core at a time, and keeps no tree.
func Visit[T any](files host.Files, candidates []string, isDeclared func(realPath string) bool, visit Visitor[T]) []T {
	var mutex sync.Mutex
	called, results := map[string]bool{}, map[string]T{}
	visitAll := func(dirs []string) {
		InParallel(dirs, func(_ int, dir string) {
			tree, result := visit(dir)
			mutex.Lock()
			defer mutex.Unlock()
			results[dir] = result
			if tree != nil {
				for _, mod := range tree.Modules[1:] {
					called[mod.Config.Dir] = true
				}
			}
		})
	}
	rootsUnless := func(excluded map[string]bool) []string {
		return slices.DeleteFunc(slices.Clone(candidates), func(dir string) bool {
			resolved, _ := module.WorkDirIn(files, dir) // The visitor says why a folder cannot be read.
			return excluded[resolved] && (isDeclared == nil || !isDeclared(resolved)) && !standsAlone(files, dir)
		})
	}

	// Only the trees show what is called. Those of the likely roots come first, which spares most modules a visit.
	visitAll(rootsUnless(mentionedFolders(files, candidates)))
	visitAll(slices.DeleteFunc(rootsUnless(called), func(dir string) bool {
		_, visited := results[dir]
		return visited
	}))
	var ofRoots []T
	for _, dir := range rootsUnless(called) {
		ofRoots = append(ofRoots, results[dir])
	}
	return ofRoots
}

// InParallel calls work for each folder and its index, on all cores.
func InParallel[Folder any](dirs []Folder, work func(i int, dir Folder)) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		workers.Go(func() error {
			work(i, dir)
			return nil
		})
	}
	_ = workers.Wait() // No worker returns an error.
}

var localSource = regexp.MustCompile(`source"?\s*[=:]\s*"(\.\.?[/\\][^"]*)"`)

// LocalSources returns what looks like a local source in the text of a file.
func LocalSources(content []byte) (sources []string) {
	for _, match := range localSource.FindAllSubmatch(content, -1) {
		sources = append(sources, string(match[1]))
	}
	return sources
}

// mentionedFolders returns the real paths of what looks like a local source in the candidates' files. It parses
// nothing, and so is only a guess.
func mentionedFolders(files host.Files, candidates []string) map[string]bool {
	mentioned := map[string]bool{}
	for _, dir := range candidates {
		for _, name := range fileNames(files, dir) {
			if module.KindOf(name) != module.ConfigKind {
				continue
			}
			content, _ := module.ReadRegularFrom(files, filepath.Join(dir, name)) // The visitor says why a file cannot be read.
			for _, source := range LocalSources(content) {
				if resolved, err := module.WorkDirIn(files, filepath.FromSlash(module.LocalDir(dir, source))); err == nil {
					mentioned[resolved] = true
				}
			}
		}
	}
	return mentioned
}

func standsAlone(files host.Files, dir string) bool {
	names := fileNames(files, dir)
	return slices.Contains(names, ".terraform") || len(module.AutomaticVariables(names)) > 0 ||
		len(module.TestFiles(files, dir, module.DefaultTestDir)) > 0
}

func fileNames(files host.Files, dir string) []string {
	entries, _ := files.ReadDir(dir) // Candidates has just read the folder.
	return lists.Map(entries, fs.DirEntry.Name)
}

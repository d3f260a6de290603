package module

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// WithFiles returns the tree as it would be if some files, given by their real paths, were replaced or added.
// A nil content deletes the file. Each call keeps its folder, and a new one is not installed. It writes nothing.
//
// This is no host.Overlay, which would lie below the record of patches. These contents replace the authors' files,
// whatever guard patch has made of those on disk, and AsReadBy must still find what is there.
func (t *Tree) WithFiles(contents map[string][]byte) (*Tree, error) {
	// Only a new file for OpenTofu can make the engine matter where it did not, and OpenTofu reads the most.
	l := newLoader(t.installation, t.options, cmp.Or(t.options.Engine, t.readAs, t.Engine(), OpenTofu))
	l.replaced, l.parsed = map[string][]byte{}, map[string]*File{}
	maps.Copy(l.replaced, t.replaced)
	maps.Copy(l.replaced, contents)
	touched := map[string]bool{}
	for path := range contents {
		touched[filepath.Dir(path)] = true
	}

	byKey := map[string]*Module{}
	for _, mod := range t.Modules {
		byKey[mod.Key] = mod
		if !touched[mod.Config.Dir] {
			l.configs[mod.Config.Dir] = mod.Config
			continue
		}
		for _, file := range mod.Config.Files {
			if _, changes := contents[file.Path]; !changes {
				l.parsed[file.Path] = file
			}
		}
	}
	l.locator = func(call *Module) (Installed, error) {
		found := byKey[call.Key]
		if found == nil {
			return Installed{}, call.problem(CodeNotInstalled, "%s is not installed\n%s", call.Address, initAdvice)
		}
		call.Unlisted, call.Vendored = found.Unlisted, found.Vendored
		return found.Installed, nil
	}
	changed, err := l.loadFrom(&Module{Key: t.Root.Key, Installed: t.Root.Installed})
	if err != nil {
		return nil, err
	}
	// A partial load goes on past an error, but only those that the tree had already are expected.
	wasMissing := map[string]bool{}
	for _, missing := range t.Missing {
		wasMissing[missing.Address] = true
	}
	for _, missing := range changed.Missing {
		if !wasMissing[missing.Address] {
			return nil, missing
		}
	}
	changed.Missing = t.Missing
	return changed, nil
}

// fileNames returns the names of the files in a folder, given by its real path, as this loader sees them.
func (l *loader) fileNames(dir string) ([]string, error) {
	read := l.authoredEntries
	if l.options.AsPatched {
		read = l.files.ReadDir
	}
	entries, err := read(dir)
	names := visibleFiles(entries)
	for path, content := range l.replaced {
		if name := filepath.Base(path); filepath.Dir(path) == dir && !strings.HasPrefix(name, ".") {
			names = slices.DeleteFunc(names, func(other string) bool { return other == name })
			if content != nil {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names, err
}

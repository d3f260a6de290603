package module

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// listFolder returns the sorted names of the files that an engine reads in a module's directory,
// and the first one there that only OpenTofu reads.
func listFolder(files host.Files, dir string, as Engine) (read []string, tofuFile string, err error) {
	entries, err := files.ReadDir(dir)
	read, tofuFile = selectConfig(as, visibleFiles(entries))
	return read, tofuFile, err
}

func visibleFiles(entries []fs.DirEntry) []string {
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// selectConfig is listFolder for the sorted names of a folder's files.
func selectConfig(as Engine, names []string) (read []string, tofuFile string) {
	if i := slices.IndexFunc(names, func(name string) bool {
		_, found := splitExtension(name)
		return found.kind == ConfigKind && found.hides != ""
	}); i >= 0 {
		tofuFile = names[i]
	}
	return ReadBy(as, ConfigKind, names), tofuFile
}

// parseConfigFile parses the content of the file at path, which messages call name.
func parseConfigFile(path, name string, content []byte) (*File, error) {
	f, err := ParseFile(name, content)
	if err != nil {
		return nil, err
	}
	stem, _ := splitExtension(filepath.Base(path))
	f.Path, f.Override = path, stem == "override" || strings.HasSuffix(stem, "_override")
	return f, nil
}

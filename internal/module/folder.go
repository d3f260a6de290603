package module

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// HasConfig reports whether a folder has a file that an engine takes for configuration. OpenTofu takes the most.
func HasConfig(files host.Files, dir string, as Engine) bool {
	// With the separator, the system refuses what is no folder, and does not wait on a pipe.
	entries, _ := files.ReadDir(dir + string(filepath.Separator))
	return len(ReadBy(as, ConfigKind, visibleFiles(entries))) > 0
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

// selectConfig takes the sorted names of a folder's files. It returns those that an engine reads, and the first that
// only OpenTofu reads.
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
	f, err := parseUnlessInUse(name, content)
	if err != nil {
		return nil, err
	}
	stem, _ := splitExtension(filepath.Base(path))
	f.Path, f.Override = path, stem == "override" || strings.HasSuffix(stem, "_override")
	return f, nil
}

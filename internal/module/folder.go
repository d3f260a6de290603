package module

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listFolder returns the sorted names of the files that an engine reads in a module's directory,
// and the first one there that only OpenTofu reads.
func listFolder(dir string, as Engine) (read []string, tofuFile string, err error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		switch stem, extension := splitExtension(name); extension {
		case ".tofu", ".tofu.json":
			if tofuFile == "" {
				tofuFile = name
			}
			if as == OpenTofu {
				read = append(read, name)
			}
		case ".tf", ".tf.json":
			if _, hidden := slices.BinarySearch(names, stem+".tofu"+extension[len(".tf"):]); !hidden || as != OpenTofu {
				read = append(read, name)
			}
		}
	}
	return read, tofuFile, err
}

// splitExtension counts .json as part of the extension before it.
func splitExtension(name string) (stem, extension string) {
	native := strings.TrimSuffix(name, ".json")
	stem = strings.TrimSuffix(native, filepath.Ext(native))
	return stem, name[len(stem):]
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

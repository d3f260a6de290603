package module

import (
	"os"
	"slices"
	"strings"
)

// A folder is the names of the files that one engine reads in a module's directory, in the order that it does.
type folder struct {
	primary, overrides []string
	// tofuFile is the first file that only OpenTofu reads, whichever the engine.
	tofuFile string
}

func listFolder(dir string, as engine) (folder, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}

	var found folder
	for _, name := range names {
		native := strings.TrimSuffix(name, ".json")
		stem, forTofu := strings.CutSuffix(native, ".tofu")
		if forTofu {
			if found.tofuFile == "" {
				found.tofuFile = name
			}
			if as != openTofu {
				continue
			}
		} else {
			stem = strings.TrimSuffix(native, ".tf")
			_, hidden := slices.BinarySearch(names, stem+".tofu"+name[len(native):])
			if stem == native || hidden && as == openTofu {
				continue
			}
		}
		if stem == "override" || strings.HasSuffix(stem, "_override") {
			found.overrides = append(found.overrides, name)
		} else {
			found.primary = append(found.primary, name)
		}
	}
	return found, err
}

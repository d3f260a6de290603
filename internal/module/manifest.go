package module

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/atomicfile"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Installed is a module's entry in the manifest.
type Installed struct {
	// Source is in the engine's normal form: with the registry's host, and with shorthands spelt out.
	Source string
	// Version is empty but for a module from a registry.
	Version string `json:",omitempty"`
	// Dir is what path.module gives. It is relative to the working directory unless TF_DATA_DIR is absolute.
	Dir string
	// Root is the absolute path of the package, where a Locator names it. The manifest's packages are in ModulesDir.
	Root string `json:"-"`
}

// A manifest is modules.json by key. It keeps the entries of calls that are gone, so it is only for looking up.
type manifest map[string]Installed

// WriteManifest replaces the list of installed modules, which is by key. The engines take a source in any spelling.
func WriteManifest(workDir string, installed map[string]Installed) error {
	type entry struct {
		Key string
		Installed
	}
	entries := []entry{{Installed: Installed{Dir: "."}}}
	for _, key := range slices.Sorted(maps.Keys(installed)) {
		if key != "" {
			entries = append(entries, entry{key, installed[key]})
		}
	}
	content, err := json.Marshal(map[string][]entry{"Modules": entries})
	if err != nil {
		return err
	}
	return atomicfile.Write(ManifestPath(workDir), content)
}

// ManifestPath returns where the list of installed modules is.
func ManifestPath(workDir string) string { return manifestIn(DataDir(workDir)) }

func manifestIn(dataDir string) string { return filepath.Join(dataDir, "modules", "modules.json") }

// ReadManifest returns the list of installed modules by key. It can have entries of calls that are gone.
func ReadManifest(workDir string) (map[string]Installed, error) {
	return readManifest(host.Disk, workDir)
}

func readManifest(files host.Files, workDir string) (manifest, error) {
	path := manifestIn(dataDirIn(files, workDir))
	content, err := host.ReadFile(files, path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(content) == 0 {
		// A root that calls nothing has none. An init that is killed can leave an empty one, which the engines accept.
		return manifest{}, nil
	}
	if err != nil {
		return nil, diag.Errorf(CodeUnreadable, "The list of installed modules cannot be read\n%v", err)
	}
	installed, err := parseManifest(content)
	if err != nil {
		return nil, diag.Errorf(CodeUnreadable,
			"The list of installed modules is not in a form that guard understands\n"+
				"In %s, %v. Delete it and run init again. If that does not help, this engine needs a newer guard.",
			path, err)
	}
	return installed, nil
}

func parseManifest(content []byte) (manifest, error) {
	var file struct {
		Modules []struct {
			Key *string
			Installed
		}
	}
	if json.Unmarshal(content, &file) != nil || file.Modules == nil {
		return nil, errors.New(`there is no valid JSON object with a list "Modules"`)
	}
	installed := make(manifest, len(file.Modules))
	for i, entry := range file.Modules {
		if entry.Key == nil || *entry.Key != "" && (entry.Source == "" || entry.Dir == "") {
			return nil, fmt.Errorf("entry %d lacks its Key, Source or Dir", i+1)
		}
		if _, twice := installed[*entry.Key]; twice {
			return nil, fmt.Errorf("the key %q is there twice", *entry.Key)
		}
		installed[*entry.Key] = entry.Installed
	}
	return installed, nil
}

package module

import (
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// LoadOwn returns the user's own modules, as their author wrote them: the root module, the modules under test,
// and the local modules that those call. It needs no init, and leaves out whatever cannot be read.
func LoadOwn(workDir string, as Engine) []*Module {
	// Without the list of installed modules, only the modules under test are missing.
	listed, _ := readManifest(host.Disk, workDir)
	installed := &installation{files: host.Disk, workDir: workDir, modulesDir: ModulesDir(workDir)}
	l := newLoader(installed, Options{Partial: true}, as)
	pending := []*Module{{Installed: Installed{Dir: "."}}}
	for _, key := range listed.testRuns() {
		pending = append(pending, &Module{Key: key, Installed: listed[key]})
	}

	var own []*Module
	seen := map[*Config]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		mod := pending[0]
		if mod.Config == nil && !mod.InPackage() {
			mod.Path = Absolute(workDir, mod.Installed.Dir)
			mod.Config, _ = l.config(mod)
		}
		if mod.Config == nil || seen[mod.Config] {
			continue
		}
		own, seen[mod.Config] = append(own, mod), true
		for _, name := range slices.Sorted(maps.Keys(mod.Config.Calls)) {
			if call := mod.Config.Calls[name]; call.Source.Literal && IsLocal(call.Source.Text) {
				if child, err := l.child(mod, call); err == nil {
					pending = append(pending, child)
				}
			}
		}
	}
	return own
}

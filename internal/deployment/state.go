package deployment

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

const (
	defaultWorkspace = "default"
	defaultStateFile = "terraform.tfstate"
)

// A stateName is equal for the settings of two backends that keep the same states. It can hold a secret.
type stateName string

// stateSettings has the settings that tell a backend's states apart. The last is the one that each root module has
// for itself. A backend that lacks one gets it from init, so guard cannot tell its state.
var stateSettings = map[string][]string{
	"azurerm": {"storage_account_name", "container_name", "key"},
	"consul":  {"address", "path"},
	"cos":     {"bucket", "prefix", "key"},
	"gcs":     {"bucket", "prefix"},
	"http":    {"address"},
	"oss":     {"bucket", "prefix", "key"},
	"remote":  {"organization", "workspaces.name"},
	"s3":      {"bucket", "key"},
}

// furtherSettings tell states apart too, where they are set.
var furtherSettings = []string{"datacenter", "endpoint", "endpoints.s3", "workspace_key_prefix"}

// settingAt returns one such as workspaces.name, where workspaces can be an object or a block. Of several objects, the
// first that has it counts.
func settingAt(path string, settings ...*eval.Value) (value *eval.Value) {
	for _, value = range settings {
		for name := range strings.SplitSeq(path, ".") {
			if blocks := value.Elements(); len(blocks) == 1 && !value.IsKeyed() {
				value = blocks[0]
			}
			value = value.Get(name)
		}
		if !value.IsNull() {
			break
		}
	}
	return value
}

// nameOfState takes the folder where a relative path starts, which is empty if that is not known.
func nameOfState(backend, dir string, settings ...*eval.Value) (name stateName, isKnown bool) {
	if backend == "local" {
		value := settingAt("path", settings...)
		path, _ := eval.Text(value.Value)
		path = module.Absolute(dir, filepath.FromSlash(cmp.Or(path, defaultStateFile)))
		return stateName(path), value.IsKnown() && filepath.IsAbs(path)
	}
	parts := []string{backend}
	for _, path := range slices.Concat(stateSettings[backend], furtherSettings) {
		value := settingAt(path, settings...)
		text, _ := eval.Text(value.Value)
		if !value.IsKnown() || text == "" && !slices.Contains(furtherSettings, path) {
			return "", false
		}
		parts = append(parts, strings.Trim(text, "/"))
	}
	return stateName(fmt.Sprintf("%q", parts)), stateSettings[backend] != nil
}

// A backend is where a root module keeps its states.
type backend struct {
	name stateName
	// at is the line to edit, and isCertain says that no default or variable of the environment has a say in the name.
	at        hcl.Range
	isCertain bool
	// kind is as in "s3". Of the objects in settings, the first that has an attribute counts.
	kind     string
	settings []*eval.Value
}

// backend takes the settings of a unit's remote_state over those of the module's own block, as init does.
func (d *Deployment) backend() (found backend, isKnown bool) {
	kind, dir, settings := "local", d.Tree.WorkDir, []*eval.Value{eval.Object(nil)}
	for _, terraform := range d.Tree.Root.Config.OtherBlocks("terraform") {
		for _, block := range slices.Concat(terraform.Blocks("backend"), terraform.Blocks("cloud")) {
			kind, found.at = append(slices.Clip(block.Labels), "remote")[0], block.Range
			settings[0] = d.Root.With(nil).Body(&block.Body)
			if own := stateSettings[kind]; own != nil && block.Arguments[own[len(own)-1]] != nil {
				found.at = block.Arguments[own[len(own)-1]].Range
			}
		}
	}
	if unit := d.Definition.Unit; unit != nil {
		if dir = ""; !unit.RemoteState.IsNull() {
			kind, _ = eval.Text(unit.RemoteState.Get("backend").Value)
			settings, found.at = slices.Insert(settings, 0, unit.RemoteState.Get("config")), unit.RemoteState.At
		}
	}
	found.isCertain = !slices.ContainsFunc(append(slices.Clip(stateSettings[kind]), "path"), func(path string) bool {
		return settingAt(path, settings...).Basis() != 0
	})
	found.kind, found.settings = kind, settings
	found.name, isKnown = nameOfState(kind, dir, settings...)
	return found, isKnown
}

// State returns a text that two deployments have in common only if they keep the same state, and the line that says
// where. isKnown is false for the file that a root module without a backend has.
func (d *Deployment) State() (state string, at hcl.Range, isKnown bool) {
	found, isKnown := d.backend()
	if unit := d.Definition.Unit; !isKnown || !found.isCertain || found.at.Filename == "" || unit != nil && unit.MayChooseState() {
		return "", at, false
	}
	workspace, isSelected := eval.Text(d.Root.Workspace().Value)
	if !isSelected && slices.ContainsFunc(d.Tree.Root.Config.Files, usesWorkspaces) {
		return "", at, false
	}
	return string(found.name) + cmp.Or(workspace, defaultWorkspace), found.at, true
}

// StateSettings returns all that the configuration says of where the state is, and the line that says it, which is
// zero without a backend. It serves where State is not known: init may supply the bucket, and the key still shows.
func (d *Deployment) StateSettings() (settings *eval.Value, at hcl.Range) {
	found, _ := d.backend()
	parts := []*eval.Value{eval.Derived(cty.StringVal(found.kind)), eval.Derived(cty.StringVal(d.Definition.Workspace))}
	if stateSettings[found.kind] == nil {
		return eval.Tuple(append(parts, found.settings...)), found.at
	}
	for _, path := range slices.Concat(stateSettings[found.kind], furtherSettings, []string{"workspaces.prefix", "workspaces.tags"}) {
		parts = append(parts, settingAt(path, found.settings...))
	}
	return eval.Tuple(parts), found.at
}

func usesWorkspaces(file *module.File) bool {
	return bytes.Contains(file.Source, []byte(".workspace")) || bytes.Contains(file.Source, []byte("workspace_key_prefix"))
}

// findOwners searches the git repository, or else the folder of the settings, or else the working directory.
func (r *Repository) findOwners() map[stateName][]string {
	top := RealDir(r.files, r.workDir)
	if r.settings != nil {
		top = cmp.Or(r.settings.Dir, top)
	}
	dirs, _, _ := r.search([]string{cmp.Or(roots.RepositoryTop(r.files, top), top)}) // What cannot be read keeps no state.
	names := make([]stateName, len(dirs))
	roots.InParallel(dirs, func(i int, dir string) {
		if opened, err := r.openForBackend(dir); err == nil {
			if found, isKnown := opened.backend(); isKnown {
				names[i] = found.name
			}
		}
	})
	owners := map[stateName][]string{}
	for i, name := range names {
		owners[name] = append(owners[name], RealDir(r.files, dirs[i]))
	}
	return owners
}

var mayHaveBackend = regexp.MustCompile(`\b(backend|cloud)"?\s*["{:\w]`)

// openForBackend reads no other root. Of a root module, it parses only the files that can have a backend.
func (r *Repository) openForBackend(dir string) (*Deployment, error) {
	if dir = RealDir(r.files, dir); r.IsUnit(dir) {
		return openUnit(r.units.Read(dir, nil), Options{Files: r.files, Shared: r.options.Shared})
	}
	contents := map[string][]byte{filepath.Join(dir, emptyFile): {}}
	entries, err := r.files.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); module.KindOf(entry.Name()) == module.ConfigKind {
			if content, _ := module.ReadRegularFrom(r.files, path); mayHaveBackend.Match(content) {
				contents[path] = content
			}
		}
	}
	return OpenAuthored(dir, Options{Files: host.Memory(contents, nil), LikelyEngine: module.OpenTofu})
}

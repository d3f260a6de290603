package deployment

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment/terragrunt"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Repository opens root modules and Terragrunt units so that each sees the outputs of the others. It is safe for
// concurrent use.
type Repository struct {
	files    host.Files
	workDir  string
	settings *Settings
	options  Options
	units    *terragrunt.Reader
	// owners has the root modules and units that keep each state. It takes a search of the whole repository, so it is
	// made only when a terraform_remote_state asks.
	owners func() map[stateName][]string

	// mutex guards the rest. isCompleted has the folders that are audited alone, though Terragrunt runs their files only
	// with others: a module that a unit takes from a release of this repository, and what lies beside an included file.
	mutex       sync.Mutex
	isCompleted map[string]bool
	outputs     map[OtherRoot]*eval.Outputs
}

// NewRepository takes the folder where the names of root modules start, and the options for all that it opens.
// settings can be nil.
func NewRepository(workDir string, settings *Settings, options Options) *Repository {
	options.Shared = cmp.Or(options.Shared, module.NewSharedFiles())
	files := cmp.Or(options.Files, host.Disk)
	r := &Repository{
		files: files, workDir: workDir, settings: settings, options: options,
		units: terragrunt.NewReader(files), outputs: map[OtherRoot]*eval.Outputs{}, isCompleted: map[string]bool{},
	}
	r.owners = sync.OnceValue(r.findOwners)
	return r
}

// Open is OpenAuthored for a root module or a unit.
func (r *Repository) Open(dir string) (*Deployment, error) {
	options := r.optionsFor(dir)
	if options.Providers != nil {
		options.Providers.warmUp(r.files, RealDir(r.files, dir))
	}
	return r.openWith(dir, options, r.units, r.newChain().outputsOf)
}

// OpenIn is Open for a caller that wants to know all that a root module reads: its files through a view of the
// repository's, and the outputs of others through onRead. It starts no provider.
func (r *Repository) OpenIn(view host.Files, dir string, onRead func(OtherRoot)) (*Deployment, error) {
	options, others := r.optionsFor(dir), r.newChain()
	options.Files, options.Providers = view, nil
	return r.openWith(dir, options, terragrunt.NewReader(view), func(other OtherRoot) *eval.Outputs {
		onRead(other)
		return others.outputsOf(other)
	})
}

func (r *Repository) optionsFor(dir string) Options {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	options := r.options
	options.isPartial = r.isCompleted[RealDir(r.files, dir)]
	return options
}

// IsUnit reports whether a folder is a Terragrunt unit. One whose deployments the settings declare is not, and neither
// is a terragrunt.hcl that has no module, as it is only there to be included.
func (r *Repository) IsUnit(dir string) bool {
	dir = RealDir(r.files, dir)
	outline := r.units.Outline(dir)
	return outline != nil && !r.settings.Declares(dir) && (outline.HasSource || HoldsConfiguration(r.files, dir))
}

// IsDeclared reports whether a folder is certain to be deployed: as a unit, or because the settings say so.
func (r *Repository) IsDeclared(dir string) bool {
	return r.settings.Declares(RealDir(r.files, dir)) || r.IsUnit(dir)
}

// Candidates returns the folders in and below some others that can be root modules or units. A module that a unit runs
// is none, since it may need the files that the unit generates.
func (r *Repository) Candidates(tops []string) (dirs []string, failures []roots.Report) {
	dirs, completed, failures := r.search(tops)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, dir := range completed {
		r.isCompleted[dir] = true
	}
	return dirs, failures
}

// TakeSearchOf spares calling Candidates where another revision has done so, and has the same folders.
func (r *Repository) TakeSearchOf(other *Repository) { r.isCompleted = maps.Clone(other.isCompleted) }

// search is Candidates without a lasting effect, so that a search in the midst of a run changes no other audit. It also
// returns the folders that belong in isCompleted.
func (r *Repository) search(tops []string) (dirs, completed []string, failures []roots.Report) {
	dirs, failures = r.settings.candidates(r.files, tops)
	realDirs := make([]string, len(dirs))
	roots.InParallel(dirs, func(i int, dir string) {
		realDirs[i] = RealDir(r.files, dir)
		r.units.Outline(realDirs[i])
	})
	isIncluded, isRun := map[string]bool{}, map[string]bool{}
	for _, dir := range realDirs {
		if outline := r.units.Outline(dir); outline != nil {
			for _, file := range outline.Included {
				isIncluded[file] = isIncluded[file] || filepath.Dir(file) != dir
			}
		}
	}
	// A terragrunt.hcl that others include runs nothing itself, even if it names a source.
	runs := func(dir string) bool { return r.IsUnit(dir) && !isIncluded[filepath.Join(dir, roots.UnitFile)] }
	for _, dir := range realDirs {
		if outline := r.units.Outline(dir); runs(dir) {
			isRun[outline.Module] = true
			if outline.Completes != "" {
				completed = append(completed, filepath.Join(roots.RepositoryTop(r.files, dir), outline.Completes))
			}
		}
	}
	completed = slices.DeleteFunc(completed, runs)
	var kept []string
	for i, dir := range realDirs {
		switch {
		case r.settings.Declares(dir), runs(dir), !isRun[dir] && r.units.Outline(dir) == nil:
			kept = append(kept, dirs[i])
		case !isRun[dir] && HoldsConfiguration(r.files, dir):
			// What lies beside an included file is often a part that the units generate.
			kept, completed = append(kept, dirs[i]), append(completed, dir)
		}
	}
	return kept, completed, failures
}

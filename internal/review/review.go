// Package review says what the working tree does to every deployment, compared with a git revision, which it takes for
// what is deployed. It needs no state and no credentials.
//
// It has three steps. A survey opens each root module, and notes which deployments read a file that has changed. Those
// are then paired with the base's. Each pair is compared by package change, and audited for what is new.
package review

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Request says what to review. Its Files, which must be set, and its Settings are those of the working tree.
type Request struct {
	audit.Request

	Base *Base
}

// A Result is a finished review.
type Result struct {
	// Report has the findings that are new. Its coverage is that of the affected deployments.
	audit.Report

	// Deployments has those of the working tree, by name.
	Deployments []Deployment
}

// A Deployment is what a change does to one deployment.
type Deployment struct {
	// Root is the path of the root module or the unit, from the working directory. Dir is where the file names of its
	// changes start.
	Name, Root, Dir string
	// Workspace and VarFiles say how to plan it.
	Workspace string
	VarFiles  []string
	// IsAffected is false only if nothing that it reads has changed.
	IsAffected bool
	// IsNew is set if the base lacks it.
	IsNew   bool
	Changes []Change
}

// A reviewer is what the steps share.
type reviewer struct {
	Request

	changed       changedFiles
	before, after *revision
	// surveys has the root modules of the working tree, by real path.
	surveys map[string]*survey
	// outputs has the outputs that may change, of each root module that another reads. It is complete before any
	// deployment is compared.
	outputs map[deployment.OtherRoot]changedOutputs
}

// A revision is the repository as one side has it.
type revision struct {
	*deployment.Repository

	files    host.Files
	settings *deployment.Settings
}

// Run reviews every deployment in and below the working directory.
func Run(request Request) (Result, error) {
	// Nobody runs init in a hundred root modules, and the base has never seen it.
	request.SkipUninstalled = true
	r := &reviewer{
		Request: request, changed: changedFilesOf(request.Base, request.Files, deployment.RealDir(request.Files, request.WorkDir)),
		surveys: map[string]*survey{}, outputs: map[deployment.OtherRoot]changedOutputs{},
	}
	options := request.DeploymentOptions()
	options.Recipes, options.Shared = true, module.NewSharedFiles()
	open := func(files host.Files, settings *deployment.Settings) *revision {
		options.Files = files
		return &revision{deployment.NewRepository(request.WorkDir, settings, options), files, settings}
	}
	earlier := host.Substituted(request.Files, request.Base.Earlier)
	r.Settings = request.Settings.Opposite(func(dir string) (*deployment.Deployment, error) { return r.before.Open(dir) })
	r.after = open(request.Files, r.Settings)
	r.before = open(earlier, request.Settings.AsOf(earlier, request.WorkDir).Opposite(r.after.Open))

	current, failures := r.surveyAll(r.after)
	if !r.changed.hasOtherRoots {
		r.before.TakeSearchOf(r.after.Repository)
	}
	for _, root := range current {
		r.surveys[deployment.RealDir(r.Files, root.dir)] = root
	}
	for _, root := range current {
		r.followOtherRoots(root)
	}
	removed := r.pair(current)
	if len(current) == 0 && len(removed) > 0 {
		// The last root module here is gone, which is no mistake in the path.
		failures = nil
	}

	result, audited := r.reviewAll(current)
	result.Report = audit.Combine(append(slices.Concat(audited, r.warnOfRemoved(removed)), r.warnOfUnread(current)), failures)
	slices.SortFunc(result.Deployments, func(a, b Deployment) int { return strings.Compare(a.Name, b.Name) })
	return result, request.Base.failure()
}

// reviewAll compares and audits the affected deployments, one root module on each core at a time.
func (r *reviewer) reviewAll(current []*survey) (result Result, audited []audit.Audited) {
	reviewed := make([][]Deployment, len(current))
	audited = make([]audit.Audited, len(current))
	roots.InParallel(current, func(i int, root *survey) { reviewed[i], audited[i] = r.reviewRoot(root) })

	// A state or a name that is newly claimed can belong to any other deployment.
	if slices.ContainsFunc(audited, audit.Audited.HasNewClaims) {
		others := make([]audit.Audited, len(current))
		roots.InParallel(current, func(i int, root *survey) {
			if alone, err := r.after.Open(root.dir); err == nil {
				others[i] = audit.Claims(root.dir, alone, r.Request.Request, func(one deployment.Definition) bool {
					return !root.entryOf(one).isReviewed()
				})
			}
		})
		audited = append(audited, others...)
	}
	return Result{Deployments: slices.Concat(reviewed...)}, audited
}

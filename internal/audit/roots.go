package audit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Report is what the audit of some root modules found, and what it left out.
type Report struct {
	Roots    []roots.Report
	Coverage Coverage
}

// Folders audits each deployment of the root module in each folder or, if recursive, of every root module in and below
// them. A root that cannot be read does not stop the others. A mistake that several deployments have is reported once.
func Folders(dirs []string, recursive bool, request Request) Report {
	repository := deployment.NewRepository(request.WorkDir, request.Settings, request.DeploymentOptions())
	request.isAmongOthers = recursive || len(dirs) > 1
	visit := func(dir string) (*module.Tree, auditedRoot) {
		opened, err := openRoot(dir, repository)
		if err != nil {
			return nil, unreadableRoot(dir, err, request)
		}
		return opened.Tree, auditRoot(dir, opened, request)
	}
	var failures []roots.Report
	var results []auditedRoot
	if recursive {
		var candidates []string
		candidates, failures = repository.Candidates(dirs)
		results = roots.Visit(host.Disk, candidates, repository.IsDeclared, visit)
	} else {
		dirs = withoutRepeats(dirs)
		results = make([]auditedRoot, len(dirs))
		roots.InParallel(dirs, func(i int, dir string) { _, results[i] = visit(dir) })
	}
	return reportOn(results, failures)
}

// reportOn settles the audits of some root modules. failures are the folders that could not be searched.
func reportOn(results []auditedRoot, failures []roots.Report) Report {
	report := Report{Roots: failures}
	// A TF_VAR_ name can be meant for a root module that -deployment leaves out.
	forgetSharedEnvironment(results)
	results = slices.DeleteFunc(results, func(result auditedRoot) bool { return len(result.deployments) == 0 })
	settleClaims(results)

	// Baselines come only now, so that they see the roots in order, and no folder that turned out to be a called module.
	merged, hasSeveral := newMerger(), len(results)+len(report.Roots) > 1
	for _, result := range results {
		if !result.isBystander {
			report.Coverage.add(result)
		}
		ofRoot := result.ofRoot.shown()
		for _, one := range result.deployments {
			found := roots.Report{Dir: result.dir, Diagnostics: sortedOnce(append(one.shown(), ofRoot...))}
			if hasSeveral {
				found.NameRoot()
			}
			merged.add(one.name, found)
		}
	}
	for _, result := range results {
		found := sortedOnce(merged.of(result.dir))
		report.Roots = append(report.Roots, roots.Report{Dir: result.dir, Diagnostics: found})
		report.Coverage.countUndecided(found)
	}
	return report
}

// withoutRepeats keeps the first mention of each folder, as of app in "app ./app/".
func withoutRepeats(dirs []string) []string {
	return lists.DistinctBy(slices.Clone(dirs), func(dir string) string {
		absolute, _ := filepath.Abs(dir) // Without a current directory, no root module can be read.
		return absolute
	})
}

func openRoot(dir string, repository *deployment.Repository) (*deployment.Deployment, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, diag.Errorf(module.CodeUnreadable, "There is no folder %s\nCheck the path.", dir)
	case err == nil && !info.IsDir():
		return nil, diag.Errorf(module.CodeUnreadable, "%s is not a folder\nName the folder of a root module. "+
			"Give a variables file with -var-file.", dir)
	}
	return repository.Open(dir)
}

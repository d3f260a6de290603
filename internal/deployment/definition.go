package deployment

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment/terragrunt"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// An Origin is how guard knows of a deployment, and so how sure it is of the inputs.
type Origin int

const (
	// Alone is a root module as a plan with the same command line would see it.
	Alone Origin = iota
	// Discovered is a root module with one variables file that lies beside it. The real run may add other inputs.
	Discovered
	// Declared is one that .guard.hcl describes, with all its inputs.
	Declared
	// OfUnit is a Terragrunt unit.
	OfUnit
)

// A Definition says which inputs one deployment of a root module gets. The zero value is the root module alone.
type Definition struct {
	Origin Origin
	// Label tells it from the root module's other deployments. It is a workspace or a variables file, and can be empty.
	Label string
	// Inputs come before the -var options of the command line.
	Inputs    []eval.Option
	Workspace string
	// Unit is set for the origin OfUnit, and has the inputs.
	Unit *terragrunt.Unit
}

// Name returns the name that users know the deployment by, such as envs/app:prod.tfvars, given the root module's path.
func (d Definition) Name(root string) string {
	return strings.TrimSuffix(root+":"+d.Label, ":")
}

// Definitions returns the deployments of a root module that has been opened alone: those that the settings declare, or
// else itself and one for each variables file beside it. With a -var-file it has only itself, and so has a unit.
func (d *Deployment) Definitions(settings *Settings) []Definition {
	if d.Definition.Unit != nil {
		return []Definition{d.Definition}
	}
	// A file from TF_CLI_ARGS goes to each declared deployment, as it does to their plans.
	if declared := settings.declaredFor(d.Tree); declared != nil && !hasVarFile(typedOptions(d.options.Variables)) {
		return declared
	}
	if hasVarFile(d.options.Variables) {
		return []Definition{{}}
	}
	return append([]Definition{{}}, discover(d.Tree, settings)...)
}

// PossibleDefinitions is Definitions for a root module that cannot be opened. As its variables are not known, any
// variables file beside it may be a deployment.
func PossibleDefinitions(dir string, variables []eval.Option, settings *Settings) []Definition {
	switch dir = RealDir(host.Disk, dir); {
	case settings.Declares(dir) && !hasVarFile(typedOptions(variables)):
		return slices.Clone(settings.declared[dir])
	case hasVarFile(variables):
		return []Definition{{}}
	}
	return append([]Definition{{}}, filesBeside(host.Disk, dir, settings)...)
}

func hasVarFile(variables []eval.Option) bool {
	return slices.ContainsFunc(variables, func(option eval.Option) bool { return option.VarFile != "" })
}

// As returns a deployment of the same modules, with the inputs of a definition before its own. The two share all that
// does not depend on inputs: the parsed files, and the graph.
func (d *Deployment) As(definition Definition) *Deployment {
	options := d.options
	options.Definition = definition
	if d.downloaded != nil {
		other := d.downloaded.open(options)
		other.downloaded = d.downloaded
		return other
	}
	other := Of(d.Tree, options)
	other.Graph = d.Graph
	return other
}

// A Selection is the patterns of -deployment. It picks every deployment if it has none.
type Selection struct {
	patterns []string

	// mutex guards the rest, as several root modules are audited at once.
	mutex   sync.Mutex
	matched map[string]bool
	offered []string
}

// Select takes patterns in which * stands for any text.
func Select(patterns []string) *Selection {
	return &Selection{patterns: patterns, matched: map[string]bool{}}
}

// Pick returns those of a root module's deployments whose name matches, or whose root or label does by itself.
func (s *Selection) Pick(root string, definitions []Definition) []Definition {
	if s == nil || len(s.patterns) == 0 {
		return definitions
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.DeleteFunc(definitions, func(definition Definition) bool {
		s.offered = append(s.offered, definition.Name(root))
		names, isPicked := []string{definition.Name(root), root, definition.Label}, false
		for _, pattern := range s.patterns {
			// A shell completes the name of a folder with a slash.
			if slices.ContainsFunc(names, addrs.NewPattern(path.Clean(filepath.ToSlash(pattern))).Matches) {
				s.matched[pattern], isPicked = true, true
			}
		}
		return !isPicked
	})
}

// Unmatched returns an error for the first pattern that has picked nothing, or nil.
func (s *Selection) Unmatched() error {
	for _, pattern := range s.patterns {
		if !s.matched[pattern] {
			const mostListed = 20
			slices.Sort(s.offered)
			return diag.Errorf(CodeUnknownDeployment, "No deployment matches %q\n%s", pattern, cmp.Or(
				diag.DidYouMean(pattern, s.offered),
				"The deployments here are:\n  "+strings.Join(diag.Abridged(s.offered, mostListed, "other"), "\n  ")))
		}
	}
	return nil
}

// RootName returns the path of a root module from the folder where names start, with forward slashes.
func RootName(top, dir string) string {
	resolve := func(name string) string { return RealDir(host.Disk, name) }
	// Only the way to the root is resolved, as a root that is a link has the link's name.
	name := filepath.Join(resolve(filepath.Dir(filepath.Clean(dir))), filepath.Base(dir))
	if resolve(dir) == resolve(top) {
		return "."
	}
	return module.Relative(resolve(top), name)
}

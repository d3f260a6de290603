package inputs

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// MisspeltEnvironment finds TF_VAR_regoin where var.region is not set. One environment often serves many root modules,
// so a name that is merely not declared is no mistake. During a plan, guard cannot tell which variables are set.
var MisspeltEnvironment = &rule.Rule{
	Name:  "misspelt-environment",
	Doc:   "A TF_VAR_ name is nearly that of a variable that is not set.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan,
	Check: checkEnvironment,
}

const environmentPrefix = "TF_VAR_"

// unset has the sorted names of the root variables that get no value, whether they have a default or not.
var unset = rule.NewAnalysis(func(pass *rule.Pass) []string {
	variables := maps.Clone(pass.Tree.Root.Config.Variables)
	for _, assignment := range pass.Assignments {
		// The environment is the usual way for the real run to set an external variable.
		if !assignment.External {
			delete(variables, assignment.Name)
		}
	}
	return slices.Sorted(maps.Keys(variables))
})

func checkEnvironment(pass *rule.Pass) {
	declared := pass.Tree.Root.Config.Variables
	candidates := unset.Of(pass)
	for _, assignment := range pass.Tree.Files().Environ() {
		written, _, _ := strings.Cut(assignment, "=")
		name, isForVariable := strings.CutPrefix(written, environmentPrefix)
		if !isForVariable || declared[name] != nil || !diag.IsTypo(name, candidates) {
			continue
		}
		meant, _ := diag.Nearest(name, candidates)
		pass.Report(diag.Warningf(CodeUndeclaredVariable,
			"The environment variable %q sets nothing\nThe root module has no variable %q, and %q is not set. Did you mean %s?",
			written, name, meant, environmentPrefix+meant).At(declared[meant].Range).About("var."+name).Of(written, ""))
	}
}

// MisspeltName returns the name after TF_VAR_ that a finding of MisspeltEnvironment is about.
func MisspeltName(found diag.Diagnostic) (name string, isMisspelt bool) {
	name, isMisspelt = strings.CutPrefix(found.Identity.Rule, environmentPrefix)
	return name, isMisspelt && found.Code == CodeUndeclaredVariable
}

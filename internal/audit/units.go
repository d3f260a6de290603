package audit

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/inputs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// unitFiles reports what was found while a unit was read.
var unitFiles = &rule.Rule{
	Name:  "unit-files",
	Doc:   "Terragrunt's files form a cycle or read an output that does not exist, or guard cannot work them out.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan,
	Check: func(pass *rule.Pass) {
		if unit := pass.Definition.Unit; unit != nil {
			// The doubts about the unit's module do not bear on these.
			pass.Findings = append(pass.Findings, unit.Problems()...)
		}
	},
}

// withoutUndeclared is for a root module of which guard lacks a file. That file may declare any name, and read any.
func withoutUndeclared(opened *deployment.Deployment, found diag.Diagnostics) diag.Diagnostics {
	unsure := []diag.Code{values.CodeUnknownReference, inputs.CodeUnreadAttribute}
	if unit := opened.Definition.Unit; unit == nil || unit.MayLackVariables {
		unsure = append(unsure, inputs.CodeUndeclaredVariable)
	}
	isUnsure := func(one diag.Diagnostic) bool { return slices.Contains(unsure, one.Code) }
	// A unit has its note at the line that generates the file.
	if first := slices.IndexFunc(found, isUnsure); first >= 0 && opened.Definition.Unit == nil {
		found = append(found, diag.FromText(diag.CodeUndecided, diag.Note, "Guard cannot tell which names are declared\n"+
			"Terragrunt runs these files together with others, which may declare them.").At(found[first].Range))
	}
	return slices.DeleteFunc(found, isUnsure)
}

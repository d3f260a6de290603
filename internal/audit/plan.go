package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A PlanResult is what the audit of a plan found.
type PlanResult struct {
	// Changed is the number of resources that the plan creates, replaces or updates.
	Changed int
	// Destroyed is the number of objects that the plan destroys, also to replace them.
	Destroyed int
	// Findings are the errors and warnings, sorted by address.
	Findings diag.Diagnostics
	// Undecided has a note for each rule that could not be decided for a resource.
	Undecided diag.Diagnostics
}

// Plan audits a plan that was made from the root module in dir, which need not hold a configuration. It makes no request
// to any cloud. Of the request, it takes Ignore, Errors and Baseline.
func Plan(plan *snapshot.Plan, dir string, request Request) PlanResult {
	planned, occasion := snapshot.OfPlan(plan, dir), rule.WithPlan
	if plan.Failure() != nil {
		occasion = rule.WithFailedPlan
	}
	pass := rule.NewPass(planned.Deployment, occasion)
	pass.Change = change.OfPlan(planned)
	found := pass.Run(rules(request)...).Findings
	if planned.Deployment != nil {
		found = ignore.WithoutCommentedIn(planned.Deployment.Dir(), planned.Deployment.Tree, found)
	}
	if skipped := skippedCodes(pass.Skipped, ignore.NewList(request.Ignore)); len(skipped) > 0 {
		found = append(found, resources.DescribeSkipped(skipped, planned.Unreadable))
	}

	var result PlanResult
	for _, one := range sortedByAddress(request.settle(dir, found)) {
		if one.Code == diag.CodeUndecided {
			result.Undecided = append(result.Undecided, one)
		} else {
			result.Findings = append(result.Findings, one)
		}
	}
	if err := plan.Failure(); err != nil {
		return PlanResult{Findings: append(diag.Diagnostics{diag.FromError(err)}, result.Findings...)}
	}
	for _, one := range pass.Change.Instances {
		if one.After != nil && one.After.IsChanged() {
			result.Changed++
		}
		if one.Destroys() {
			result.Destroyed++
		}
	}
	return result
}

// skippedCodes returns the sorted codes of the skipped checks that the user has not ignored.
func skippedCodes(skipped []rule.Skip, ignored ignore.List) []string {
	codes := map[string]bool{}
	for _, skip := range skipped {
		if !ignored.Covers(skip.Code, skip.Block) {
			codes[string(skip.Code)] = true
		}
	}
	return slices.Sorted(maps.Keys(codes))
}

func sortedByAddress(found diag.Diagnostics) diag.Diagnostics {
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int {
		// What is about the whole plan has no address, and comes last.
		if a.Address == "" || b.Address == "" {
			return cmp.Compare(b.Address, a.Address)
		}
		return cmp.Compare(a.Address, b.Address)
	})
	return found
}

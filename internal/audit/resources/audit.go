// Package plan finds in a plan the mistakes that show only at apply: with zones, address ranges, names and owners.
//
// It reports only what is certain, and only what the plan creates or changes. The rules are rows of data, in rows.go
// and in package facts. A plan does not say which new resource an unknown ID belongs to, so a tracer asks the
// evaluator, which the plan feeds.
package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/ignore"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Request says how to audit a plan.
type Request struct {
	// Dir is the root module that the plan was made from. It need not hold a configuration.
	Dir string
	// Ignore has entries that ignore.Validate accepts.
	Ignore []string
	// Settle, if set, can remove or raise the findings that are not silenced. It gets one for each instance.
	Settle func(diag.Diagnostics) diag.Diagnostics
}

// A Result is what an audit found.
type Result struct {
	// Changed is the number of resources that the plan creates, replaces or updates.
	Changed int
	// Destroyed is the number of objects that the plan destroys, also to replace them.
	Destroyed int
	// Findings are the errors and warnings, sorted by address.
	Findings diag.Diagnostics
	// Undecided has a note for each rule that could not be decided for a resource.
	Undecided diag.Diagnostics
}

// An auditor is one run of the rules over a plan.
type auditor struct {
	*inventory

	tracer  *tracer
	ignored ignore.List
	result  Result

	// undecided has what is already reported, so that nothing is reported twice.
	undecided map[resourceRule]bool
	// skipped has the rules that were undecided for lack of the source.
	skipped         map[string]bool
	providerRegions map[*tfjson.ProviderConfig]string
}

type resourceRule struct {
	resource *resource
	code     diag.Code
}

// loadOptions reads the files as guard patch left them, since the engine planned those.
var loadOptions = module.Options{AsPatched: true, Partial: true}

// newAuditor takes a nil tree where there is no configuration.
func newAuditor(plan *Plan, tree *module.Tree, ignored []string) *auditor {
	inv := newInventory(&plan.document)
	return &auditor{
		inventory: inv, ignored: ignore.NewList(ignored),
		tracer:    &tracer{source: newSource(tree, &plan.document, inv.root), lacksSource: map[*resource]bool{}},
		undecided: map[resourceRule]bool{}, skipped: map[string]bool{},
		providerRegions: map[*tfjson.ProviderConfig]string{},
	}
}

// Audit checks a plan. It reads the configuration, if that is at hand, and makes no request to any cloud.
func Audit(plan *Plan, request Request) Result {
	tree, loadErr := module.LoadWith(request.Dir, loadOptions)
	if loadErr != nil {
		tree = nil
	}
	a := newAuditor(plan, tree, request.Ignore)
	a.checkDeferrals(plan)
	failure := plan.Failure()
	if failure == nil {
		a.checkChanges()
	}
	if tree != nil {
		a.result.Findings = ignore.WithoutCommented(tree, a.result.Findings)
	}
	if len(a.skipped) > 0 {
		a.result.Findings = append(a.result.Findings, describeSkipped(slices.Sorted(maps.Keys(a.skipped)), loadErr))
	}
	a.result.Findings, a.result.Undecided = a.settle(request, a.result.Findings), a.settle(request, a.result.Undecided)
	if failure != nil {
		return Result{Findings: append(diag.Diagnostics{diag.FromError(failure)}, a.result.Findings...)}
	}
	return a.result
}

// settle returns what is shown of all that the rules found.
func (a *auditor) settle(request Request, found diag.Diagnostics) diag.Diagnostics {
	found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
		return a.ignored.Covers(d.Code, addrs.BlockOf(d.Address))
	})
	if request.Settle != nil {
		found = request.Settle(found)
	}
	found = found.Folded()
	slices.SortStableFunc(found, func(a, b diag.Diagnostic) int {
		// What is about the whole plan has no address, and comes last.
		if a.Address == "" || b.Address == "" {
			return cmp.Compare(b.Address, a.Address)
		}
		return cmp.Compare(a.Address, b.Address)
	})
	return found
}

// checkChanges counts what the plan changes, and runs the rules that need a complete plan.
func (a *auditor) checkChanges() {
	for _, r := range a.after {
		if r.isChanged() {
			a.result.Changed++
		}
	}
	for _, change := range a.tracer.plan.ResourceChanges {
		if change.Mode == tfjson.ManagedResourceMode && slices.Contains(change.Change.Actions, tfjson.ActionDelete) {
			a.result.Destroyed++
		}
	}
	a.checkDestroyed()
	a.checkZones()
	a.checkPlacements()
	a.checkRanges()
	a.checkNames()
	a.checkOwners()
}

func describeSkipped(rules []string, loadErr error) diag.Diagnostic {
	cause := "Their modules are not installed, or the files are not those that were planned."
	if loadErr != nil {
		cause = diag.FromError(loadErr).Summary + "."
	}
	return diag.Warningf(CodeRulesSkipped, "Some rules were skipped for lack of the configuration\n"+
		"Skipped for the resources that refer to new networks or subnets: %s. "+
		"A plan does not have the IDs of new resources, so guard follows them through the configuration. %s\n"+
		"Run guard in the root module that the plan was made from, or name that directory with -chdir.",
		diag.Join(rules, "and"), cause).Of(strings.Join(rules, " "), "")
}

// report adds a finding about a path of a resource.
func (a *auditor) report(r *resource, path string, found diag.Diagnostic) {
	found.Identity.Rule = strings.TrimSpace(path + " " + found.Identity.Rule)
	a.result.Findings = append(a.result.Findings, found.About(r.address).At(a.tracer.place(r, path)))
}

// leaveUndecided takes a reason that completes a sentence which ends with "because".
func (a *auditor) leaveUndecided(r *resource, code diag.Code, reason string) {
	if a.undecided[resourceRule{r, code}] || a.ignored.Covers(code, blockAddress(r)) {
		return
	}
	a.undecided[resourceRule{r, code}] = true
	a.result.Undecided = append(a.result.Undecided, diag.Diagnostic{
		Code: diag.CodeUndecided, Severity: diag.Note, Address: r.address,
		Summary: "The rule " + string(code) + " could not be decided for " + r.address,
		Detail:  "That is because " + reason + ".",
	})
}

// leaveUntraced is leaveUndecided for a rule that lacks the network or a subnet that a resource refers to.
func (a *auditor) leaveUntraced(r *resource, code diag.Code, reason string) {
	if a.tracer.lacksSource[r] && !a.ignored.Covers(code, blockAddress(r)) {
		a.skipped[string(code)], reason = true, "the resource's source is missing, or differs from the plan"
	}
	a.leaveUndecided(r, code, reason)
}

// blockAddress returns a resource's address without instance keys.
func blockAddress(r *resource) string {
	address := r.symbol.String()
	for instance := r.module; instance.parent != nil; instance = instance.parent {
		address = "module." + instance.call.name + "." + address
	}
	return address
}

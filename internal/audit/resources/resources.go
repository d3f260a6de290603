// Package resources has the rules about resource instances: the mistakes with zones, address ranges, names and owners
// that show only at apply, and the data that an apply destroys.
//
// The rules read a snapshot, and so work alike on a plan and on a configuration. They report only what is certain, and
// only what an apply creates or changes. What they know of each resource type is data, in package facts.
package resources

import (
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A checker is what the rules share while they check one snapshot.
type checker struct {
	*snapshot.Snapshot

	pass *rule.Pass
	// undecided has the notes that are already made, so that a resource gets one for each code.
	undecided map[resourceRule]bool
}

type resourceRule struct {
	resource *snapshot.Resource
	code     diag.Code
}

var checkerOf = rule.NewAnalysis(func(pass *rule.Pass) *checker {
	return &checker{Snapshot: pass.Snapshot(), pass: pass, undecided: map[resourceRule]bool{}}
})

// newRule declares a rule that reads the snapshot.
func newRule(name, doc string, check func(*checker)) *rule.Rule {
	return &rule.Rule{Name: name, Doc: doc, Runs: rule.WithPlan, Check: func(pass *rule.Pass) { check(checkerOf.Of(pass)) }}
}

// report adds a finding about a path of a resource.
func (c *checker) report(r *snapshot.Resource, path string, found diag.Diagnostic, doubts ...rule.Doubt) {
	found.Identity.Rule = strings.TrimSpace(path + " " + found.Identity.Rule)
	c.pass.Report(found.About(r.Address).At(r.Place(path)), doubts...)
}

// leaveUndecided takes a reason that completes a sentence which ends with "because".
func (c *checker) leaveUndecided(r *snapshot.Resource, code diag.Code, reason string) {
	if !c.undecided[resourceRule{r, code}] {
		c.undecided[resourceRule{r, code}] = true
		c.pass.Undecided(diag.Diagnostic{
			Address: r.Address, Undecides: code,
			Summary: "The rule " + string(code) + " could not be decided for " + r.Address,
			Detail:  "That is because " + reason + ".",
		})
	}
}

// leaveUntraced is leaveUndecided for a rule that lacks the network or a subnet that a resource refers to.
func (c *checker) leaveUntraced(r *snapshot.Resource, code diag.Code, reason string) {
	if r.LacksSource {
		reason = "the resource's source is missing, or differs from the plan"
		c.pass.Skipped = append(c.pass.Skipped, rule.Skip{Code: code, Block: r.At.Block()})
	}
	c.leaveUndecided(r, code, reason)
}

// DescribeSkipped returns the warning that some rules lacked the configuration of a plan. unreadable can be nil.
func DescribeSkipped(rules []string, unreadable error) diag.Diagnostic {
	cause := "Their modules are not installed, or the files are not those that were planned."
	if unreadable != nil {
		cause = diag.FromError(unreadable).Summary + "."
	}
	return diag.Warningf(CodeRulesSkipped, "Some rules were skipped for lack of the configuration\n"+
		"Skipped for the resources that refer to new networks or subnets: %s. "+
		"A plan does not have the IDs of new resources, so guard follows them through the configuration. %s\n"+
		"Run guard in the root module that the plan was made from, or name that directory with -chdir.",
		diag.Join(rules, "and"), cause).Of(strings.Join(rules, " "), "")
}

package resources

import (
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A planReporter has a finding or a note for each instance in a plan, at the resource's own block.
type planReporter struct {
	pass *rule.Pass
	// noted has the notes that are already made, so that a resource gets one for each code.
	noted map[resourceRule]bool
}

type resourceRule struct {
	resource *snapshot.Resource
	code     diag.Code
}

func (p *planReporter) report(found diag.Diagnostic, at party, _ ...party) {
	p.pass.Report(identified(found, at).At(at.Place(at.path)))
}

// identified gives a finding the address and the identity that it has with and without a plan.
func identified(found diag.Diagnostic, at party) diag.Diagnostic {
	found.Identity.Rule = strings.TrimSpace(at.path + " " + found.Identity.Rule)
	return found.About(at.Address)
}

func (p *planReporter) reportPair(found diag.Diagnostic, this, other party) {
	p.pass.Report(placePair(p.pass, found, this, other))
}

func (p *planReporter) leaveUndecided(r *snapshot.Resource, code diag.Code, why obstacle, _ ...party) {
	if why.isUntraced && r.LacksSource {
		why.reason = "the resource's source is missing, or differs from the plan"
		p.pass.Skipped = append(p.pass.Skipped, rule.Skip{Code: code, Block: r.At.Block()})
	}
	if !p.noted[resourceRule{r, code}] {
		p.noted[resourceRule{r, code}] = true
		p.pass.Undecided(describeUndecided(r, code, why))
	}
}

func describeUndecided(r *snapshot.Resource, code diag.Code, why obstacle) diag.Diagnostic {
	return diag.Diagnostic{
		Address: r.Address, Undecides: code,
		Summary: "The rule " + string(code) + " could not be decided for " + r.Address,
		Detail:  "That is because " + why.reason + ".",
	}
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

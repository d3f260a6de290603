package resources

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// Changes finds, where two configurations are compared, what a plan would show by itself: each replacement, a
// prevent_destroy that stops it, and what cannot be decided without it.
var Changes = &rule.Rule{
	Name: "changes", Doc: "Finds the instances that a change replaces, or may replace or destroy.",
	Runs: rule.OfChange, Check: checkChanges,
}

func checkChanges(pass *rule.Pass) {
	set := pass.Change
	lineOf := func(c *change.Instance) string { return diag.Place(set.Blame(c).Range) }
	report := func(code diag.Code, verb string, all []*change.Instance) {
		for _, some := range lists.GroupBy(all, lineOf) {
			reportEach(pass, lineOf(some[0]), some, func(shown []*change.Instance, _ bool) diag.Diagnostic {
				reason, blame := set.WhyDestroyed(shown[0])
				return blame.Apply(diag.Warningf(code, "%s %s\n%s%s", subjectOf(shown), verb, listOf(shown), reason).About(shown[0].Address))
			})
		}
	}
	replaced := set.Replaced()
	report(CodeInstanceReplaced, "replaced", replaced)
	report(CodeDestroyPrevented, "destroyed", slices.DeleteFunc(set.Removed(), func(c *change.Instance) bool { return !set.IsPrevented(c) }))
	names := &checker{set.After, &configurationReporter{pass}}
	for _, c := range replaced {
		// Only a comparison of the arguments shows that the object stays in its place: the two sides share no IDs.
		moves := func(argument change.Argument) bool {
			return argument.Name == "region" || slices.Contains(facts.Of(c.At.Type()).Unique(), argument.Name)
		}
		if this, makesOne := claimOf(c.After); makesOne && !slices.ContainsFunc(c.Arguments, moves) {
			names.checkReplacement(this)
		}
	}
	reportDoubts(pass)
}

// reportDoubts has one note for each line whose effect is undecided, and another if that may be to destroy something.
func reportDoubts(pass *rule.Pass) {
	set := pass.Change
	report := func(address, reason string, blame explain.Blame, mayDestroy, holdsData bool) {
		verb, note := " may change", diag.Diagnostic{Address: address, Detail: reason}
		if mayDestroy {
			verb, note.Undecides = " may be replaced or destroyed", CodeInstanceReplaced
		}
		if mayDestroy && holdsData {
			verb, note.Undecides = verb+", with the loss of data", CodeDataLoss
		}
		note.Summary = address + verb
		note.Group = diag.Group{Key: diag.Place(blame.Range) + verb, Describe: func(members diag.Diagnostics) diag.Diagnostic {
			members = lists.DistinctBy(slices.Clone(members), func(one diag.Diagnostic) string { return one.Address })
			shown := members[0]
			if len(members) > 1 {
				addresses := diag.AbridgedOf(members, mostListed, "", func(one diag.Diagnostic) string { return one.Address })
				shown.Summary = shown.Address + " and " + diag.Count(len(members)-1, "other") + verb
				shown.Detail = "  " + strings.Join(addresses, "\n  ") + "\n\nOf the first: " + shown.Detail
			}
			return shown
		}}
		pass.Undecided(blame.Apply(note).Of(verb, address))
	}
	for _, c := range set.Instances {
		if c.Doubt != "" {
			report(c.Address, c.Doubt, set.Blame(c), c.MayDestroy, facts.Of(c.At.Type()).HoldsData)
		}
	}
	for _, block := range set.Undecided {
		if block.MayLose || block.MayChange {
			report(block.At.String(), block.Reason, set.BlameBlock(block), block.MayLose, facts.Of(block.At.Type()).HoldsData)
		}
	}
}

package resources

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A configurationReporter reports on the instances that guard has worked out by itself. Its findings are warnings at
// the line that wrote the value, and it has one finding or note for each cause.
type configurationReporter struct {
	pass *rule.Pass
}

// unplanned is the doubt about all that is found without a plan. A VPC that exists can have more ranges than the
// configuration gives it, for example, and an account can have a zone that the catalog lacks.
var unplanned = rule.Doubt{
	AtMost: diag.Warning, Because: "guard has not seen what exists already", Advice: "To be certain, run guard audit -plan.",
}

func (c *configurationReporter) report(found diag.Diagnostic, at party, others ...party) {
	blame := c.blame(at)
	for _, other := range others {
		// If a downloaded module has one of two ranges that overlap, the user can only change the other.
		if blame.Given || !siteOf(c.pass, at).Module.InPackage() {
			break
		}
		if candidate := c.blame(other); candidate.Given {
			blame, blame.Trace = candidate, append(candidate.Trace, at.step())
		}
	}
	found = blame.Apply(identified(found, at))
	found.Topic = diag.TopicAt(found.Code, found.Range)
	c.add(found, append([]party{at}, others...))
}

func (c *configurationReporter) blame(p party) explain.Blame {
	site, values := siteOf(c.pass, p), p.values()
	if len(values) == 0 {
		return site.Itself()
	}
	blame := site.Nearest(values[0])
	blame.Hidden = blame.Hidden || slices.ContainsFunc(values, (*eval.Value).ContainsMarked)
	return blame
}

// values returns what the configuration gives a party's argument. Of several, it picks those that the text means.
func (p party) values() []*eval.Value {
	return slices.DeleteFunc(p.Written(p.path), func(value *eval.Value) bool {
		text, _ := eval.Text(value.Value)
		// The text of one of Google's zones is the end of its URL, if that is what is written.
		return p.text != "" && text != p.text && !strings.HasSuffix(text, "/"+p.text)
	})
}

func (c *configurationReporter) reportPair(found diag.Diagnostic, this, other party) {
	c.add(placePair(c.pass, found, this, other), []party{this, other})
}

// add groups the findings that blame one line.
func (c *configurationReporter) add(found diag.Diagnostic, read []party) {
	found.Group = diag.Group{Key: diag.Place(found.Range), Describe: countOthers}
	switch {
	case found.Code == CodeTwoOwners:
		// However many separate rules there are, the cause is the one resource that undoes them all.
		found.Group.Key = diag.Place(read[1].step().Range)
	case found.Range.Filename == "" && len(found.Trace) > 0:
		// The value is that of an option or an environment variable, which the first step names.
		found.Group.Key = found.Trace[0].Address
	}
	var values []*eval.Value
	for _, p := range read {
		// A replacement that clashes with its own old object has no second party.
		if p.Resource != nil {
			instance, _ := p.Source()
			values = append(append(values, p.values()...), instance.Existence())
		}
	}
	doubts := []rule.Doubt{unplanned}
	if rule.DoubtAbout(values...) == rule.OnDefault && len(c.pass.Root.UnsetVariables()) > 0 {
		doubts = append(doubts, rule.OnDefault.WithoutVariables())
	}
	c.pass.Report(found, doubts...)
}

func countOthers(members diag.Diagnostics) diag.Diagnostic {
	shown := members[0]
	if others := len(members) - 1; others > 0 {
		shown.Detail += "\n\nThis stands for " + diag.Count(others, "more finding") + " with the same cause."
	}
	return shown
}

// leaveUndecided makes no note where all values are known, or are known only after apply: a plan could not decide such
// a check either.
func (c *configurationReporter) leaveUndecided(r *snapshot.Resource, code diag.Code, why obstacle, read ...party) {
	for _, p := range read {
		for _, value := range p.Written(p.path) {
			if !value.IsKnown() && !value.IsAfterApply() {
				c.pass.UndecidedFor(code, siteOf(c.pass, p), value)
				return
			}
		}
	}
	if why.remedy != "" {
		note := siteOf(c.pass, read[0]).Itself().Apply(describeUndecided(r, code, why))
		note.Detail, note.Group = note.Detail+" "+why.remedy, diag.Group{Key: why.remedy}
		c.pass.Undecided(note)
	}
}

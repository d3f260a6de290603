package plan

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// checkDestroyed reports what is only moved, and then the data that is lost otherwise.
func (a *auditor) checkDestroyed() {
	if a.result.Destroyed == 0 || !slices.ContainsFunc(a.after, func(r *resource) bool { return !r.isData() }) {
		return
	}
	changes := a.objectChanges()
	found := a.findRelocations(changes)
	reported := map[*objectChange]bool{}
	for _, r := range found.all {
		isIgnored := a.ignored.Covers(CodeLooksMoved, r.changes[0].at.Block())
		if isIgnored || !slices.ContainsFunc(r.changes, (*objectChange).destroys) {
			continue
		}
		a.result.Findings = append(a.result.Findings, a.describeRelocation(r))
		for _, c := range r.changes {
			reported[c] = true
		}
	}

	var losses []*loss
	byCause := map[lossCause]*loss{}
	for _, c := range changes {
		if !losesData(c) || reported[c] || a.ignored.Covers(CodeDataLoss, c.at.Block()) {
			continue
		}
		reason, blame := a.whyDestroyed(c)
		cause := lossCause{c.at.Block(), c.after == nil, blame.Range}
		if byCause[cause] == nil {
			byCause[cause] = &loss{reason: reason, blame: blame}
			losses = append(losses, byCause[cause])
		}
		byCause[cause].changes = append(byCause[cause].changes, c)
	}
	for _, lost := range losses {
		a.result.Findings = append(a.result.Findings, lost.describe(found.renamed[lost.changes[0]]))
	}
}

// A loss is the instances of one block that lose their data for one reason.
type loss struct {
	changes []*objectChange
	reason  string
	blame   explain.Blame
}

type lossCause struct {
	block  string
	isGone bool
	at     hcl.Range
}

// describe returns the finding. A remedy that is not empty replaces the usual one.
func (l *loss) describe(remedy string) diag.Diagnostic {
	verb, usual := "replaced", "To keep the data, undo that change, or copy the data first."
	if l.changes[0].after == nil {
		verb, usual = "destroyed", "To keep the object without managing it, use a removed block with destroy = false."
	}
	return l.blame.Apply(diag.Warningf(CodeDataLoss, "%s %s, and the data is lost\n%s%s %s",
		subjectOf(l.changes), verb, listOf(l.changes), l.reason, cmp.Or(remedy, usual)).About(l.changes[0].Address))
}

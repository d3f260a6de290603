package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
)

// checkDestroyed reports what is only moved, and all data that is lost. An object can have both findings. The first
// supersedes the second, so the loss is shown wherever the move is silenced.
func (a *auditor) checkDestroyed() {
	if a.result.Destroyed == 0 {
		return
	}
	changes := a.objectChanges()
	if isDestroyPlan(changes) {
		a.checkDestroyPlan(changes)
		return
	}
	found := a.findRelocations(changes)
	for i, r := range found.all {
		if slices.ContainsFunc(r.changes, (*objectChange).destroys) {
			outline := relocation{to: r.to, isGuess: r.isGuess}
			if r.move != nil {
				outline.move = &moves.Move{From: r.move.From, To: r.move.To}
			}
			a.reportEach(strconv.Itoa(i), r.changes, func(changes []*objectChange, isShown bool) diag.Diagnostic {
				part := outline
				if isShown {
					part = *r
				}
				part.changes = changes
				return a.describeRelocation(&part)
			})
		}
	}

	var causes []string
	byCause, losses := map[string][]*objectChange{}, map[*objectChange]loss{}
	for _, c := range changes {
		if !losesData(c) {
			continue
		}
		reason, blame := a.whyDestroyed(c)
		losses[c] = loss{reason: reason, blame: blame}
		cause := fmt.Sprint(c.at.Block(), c.after == nil, blame.Range)
		if byCause[cause] = append(byCause[cause], c); len(byCause[cause]) == 1 {
			causes = append(causes, cause)
		}
	}
	for _, cause := range causes {
		a.reportEach(cause, byCause[cause], func(changes []*objectChange, isShown bool) diag.Diagnostic {
			lost := losses[changes[0]]
			lost.changes = changes
			if !isShown {
				return lost.describe("")
			}
			return lost.describe(found.renamed[changes[0]])
		})
	}
}

// isDestroyPlan reports whether a plan was made with -destroy, which its JSON does not say. Any other plan gives the
// reason for each object that it deletes, except for one that is left over from a replacement.
func isDestroyPlan(changes []*objectChange) bool {
	isOrdinary := func(c *objectChange) bool { return c.after != nil || c.destroys() && c.ActionReason != "" }
	isCurrent := func(c *objectChange) bool { return c.destroys() && c.DeposedKey == "" }
	return !slices.ContainsFunc(changes, isOrdinary) && slices.ContainsFunc(changes, isCurrent)
}

// checkDestroyPlan reports all the losses in one group, as they have one cause.
func (a *auditor) checkDestroyPlan(changes []*objectChange) {
	lost := slices.DeleteFunc(changes, func(c *objectChange) bool { return !losesData(c) })
	a.reportEach("-destroy", lost, func(changes []*objectChange, _ bool) diag.Diagnostic {
		all := loss{changes: changes, reason: "The plan only destroys, as one made with -destroy does."}
		all.blame.Range = a.tracer.usersBlock(changes[0].at)
		return all.describe("Copy the data that you need first.")
	})
}

// reportEach adds a finding for each object, in one group. describe words the finding for any of them. It leaves out
// the moved blocks unless the finding is shown, as each of 10,000 objects would otherwise have the blocks of all.
func (a *auditor) reportEach(
	key string, changes []*objectChange, describe func(changes []*objectChange, isShown bool) diag.Diagnostic,
) {
	byInstance := map[string]*objectChange{}
	group := diag.Group{Key: key, Describe: func(members diag.Diagnostics) diag.Diagnostic {
		shown := make([]*objectChange, len(members))
		for i, member := range members {
			shown[i] = byInstance[member.Identity.Instance]
		}
		return describe(shown, true)
	}}
	for _, c := range changes {
		instance, fate := strings.TrimSpace(c.Address+" "+c.DeposedKey), "replace"
		if c.after == nil {
			fate = "destroy"
		}
		found := describe([]*objectChange{c}, false).Of(fate, instance)
		byInstance[instance], found.Group = c, group
		if found.Code == CodeDataLoss {
			found.Topic = instance
		} else {
			found.Supersedes = []string{instance}
		}
		a.result.Findings = append(a.result.Findings, found)
	}
}

// A loss is some objects that lose their data for one reason.
type loss struct {
	changes []*objectChange
	reason  string
	blame   explain.Blame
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

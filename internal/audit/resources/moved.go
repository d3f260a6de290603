package resources

import (
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Moves is what guard moved prints.
type Moves struct {
	// Text has the moved blocks for the root module, and those that the user must confirm inside comments.
	Text string
	// Blocks is their number. Kept and Left divide the objects that the plan destroys and does not replace.
	Blocks, Kept, Left int
	// Notes say why other objects have no block.
	Notes diag.Diagnostics
}

// Moved writes the blocks of the rule looks-moved. dir is the root module. It refuses a plan that failed.
func Moved(plan *snapshot.Plan, dir string) (Moves, error) {
	if err := plan.Failure(); err != nil {
		return Moves{}, err
	}
	planned := snapshot.OfPlan(plan, dir)
	if planned.Unreadable != nil {
		return Moves{}, planned.Unreadable
	}
	set := change.OfPlan(planned)
	relocations, reasons := set.Relocations()

	var result Moves
	var texts []string
	note := func(changes []*change.Instance, reason string) {
		result.Notes = append(result.Notes, diag.Diagnostic{
			Code: CodeNotMoved, Severity: diag.Note, Address: changes[0].Address,
			Summary: subjectOf(changes) + " not moved", Detail: listOf(changes) + reason,
		})
	}
	explained := map[*change.Instance]bool{}
	for _, r := range relocations {
		for _, c := range r.Instances {
			explained[c] = true
		}
		if r.Move == nil {
			note(r.Instances, r.Doubt)
			continue
		}
		texts = append(texts, r.Move.Text())
		if r.IsGuess {
			note(r.Instances, "The blocks for this are inside a comment, which says what to confirm.")
			continue
		}
		result.Blocks, result.Kept = result.Blocks+r.Move.Blocks(), result.Kept+len(r.Instances)
	}
	var unlike []*change.Instance
	for _, c := range set.Removed() {
		result.Left++
		if explained[c] {
			continue
		}
		if reason := reasons[c]; reason != "" {
			note([]*change.Instance{c}, reason)
		} else {
			unlike = append(unlike, c)
		}
	}
	if len(unlike) > 0 {
		note(unlike, "The plan creates nothing with the same arguments, or with the same unique name.")
	}
	result.Text, result.Left = strings.Join(texts, "\n"), result.Left-result.Kept
	return result, nil
}

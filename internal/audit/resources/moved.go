package plan

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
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
func Moved(plan *Plan, dir string) (Moves, error) {
	if err := plan.Failure(); err != nil {
		return Moves{}, err
	}
	tree, err := module.LoadWith(dir, loadOptions)
	if err != nil {
		return Moves{}, err
	}
	a := newAuditor(plan, tree, nil)
	changes := a.objectChanges()
	found := a.findRelocations(changes)

	var result Moves
	var texts []string
	note := func(changes []*objectChange, reason string) {
		result.Notes = append(result.Notes, diag.Diagnostic{
			Code: CodeNotMoved, Severity: diag.Note, Address: changes[0].Address,
			Summary: subjectOf(changes) + " not moved", Detail: listOf(changes) + reason,
		})
	}
	explained := map[*objectChange]bool{}
	for _, r := range slices.Concat(found.all, found.risky) {
		for _, c := range r.changes {
			explained[c] = true
		}
		if r.move == nil {
			note(r.changes, r.doubt)
			continue
		}
		texts = append(texts, r.move.Text())
		if r.isGuess {
			note(r.changes, "The blocks for this are inside a comment, which says what to confirm.")
			continue
		}
		result.Blocks, result.Kept = result.Blocks+r.move.Blocks(), result.Kept+len(r.changes)
	}
	var unlike []*objectChange
	for _, c := range changes {
		if !c.Change.Actions.Delete() || c.DeposedKey != "" {
			continue
		}
		result.Left++
		if explained[c] {
			continue
		}
		if reason := found.renamed[c]; reason != "" {
			note([]*objectChange{c}, reason)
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

package compare

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A transition words what the upgrades do to the instances of one configuration.
type transition struct {
	*change.Set

	report *Report
	engine module.Engine
	// lost has the instances that are certain to be destroyed.
	lost []*change.Instance
	// rewritten has the module blocks that do not fit the old version, which then says little of what exists.
	rewritten []string
	refused   refusedInputs
	doubts    doubts
}

// compareInstances adds what the upgrades do to the instances of the whole configuration.
func (r *Report) compareInstances(before, after *deployment.Deployment, engine module.Engine) {
	options := change.Options{Engine: engine, SameText: change.AsOneFolder(r.packageFolders())}
	for _, s := range r.sections {
		options.Edited = append(options.Edited, s.heading.Address)
	}
	t := &transition{
		Set: change.Between(before, after, options), report: r, engine: engine,
		refused: refusedInputs{found: map[string]*module.Argument{}},
	}
	t.findMisfits()
	for _, undecided := range t.Undecided {
		t.doubts.add(undecided)
	}
	for _, one := range t.Removed() {
		t.lose(one)
	}
	t.reportLost()
	t.reportReplaced()
	t.doubtReplacements()
	t.reportArguments()
	t.foldRemovedBlocks()
	t.foldIdleDefaults()
	t.doubts.addTo(r)
}

func (t *transition) isRewritten(one *change.Instance) bool {
	return slices.ContainsFunc(t.rewritten, func(call string) bool { return addrs.IsWithin(one.Before.At.Block(), call) })
}

// lose leaves an instance undecided if a rewritten input may bring it back.
func (t *transition) lose(one *change.Instance) {
	instance, _ := one.Before.Source()
	input := t.refused.behind(one.Before.At.Block(), instance.Existence())
	if input != nil && one.Loss.Declared {
		t.doubts.add(change.Undecided{At: one.Before.At, MayLose: true, Reason: fmt.Sprintf(
			"They depend on the argument %s, which the new version refuses. "+
				"Without what takes its place, an apply destroys some. Rewrite it, and read the plan.", input.Name)})
	} else if !t.isRewritten(one) {
		t.lost = append(t.lost, one)
	}
}

// foldRemovedBlocks leaves to the reader only the removed blocks whose instances are not decided.
func (t *transition) foldRemovedBlocks() {
	lost := set{}
	for _, one := range t.lost {
		lost[one.Before.At.Block()] = true
	}
	lostBlocks, undecidedBlocks := onlyIn(lost, nil), onlyIn(t.doubts.listed, nil)
	for _, s := range t.report.sections {
		for i := range s.changes {
			c := &s.changes[i]
			overlaps := func(block string) bool { return addrs.IsWithin(block, c.block) || addrs.IsWithin(c.block, block) }
			if c.Code != CodeResourceRemoved || slices.ContainsFunc(undecidedBlocks, overlaps) {
				continue
			}
			c.touches = false
			if c.restated = slices.ContainsFunc(lostBlocks, overlaps); !c.restated {
				c.Detail = "This configuration has no instance of it that is destroyed. For other callers: " + c.Detail
			}
		}
	}
}

// doubts has the blocks of the old version, without keys, whose instances are undecided, by the reason.
type doubts struct {
	reasons []string
	blocks  map[string][]string
	listed  set
	// atRisk has those that the new version may destroy instances of. The others keep whichever instances they have.
	atRisk set
}

func (d *doubts) add(undecided change.Undecided) {
	if d.listed == nil {
		d.blocks, d.listed, d.atRisk = map[string][]string{}, set{}, set{}
	}
	block, reason := undecided.At.Block(), undecided.Reason
	if undecided.MayLose {
		d.atRisk[block] = true
	}
	if d.listed[block] {
		return
	}
	if d.blocks[reason] == nil {
		d.reasons = append(d.reasons, reason)
	}
	d.blocks[reason], d.listed[block] = append(d.blocks[reason], block), true
}

func (d *doubts) addTo(r *Report) {
	r.undecidedBlocks = len(d.listed)
	for _, block := range onlyIn(d.atRisk, nil) {
		owner := r.ownerOf(block)
		owner.atRisk = append(owner.atRisk, block)
	}
	for _, reason := range d.reasons {
		blocks := d.blocks[reason]
		summary := "Guard cannot decide what becomes of the instances of " + blocks[0]
		if len(blocks) > 1 {
			summary += " and " + diag.Count(len(blocks)-1, "other block")
			reason = paragraphs(listing(blocks), reason)
		}
		owner := r.ownerOf(blocks[0])
		owner.undecided = append(owner.undecided, owner.place(diag.Diagnostic{
			Code: diag.CodeUndecided, Severity: diag.Note, Summary: summary, Detail: reason,
		}))
	}
}

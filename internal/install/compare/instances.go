package compare

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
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
	// doubts has the Undecided of the set, and what only a report of an upgrade doubts.
	doubts []change.Undecided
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
	t.doubts = append(t.doubts, t.Undecided...)
	for _, one := range t.Removed() {
		t.lose(one)
	}
	t.reportLost()
	t.reportReplaced()
	t.doubtReplacements()
	t.reportArguments()
	t.foldRemovedBlocks()
	t.foldIdleDefaults()
	t.reportDoubts()
}

func (t *transition) isRewritten(one *change.Instance) bool {
	return slices.ContainsFunc(t.rewritten, func(call string) bool { return addrs.IsWithin(one.Before.At.Block(), call) })
}

// lose leaves an instance undecided if a rewritten input may bring it back.
func (t *transition) lose(one *change.Instance) {
	instance, _ := one.Before.Source()
	input := t.refused.behind(one.Before.At.Block(), instance.Existence())
	if input != nil && one.Loss.Declared {
		t.mayLose(one.Before.At, fmt.Sprintf(
			"They depend on the argument %s, which the new version refuses. "+
				"Without what takes its place, an apply destroys some. Rewrite it, and read the plan.", input.Name))
	} else if !t.isRewritten(one) {
		t.lost = append(t.lost, one)
	}
}

// foldRemovedBlocks leaves to the reader only the removed blocks whose instances are not decided.
func (t *transition) foldRemovedBlocks() {
	lost, undecided := set{}, set{}
	for _, one := range t.lost {
		lost[one.Before.At.Block()] = true
	}
	for _, doubt := range t.doubts {
		undecided[blockOf(doubt)] = true
	}
	lostBlocks, undecidedBlocks := onlyIn(lost, nil), onlyIn(undecided, nil)
	for _, c := range t.report.entries() {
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

func (t *transition) mayLose(at addrs.Address, reason string) {
	t.doubts = append(t.doubts, change.Undecided{At: at, Reason: reason, MayLose: true})
}

func blockOf(doubt change.Undecided) string { return doubt.At.Block() }

// reportDoubts has a note for each reason. A block with several is listed under its first.
func (t *transition) reportDoubts() {
	byBlock := lists.GroupBy(t.doubts, blockOf)
	t.report.undecidedBlocks = len(byBlock)
	for _, alike := range lists.GroupBy(byBlock, func(doubts []change.Undecided) string { return doubts[0].Reason }) {
		var blocks []string
		for _, doubts := range alike {
			block := blockOf(doubts[0])
			if blocks = append(blocks, block); slices.ContainsFunc(doubts, func(doubt change.Undecided) bool { return doubt.MayLose }) {
				owner := t.report.ownerOf(block)
				owner.atRisk = append(owner.atRisk, block)
			}
		}
		summary, reason := "Guard cannot decide what becomes of the instances of "+blocks[0], alike[0][0].Reason
		if len(blocks) > 1 {
			summary += " and " + diag.Count(len(blocks)-1, "other block")
			reason = diag.Paragraphs(listing(blocks), reason)
		}
		t.report.note(blocks[0], summary, reason)
	}
}

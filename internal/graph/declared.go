package graph

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// BlockType is the type of the data blocks that declare rules.
const BlockType = "guard_order"

// RuleOf reads a guard_order block. The rule is incomplete if that adds to the block's problems.
func RuleOf(block *eval.Declared) Rule {
	return Rule{
		Dir:   block.String("dir"),
		First: block.Strings("first", addrs.ValidatePattern),
		Then:  block.Strings("then", addrs.ValidatePattern),
	}
}

// callEdits is what the advice for all the configuration's rules changes in one module block.
type callEdits struct {
	// rules counts the rules whose advice edits the block.
	rules int
	// inputs has all that each input must wait for.
	inputs map[string][]candidate
}

// adviseOnAllRules works out the advice for every rule that can be read without a plan. Each guard_order block
// reports alone, so only this lets two of them advise the same edit to an input, and not two that undo each other.
func (g *Graph) adviseOnAllRules() map[inFolder]*callEdits {
	assignments, _ := eval.ReadAssignments(g.tree, nil) // Without the variables, fewer rules can be read.
	all := map[inFolder]*callEdits{}
	for _, block := range eval.DataBlocks(g.tree, eval.Root(g.tree, eval.Options{Assignments: assignments}), BlockType) {
		helper := &adviser{Graph: g, edited: map[inFolder]map[string][]candidate{}}
		if _, err := helper.prove(RuleOf(block)); err != nil {
			continue
		}
		for call, inputs := range helper.edited {
			if all[call] == nil {
				all[call] = &callEdits{inputs: map[string][]candidate{}}
			}
			all[call].rules++
			for input, after := range inputs {
				all[call].inputs[input] = union(all[call].inputs[input], after)
			}
		}
	}
	return all
}

func union(some, more []candidate) []candidate {
	all := slices.Clone(some)
	for _, added := range more {
		if !slices.ContainsFunc(all, func(c candidate) bool { return c.name == added.name }) {
			all = append(all, added)
		}
	}
	return all
}

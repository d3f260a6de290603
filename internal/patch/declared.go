package patch

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
)

// A Patch is one instance of a guard_patch block.
type Patch struct {
	record.Patch

	// tree has the diffs of all patches, once it is planned.
	tree     *module.Tree
	declared *eval.Declared
	// matched has the sorted addresses of its targets, once it is planned.
	matched []string
}

func (p *Patch) rangeOf(argument string) hcl.Range { return p.declared.Block.RangeOf(argument) }

// locate places a diagnostic at an argument of the patch's block.
func (p *Patch) locate(found diag.Diagnostic, argument string) diag.Diagnostic {
	return found.At(p.rangeOf(argument)).About(p.Block).OnPath(nil)
}

// forAnyVariables returns the scope of a tree's root module with only the values that no variable of it can change.
func forAnyVariables(tree *module.Tree) *eval.Scope {
	return eval.Root(tree, eval.Options{}).WithUnknownVariables()
}

// withTestRuns returns the tree, followed by those of the test runs that declare patches.
func withTestRuns(tree *module.Tree) []*module.Tree {
	return append([]*module.Tree{tree}, slices.DeleteFunc(tree.TestRuns(), func(underTest *module.Tree) bool {
		return len(eval.DataBlocks(underTest, forAnyVariables(underTest), blockType)) == 0
	})...)
}

func modulesOf(trees []*module.Tree) []*module.Module {
	var modules []*module.Module
	for _, tree := range trees {
		modules = append(modules, tree.Modules...)
	}
	return modules
}

// declare reads the guard_patch blocks of the trees.
func declare(trees []*module.Tree, variables []eval.Option) (patches []*Patch, found diag.Diagnostics) {
	for _, tree := range trees {
		assignments, unreadable := eval.ReadAssignments(tree, variables)
		blocks := eval.DataBlocks(tree, eval.Root(tree, eval.Options{Assignments: assignments}), blockType)
		if len(unreadable) > 0 && len(blocks) > 0 {
			return nil, unreadable
		}
		for _, block := range blocks {
			patch := patchOf(tree, block)
			found = append(found, inTestRun(tree, block.Problems)...)
			isRepeat := slices.ContainsFunc(patches, func(earlier *Patch) bool {
				return earlier.tree == tree && earlier.Block == patch.Block &&
					sameArguments(earlier.Arguments, patch.Arguments)
			})
			if len(block.Problems) == 0 && !isRepeat {
				patches = append(patches, patch)
			}
		}
	}
	return patches, found
}

func patchOf(tree *module.Tree, block *eval.Declared) *Patch {
	return &Patch{
		Patch: record.Patch{TestRun: tree.Root.Key, Block: block.Address, Arguments: argumentsOf(tree.WorkDir, block)},
		tree:  tree, declared: block,
	}
}

// anyBlockSets reports whether a guard_patch block of a tree has one of some arguments, whatever its value.
func anyBlockSets(tree *module.Tree, arguments ...string) bool {
	for _, mod := range tree.Modules {
		for symbol, block := range mod.Config.Resources {
			if symbol.Kind == addrs.Data && strings.HasPrefix(symbol.Name, blockType+".") &&
				slices.ContainsFunc(arguments, func(name string) bool { return block.Arguments[name] != nil }) {
				return true
			}
		}
	}
	return false
}

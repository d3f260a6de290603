package patch

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Versions are two trees of one configuration, with other versions of its modules.
type Versions struct{ Before, After *module.Tree }

// Patched returns both trees with the code, arguments and constraints that their patches change. It writes nothing.
// A patch that the new version refuses is left out of both, as its absence would look like a change to the module.
func (v Versions) Patched(variables []eval.Option) (patched Versions, refusals diag.Diagnostics) {
	patched.After, refusals = InMemory(v.After, variables)
	patched.Before, _ = withValues(v.Before, variables, refusals)
	return patched, refusals
}

// InMemory is Patched for one tree.
func InMemory(authored *module.Tree, variables []eval.Option) (patched *module.Tree, refusals diag.Diagnostics) {
	return withValues(authored, variables, nil)
}

// ChangesValues reports whether a tree may have a patch that Patched applies. Each call then needs a copy of its own.
func ChangesValues(tree *module.Tree) bool {
	return anyBlockSets(tree, "set", "blocks", "remove", "required_version", "provider_versions", "diff")
}

// withValues leaves out the patches that are refused, now or earlier. It also leaves out orders and polyfills, which
// change no value, and would add variables and outputs of guard's own.
func withValues(tree *module.Tree, variables []eval.Option, earlier diag.Diagnostics) (*module.Tree, diag.Diagnostics) {
	if !ChangesValues(tree) {
		return tree, nil
	}
	patches, _ := declare([]*module.Tree{tree}, variables) // Applying them reports a block that cannot be read.
	for _, patch := range patches {
		patch.After, patch.RemoveDependsOn, patch.Polyfill = nil, nil, false
	}
	patches = slices.DeleteFunc(patches, func(patch *Patch) bool {
		return !patch.changesResources() && !patch.changesCalls() || patch.isRefusedBy(earlier)
	})

	var refusals diag.Diagnostics
	for len(patches) > 0 {
		patched, problems := editInMemory(tree, patches)
		if patched != nil {
			return patched, refusals
		}
		refusals = append(refusals, problems...)
		count := len(patches)
		patches = slices.DeleteFunc(patches, func(patch *Patch) bool { return patch.isRefusedBy(problems) })
		if len(patches) == count {
			break
		}
	}
	return tree, refusals
}

func (p *Patch) isRefusedBy(refusals diag.Diagnostics) bool {
	return slices.ContainsFunc(refusals, func(refusal diag.Diagnostic) bool { return refusal.Address == p.Block })
}

// editInMemory returns a tree or errors. Unlike a plan, it takes packages that are not installed yet.
func editInMemory(authored *module.Tree, patches []*Patch) (*module.Tree, diag.Diagnostics) {
	tree, _, problems := applyDiffs(authored, patches)
	if len(problems) > 0 {
		return nil, problems
	}
	for _, patch := range patches {
		patch.tree = tree
	}
	p, contents := newPlanner([]*module.Tree{tree}, nil), map[string][]byte{}
	if p.merge(patches); !p.found.HasErrors() {
		for _, file := range p.edit() {
			contents[file.Path] = file.Patched
		}
	}
	if p.found.HasErrors() {
		return nil, slices.DeleteFunc(p.found, func(found diag.Diagnostic) bool { return !found.Severity.IsError() })
	}
	patched, err := tree.WithFiles(contents)
	if err != nil {
		return nil, failure(err)
	}
	return patched, nil
}

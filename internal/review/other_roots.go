package review

import (
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// changedOutputs says which outputs of a root module may be others once the change is applied there.
type changedOutputs struct {
	names  map[string]bool
	areAll bool
}

func (c changedOutputs) isAny() bool { return c.areAll || len(c.names) > 0 }

// followOtherRoots marks the deployments of a root module that read changed outputs.
func (r *reviewer) followOtherRoots(root *survey) {
	for _, one := range root.entries {
		for _, other := range one.reads {
			one.IsAffected = r.outputsOf(other).isAny() || one.IsAffected
		}
	}
}

func (r *reviewer) outputsOf(other deployment.OtherRoot) changedOutputs {
	if found, isKnown := r.outputs[other]; isKnown || len(r.changed.sorted) == 0 {
		return found
	}
	// Root modules can read each other. One that leads back here finds no change, as the cause must be elsewhere.
	r.outputs[other] = changedOutputs{}
	root := r.surveys[other.Dir]
	if root == nil {
		// It is outside the working directory.
		_, root = r.survey(r.after, other.Dir)
		r.surveys[other.Dir] = root
	}
	r.followOtherRoots(root)
	if slices.ContainsFunc(root.entries, func(one *entry) bool { return one.IsAffected }) {
		r.outputs[other] = r.compareOutputs(other)
	}
	return r.outputs[other]
}

func (r *reviewer) compareOutputs(other deployment.OtherRoot) changedOutputs {
	before, unreadable := r.before.Open(other.Dir)
	after, err := r.after.Open(other.Dir)
	if unreadable != nil || err != nil {
		return changedOutputs{areAll: true}
	}
	modules := lendModules(before, after, r.Downloader)
	changed, earlier := changedOutputs{names: map[string]bool{}}, r.before.Keepers(modules.before, other.Workspace)
	// Guard may not know which variables file made the state, so what changes with any of them counts.
	for _, definition := range r.after.Keepers(modules.after, other.Workspace) {
		at := slices.IndexFunc(earlier, func(one deployment.Definition) bool { return one.Label == definition.Label })
		if at < 0 {
			return changedOutputs{areAll: true}
		}
		definition.Workspace, earlier[at].Workspace = other.Workspace, other.Workspace
		set, doubts := r.compare(modules.before.As(earlier[at]), modules.after.As(definition), modules.relocked)
		if set == nil || len(doubts) > 0 {
			return changedOutputs{areAll: true}
		}
		for _, name := range set.ChangedOutputs() {
			changed.names[name] = true
		}
	}
	return changed
}

// fateOfOutput is for eval.Recipes.
func (r *reviewer) fateOfOutput(outputs *eval.Outputs, name string) eval.Fate {
	if changed := r.outputs[deployment.OtherRoot{Dir: outputs.Dir, Workspace: outputs.Workspace}]; changed.areAll || changed.names[name] {
		return eval.MayChange
	}
	return eval.Kept
}

package acctest

import "slices"

// CloneFor commits the workspace, less what engines leave in it, and clones it into a new workspace for an engine.
// The options go to git clone.
func (w *Workspace) CloneFor(engine Engine, options ...string) *Workspace {
	w.t.Helper()
	Files{".git/info/exclude": ".terraform*\n*.tfstate*\nguard_patch_*\n"}.WriteTo(w.t, w.Dir)
	commitAll(w.t, w.Dir, "Work")
	clone := NewOn(w.t, engine, "")
	Git(w.t, clone.Dir, slices.Concat([]string{"clone"}, options, []string{w.Dir, "."})...)
	return clone
}

// StartGuard is Guard in the background.
func (w *Workspace) StartGuard(args ...string) *Running {
	w.t.Helper()
	running := &Running{workspace: w, command: w.Command(w.GuardPath(), append(args, "-cli", w.Engine.Path)...)}
	running.command.Stdout, running.command.Stderr = &running.stdout, &running.stderr
	Must(w.t, running.command.Start())
	return running
}

// ChooseEngine has guard run the workspace's engine before any init shows which that is, although PATH may have both.
func (w *Workspace) ChooseEngine() {
	if w.Env["GUARD_ENGINE"] = "terraform"; w.Engine.Tofu {
		w.Env["GUARD_ENGINE"] = "opentofu"
	}
}

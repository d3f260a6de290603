package acctest

import (
	"os"
	"path/filepath"
)

// Guard runs the real binary in the workspace as a person would: under the name guard, with the workspace's engine
// first on PATH.
func (w *Workspace) Guard(args ...string) Result {
	w.t.Helper()
	if w.Engine.Path != "" {
		path := w.Env["PATH"]
		defer func() { w.Env["PATH"] = path }()
		w.Env["PATH"] = filepath.Dir(w.Engine.Path) + string(os.PathListSeparator) + path
	}
	return w.Exec(w.GuardPath(), args...)
}

// GuardPath returns the binary under the name guard, for a test that starts it through a shell or in the background.
func (w *Workspace) GuardPath() string {
	w.t.Helper()
	link := filepath.Join(w.Home, "bin", "guard")
	if !exists(link) {
		Must(w.t, os.MkdirAll(filepath.Dir(link), 0o750))
		Must(w.t, os.Symlink(ProviderBinary(w.t), link))
	}
	return link
}

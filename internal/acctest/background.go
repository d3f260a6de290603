package acctest

import (
	"bytes"
	"os"
	"os/exec"
)

// A Running is a CLI at work in the background.
type Running struct {
	workspace      *Workspace
	command        *exec.Cmd
	stdout, stderr bytes.Buffer
}

// Start starts the CLI, after an init if there was none.
func (w *Workspace) Start(args ...string) *Running {
	w.t.Helper()
	w.initOnce()
	running := &Running{workspace: w, command: w.Command(w.Engine.Path, args...)}
	running.command.Stdout, running.command.Stderr = &running.stdout, &running.stderr
	Must(w.t, running.command.Start())
	return running
}

// PID is the CLI's process ID.
func (r *Running) PID() int { return r.command.Process.Pid }

// Interrupt presses Ctrl-C, and waits for the CLI to end.
func (r *Running) Interrupt() Result {
	r.workspace.t.Helper()
	Must(r.workspace.t, r.command.Process.Signal(os.Interrupt))
	return r.Wait()
}

// Wait waits for the CLI to end.
func (r *Running) Wait() Result {
	_ = r.command.Wait() // The result carries the exit code.
	return r.workspace.result(r.command, r.stdout.String(), r.stderr.String())
}

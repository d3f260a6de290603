package acctest

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Running is a CLI at work in the background.
type Running struct {
	workspace      *Workspace
	command        *exec.Cmd
	stdout, stderr sharedBuffer
}

// A sharedBuffer can be read while a command writes to it.
type sharedBuffer struct {
	lock sync.Mutex
	text strings.Builder
}

func (b *sharedBuffer) Write(data []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.Write(data)
}

func (b *sharedBuffer) String() string {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.text.String()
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

// Await returns once the CLI has printed a text.
func (r *Running) Await(text string) {
	r.workspace.t.Helper()
	Eventually(r.workspace.t, text, func() bool { return strings.Contains(r.stdout.String()+r.stderr.String(), text) })
}

// Eventually returns once something has happened. Its limit only keeps a broken test from hanging.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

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

// Package program runs Terraform or OpenTofu for the user. module.FindCLI says which of them to run.
package program

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

// A Command is one run of an engine.
type Command struct {
	// Dir is the root module, even where Args has -chdir, since a version manager can choose a version by it.
	Dir  string
	Args []string
	// Env is the whole environment. If it is nil, the engine gets this process's.
	Env            []string
	Stdout, Stderr io.Writer
	// Data takes the place of Stdout for output that guard parses. Nothing in it is hidden.
	Data io.Writer
}

// ErrFailed is the error of an engine that exited with a failure, and has said why.
var ErrFailed = errors.New("the engine failed")

// WithInterrupts returns a context that ends on Ctrl-C or SIGTERM. These then no longer end the process at once.
func WithInterrupts(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// Run runs the engine at path on this process's standard input, and hides the credentials of sources in its output.
// It never kills the engine, which may be writing state: it passes interrupts on, and waits.
func Run(ctx context.Context, path string, command Command) error {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := ctx.Err(); err != nil {
		return err
	}

	stdout, stderr := &redactor{out: command.Stdout}, &redactor{out: command.Stderr}
	process := exec.Command(path, command.Args...)
	process.Dir, process.Env = command.Dir, command.Env
	process.Stdin, process.Stdout, process.Stderr = os.Stdin, stdout, stderr
	if command.Data != nil {
		process.Stdout, stdout.out = command.Data, io.Discard
	}
	// A program that the engine started can keep the pipes open after it has ended.
	process.WaitDelay = time.Second
	if err := process.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- process.Wait() }()
	for {
		select {
		case received := <-signals:
			// A terminal sends Ctrl-C to the engine too, and a second one would stop it without cleaning up.
			if received != os.Interrupt || !inTerminal() {
				_ = process.Process.Signal(received) // Windows cannot, but there the console has told the engine.
			}
		case err := <-ended:
			if _, failed := errors.AsType[*exec.ExitError](err); failed {
				err = ErrFailed
			} else if errors.Is(err, exec.ErrWaitDelay) {
				err = nil
			}
			return errors.Join(err, stdout.flush(), stderr.flush())
		}
	}
}

// inTerminal looks at standard error too, because input is often redirected in a terminal, as in yes | guard init.
func inTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) || term.IsTerminal(int(os.Stderr.Fd()))
}

// A redactor passes on whole words, so that a source is never split between two writes. A prompt ends in a space,
// and so is shown at once.
type redactor struct {
	out     io.Writer
	pending []byte
}

func (r *redactor) Write(data []byte) (int, error) {
	complete := bytes.LastIndexAny(data, " \n") + 1
	r.pending = append(r.pending, data[:complete]...)
	var err error
	if complete > 0 {
		err = r.flush()
	}
	r.pending = append(r.pending, data[complete:]...)
	return len(data), err
}

func (r *redactor) flush() error {
	_, err := io.WriteString(r.out, redact.Text(string(r.pending)))
	r.pending = r.pending[:0]
	return err
}

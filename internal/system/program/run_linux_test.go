package program

import (
	"bufio"
	"io"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

// reportSignals stands in for an engine. It prints each signal that it gets, and ends on SIGTERM.
const reportSignals = `trap 'echo INT' INT; trap 'echo TERM; exit' TERM; echo ready; while :; do sleep 0.01; done`

func TestCtrlCIsPassedOnOnlyWithoutATerminal(t *testing.T) {
	// A signal that comes after Run has returned must not end the tests.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)

	for device, want := range map[string]string{os.DevNull: "INT\n", "/dev/ptmx": "TERM\n"} {
		t.Run(device, func(t *testing.T) {
			redirect(t, &os.Stdin, os.DevNull)
			redirect(t, &os.Stderr, device)
			output, stdout := io.Pipe()
			go func() {
				stdout.CloseWithError(Run(t.Context(), "sh", Command{Args: []string{"-c", reportSignals}, Stdout: stdout, Stderr: io.Discard}))
			}()
			lines := bufio.NewReader(output)
			if _, err := lines.ReadString('\n'); err != nil {
				t.Fatal(err)
			}

			_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
			terminate := time.AfterFunc(500*time.Millisecond, func() { _ = syscall.Kill(os.Getpid(), syscall.SIGTERM) })
			defer terminate.Stop()
			if first, _ := lines.ReadString('\n'); first != want {
				t.Errorf("the engine first got %q, want %q", first, want)
			}
			_, _ = io.Copy(io.Discard, lines)
		})
	}
}

func redirect(t *testing.T, stream **os.File, device string) {
	t.Helper()
	file, err := os.OpenFile(device, os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	original := *stream
	*stream = file
	t.Cleanup(func() {
		*stream = original
		_ = file.Close()
	})
}

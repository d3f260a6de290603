package provider_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// Each wait here would last an hour, so the test ends only if the interruption stops it.
func TestAnchorWaitsAgainAfterAnInterruption(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*testing.T, *acctest.Running) acctest.Result{
		"Ctrl-C": func(_ *testing.T, running *acctest.Running) acctest.Result {
			return running.Interrupt().Fails("Interrupted while waiting for http://127.0.0.1")
		},
		"a killed provider": func(t *testing.T, running *acctest.Running) acctest.Result {
			for _, pid := range running.Providers() {
				acctest.Must(t, syscall.Kill(pid, syscall.SIGKILL))
			}
			return running.Wait().Shows("ApplyResourceChange")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startService(t, 0)
			w := acctest.New(t, waitingAnchor(s, "headers"))
			for _, step := range []struct{ rev, outcome string }{{"1", "2 added, 0 changed, 0 destroyed"}, {"2", "0 added, 2 changed, 0 destroyed"}} {
				s.status.Store(0)
				running := w.Start("apply", "-no-color", "-auto-approve", "-var=rev="+step.rev)
				acctest.Eventually(t, "a request", func() bool { return s.requests.Load() > 0 })
				interrupt(t, running).Hides("dependant: Creating", "dependant: Modifying")

				s.status.Store(http.StatusOK)
				s.requests.Store(0)
				w.Apply("-var=rev=" + step.rev).OK().Shows(step.outcome)
				s.wantRequests(t, 1)
			}
		})
	}
}

func TestAnchorDelaysHoldUntilCtrlC(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "delay" { default = "1h" }
resource "guard_anchor" "this" {
  create_delay  = var.delay
  destroy_delay = "1h"
}`)
	w.Env["TF_LOG_PROVIDER"] = "info"
	interruptDuring := func(delay, command string) {
		t.Helper()
		running := w.Start(command, "-no-color", "-auto-approve")
		running.Await("Sleeping for " + delay)
		running.Interrupt().Fails("Interrupted during " + delay)
	}

	interruptDuring("create_delay", "apply")
	w.Apply("-var=delay=0s").OK().Shows("1 added, 0 changed, 0 destroyed")
	interruptDuring("destroy_delay", "destroy")
	if !strings.Contains(w.Read("terraform.tfstate"), "guard_anchor") {
		t.Error("an interrupted destroy dropped the anchor from state")
	}
}

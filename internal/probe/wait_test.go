package probe_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
)

// A script is a probe that plays one letter a try, and repeats the last:
// s succeeds, f fails, h hangs and w succeeds after 15 seconds.
type script struct{ steps string }

func (*script) Kind() string   { return "tcp" }
func (*script) Target() string { return "db:1" }

func (s *script) Try(ctx context.Context) error {
	step := s.steps[0]
	if len(s.steps) > 1 {
		s.steps = s.steps[1:]
	}
	switch step {
	case 'f':
		return errors.New("refused")
	case 'h':
		return probe.Sleep(ctx, time.Hour)
	case 'w':
		return probe.Sleep(ctx, 15*time.Second)
	}
	return nil
}

func scripted(steps string, successes int) probe.Wait {
	return probe.Wait{Probe: &script{steps}, Successes: successes, Interval: 7 * time.Second, Timeout: time.Minute}
}

func ignore(probe.Attempt) {}

// The clock in these tests is synctest's, so durations are exact and take no time.
func TestWait(t *testing.T) {
	for _, row := range []struct {
		name, steps string
		successes   int
		took        time.Duration
		timeout     bool
		tries       int
		lastErr     string
	}{
		{name: "ready at once", steps: "s", successes: 1},
		{name: "ready at the third try", steps: "ffs", successes: 1, took: 14 * time.Second},
		{name: "a failure restarts the streak", steps: "ssfsss", successes: 3, took: 35 * time.Second},
		{name: "a hung try is given up", steps: "hs", successes: 1, took: 17 * time.Second},
		{name: "a slow target gets more time", steps: "w", successes: 1, took: 32 * time.Second},
		{name: "never ready", steps: "f", successes: 1, took: time.Minute, timeout: true, tries: 9, lastErr: "refused"},
		{name: "flapping", steps: "sfsfsfsfs", successes: 2, took: time.Minute, timeout: true, tries: 9, lastErr: "refused"},
		{name: "always hung", steps: "h", successes: 1, took: time.Minute, timeout: true, tries: 3, lastErr: "no answer within 20s"},
		{name: "a try cut short is not the last error", steps: "ffffffffh", successes: 1, took: time.Minute, timeout: true, tries: 9, lastErr: "refused"},
	} {
		t.Run(row.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				err := scripted(row.steps, row.successes).Run(t.Context(), ignore)
				if took := time.Since(start); took != row.took {
					t.Errorf("took %s, want %s", took, row.took)
				}
				timeout, timedOut := errors.AsType[*probe.TimeoutError](err)
				if timedOut != row.timeout || !timedOut && err != nil {
					t.Fatalf("got %v", err)
				}
				if timedOut && (timeout.Tries != row.tries || timeout.LastErr.Error() != row.lastErr) {
					t.Errorf("got %d tries and %q, want %d and %q", timeout.Tries, timeout.LastErr, row.tries, row.lastErr)
				}
			})
		})
	}
}

func TestWaitsRunSideBySideToTheirOwnEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		results := probe.RunAll(t.Context(), []probe.Wait{scripted("f", 1), scripted("ffs", 1), scripted("h", 1)}, ignore)
		if took := time.Since(start); took != time.Minute || results[0] == nil || results[1] != nil || results[2] == nil {
			t.Errorf("got %v after %s", results, took)
		}
	})
}

func TestWaitsStopAtOnceWhenCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start := time.Now()
		for _, err := range probe.RunAll(ctx, []probe.Wait{scripted("f", 1), scripted("h", 1)}, ignore) {
			if took := time.Since(start); !errors.Is(err, context.Canceled) || took != time.Second {
				t.Errorf("got %v after %s", err, took)
			}
		}
	})
}

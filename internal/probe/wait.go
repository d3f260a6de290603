// Package probe waits until HTTP, TCP and DNS targets answer.
//
// Its errors name a target without credentials or query string, and quote no other input and nothing that a server sent.
package probe

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// A Probe asks one target whether it is ready.
type Probe interface {
	// Kind is http, tcp or dns.
	Kind() string
	// Target names the target, in a form that is safe to print.
	Target() string
	// Try asks once, and gives up when ctx ends.
	Try(ctx context.Context) error
}

// A Wait tries a probe until it has succeeded often enough in a row.
type Wait struct {
	Probe     Probe
	Successes int
	Interval  time.Duration
	Timeout   time.Duration
}

// An Attempt is the outcome of one try.
type Attempt struct {
	Target string
	Number int
	// Streak counts the successes in a row, this one included.
	Streak int
	Err    error
}

// A TimeoutError is a wait that ran out of time.
type TimeoutError struct {
	Wait  Wait
	Tries int
	// LastErr is the latest failure, and nil if there was none.
	LastErr error
	// Streak counts the successes since then.
	Streak int
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("%s was not ready after %s", e.Wait.Probe.Target(), e.Wait.Timeout)
}

// RunAll runs waits concurrently, each until it succeeds or times out, and returns their results in order.
func RunAll(ctx context.Context, waits []Wait, progress func(Attempt)) []error {
	results := make([]error, len(waits))
	var running sync.WaitGroup
	for i, wait := range waits {
		running.Go(func() { results[i] = wait.Run(ctx, progress) })
	}
	running.Wait()
	return results
}

// firstTryLimit is how long a try may take before any has hung.
const firstTryLimit = 10 * time.Second

// Run returns nil, a *TimeoutError, or the error of ctx.
func (w Wait) Run(ctx context.Context, progress func(Attempt)) error {
	waiting, cancel := context.WithTimeout(ctx, w.Timeout)
	defer cancel()

	outcome := &TimeoutError{Wait: w}
	limit := min(firstTryLimit, w.Timeout/4)
	for waiting.Err() == nil {
		outcome.Tries++
		hung, err := w.try(waiting, limit)
		if hung && ended(waiting) {
			// The timeout cut this try short, so the error of the previous one is more useful.
			break
		}
		if err == nil {
			outcome.Streak++
		} else {
			outcome.Streak, outcome.LastErr = 0, err
		}
		progress(Attempt{Target: w.Probe.Target(), Number: outcome.Tries, Streak: outcome.Streak, Err: err})
		if outcome.Streak >= w.Successes {
			return nil
		}
		if hung {
			// The target may be slow rather than stuck.
			limit = min(2*limit, w.Timeout/2)
		}
		_ = Sleep(waiting, w.Interval) // The loop's condition sees the same error.
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return outcome
}

func (w Wait) try(ctx context.Context, limit time.Duration) (hung bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err = w.Probe.Try(ctx); err != nil && ended(ctx) {
		return true, errors.New("no answer within " + limit.String())
	}
	return false, err
}

// ended also reads the clock, since a socket can notice a deadline before its context does.
func ended(ctx context.Context) bool {
	deadline, _ := ctx.Deadline()
	return ctx.Err() != nil || !time.Now().Before(deadline)
}

// Sleep returns after a duration, or with the error of ctx as soon as that ends.
func Sleep(ctx context.Context, duration time.Duration) error {
	if duration <= 0 {
		return nil
	}
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

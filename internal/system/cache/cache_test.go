package cache_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

func TestConcurrentCallersShareOneResult(t *testing.T) {
	var results cache.Cache[string, int32]
	var calls atomic.Int32
	var callers sync.WaitGroup
	for range 50 {
		callers.Go(func() {
			if got, _ := results.Get("key", func() (int32, error) { return calls.Add(1), nil }); got != 1 {
				t.Errorf("got the result of call %d", got)
			}
		})
	}
	callers.Wait()
}

func TestAnErrorIsRemembered(t *testing.T) {
	var results cache.Cache[string, int]
	failure := errors.New("failure")
	succeed := func() (int, error) { return 1, nil }
	_, _ = results.Get("key", func() (int, error) { return 0, failure })
	if _, err := results.Get("key", succeed); !errors.Is(err, failure) {
		t.Errorf("got %v, want the first error", err)
	}
}

func TestAFullCacheIsEmptied(t *testing.T) {
	results := cache.Cache[string, int]{MaxSize: 10}
	calls := 0
	for _, key := range []string{"a", "b", "a", "c", "a"} {
		_, _ = results.GetSized(key, 5, func() (int, error) { calls++; return calls, nil })
	}
	if calls != 4 {
		t.Errorf("computed %d times, want 4: a, b, c and a again", calls)
	}
}

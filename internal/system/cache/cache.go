// Package cache remembers results. A provider's process can serve many plans, so a cache that lives as long as
// the process must have all that its results depend on in its key.
package cache

import "sync"

// A Cache computes the result for each key once, however many goroutines ask for it. Errors are remembered too.
// The zero value is an empty cache with no limit.
type Cache[K comparable, V any] struct {
	// MaxSize bounds the sum of the sizes given to GetSized. A cache that would exceed it is emptied first.
	MaxSize int

	mutex   sync.Mutex
	results map[K]func() (V, error)
	size    int
}

// Get returns the result for key, and calls compute if there is none yet.
func (c *Cache[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	return c.GetSized(key, 0, compute)
}

// GetSized is Get for a result that counts toward MaxSize.
func (c *Cache[K, V]) GetSized(key K, size int, compute func() (V, error)) (V, error) {
	c.mutex.Lock()
	result, cached := c.results[key]
	if !cached {
		if c.results == nil || c.MaxSize > 0 && c.size+size > c.MaxSize {
			c.results, c.size = map[K]func() (V, error){}, 0
		}
		result = sync.OnceValues(compute)
		c.results[key] = result
		c.size += size
	}
	c.mutex.Unlock()
	return result()
}

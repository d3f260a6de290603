package safehcl

import "sync"

// cacheSteps bounds the cache by the work that its types took, which bounds their memory too.
const cacheSteps = 2_000_000

// A typeCache starts afresh when it is full.
type typeCache struct {
	lock  sync.Mutex
	types map[string]Type
	steps float64
}

func (c *typeCache) get(source string) (Type, bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	parsed, cached := c.types[source]
	return parsed, cached
}

func (c *typeCache) put(source string, parsed Type, steps float64) {
	if steps > cacheSteps {
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.types == nil || c.steps+steps > cacheSteps {
		c.types, c.steps = map[string]Type{}, 0
	}
	c.types[source] = parsed
	c.steps += steps
}

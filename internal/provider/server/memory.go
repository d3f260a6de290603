package server

import (
	"os"
	"runtime"
)

// ballastBytes is how far the heap may grow, on top of Go's usual doubling, before a collection.
const ballastBytes = 16 << 20

// collectLessOften spares a plan of many small calls most of its collections, until release is called.
//
// The heap is a few megabytes, so Go would collect after every dozen calls. A higher GOGC would help as much,
// but would also multiply a large heap. An allocation that is never touched counts for the collector, and takes no memory.
func collectLessOften() (release func()) {
	if os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	ballast := make([]byte, ballastBytes)
	return func() { runtime.KeepAlive(ballast) }
}

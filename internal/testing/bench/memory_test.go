//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// peakMemory runs a plan, and returns the most memory in MB that any of guard's processes held.
func peakMemory(w *acctest.Workspace) float64 {
	running := w.Start("plan", "-no-color")
	result, peak := waitWithPeak(running, running.Providers)
	result.OK()
	return peak
}

// waitWithPeak waits for a command, and returns the most memory in MB that any of some processes held meanwhile.
func waitWithPeak(running *acctest.Running, processes func() []int) (acctest.Result, float64) {
	finished, peak := make(chan struct{}), make(chan int)
	go func() {
		for most := 0; ; {
			for _, pid := range processes() {
				most = max(most, highWaterKiB(pid))
			}
			select {
			case <-finished:
				peak <- most
				return
			case <-time.After(2 * time.Millisecond):
			}
		}
	}()
	result := running.Wait()
	close(finished)
	return result, float64(<-peak) * 1024 / 1e6
}

// highWaterKiB is zero for a process that has just ended.
func highWaterKiB(pid int) (size int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &size)
	return size
}

package acctest

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Providers returns the IDs of guard's processes that this CLI has running.
func (r *Running) Providers() []int {
	var pids []int
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", r.PID()))
	for _, thread := range threads {
		// A thread or a child may end at any moment, and then has nothing to read.
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			command, _ := os.ReadFile("/proc/" + child + "/cmdline")
			if pid, err := strconv.Atoi(child); err == nil && strings.Contains(string(command), "terraform-provider-guard") {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

//go:build !linux

package plugin

import "os/exec"

// tieToThisProcess has nothing to set here. The provider ends with its context, which covers Ctrl-C and SIGTERM.
func tieToThisProcess(*exec.Cmd) {}

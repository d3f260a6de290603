package plugin

import (
	"os/exec"
	"syscall"
)

// tieToThisProcess has the system kill a provider if guard itself is killed. The provider gets a process group, so that
// a wrapper script ends together with the program that it has started.
func tieToThisProcess(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}

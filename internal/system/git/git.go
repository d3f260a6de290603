// Package git runs the user's git, so that its configuration and credentials apply.
package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/redact"
)

// Run returns what a git command prints in dir, without the last line end. Its error has git's message, less credentials.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	printed, err := run(ctx, dir, Environment(), args)
	return strings.TrimSpace(printed), err
}

func run(ctx context.Context, dir string, env, args []string) (string, error) {
	var output, complaint strings.Builder
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Env = dir, env
	command.Stdout, command.Stderr = &output, &complaint
	// Killed at a password prompt, git would leave the terminal without echo.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	// A shared SSH connection can keep the pipes open after git has ended.
	command.WaitDelay = time.Second
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", errors.New(redact.Text(cmp.Or(strings.TrimSpace(complaint.String()), err.Error())))
	}
	return output.String(), nil
}

// Environment returns this process's environment without the variables that git sets for a hook.
// Those would make git work on the user's own repository, whatever the directory.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX":
			return true
		}
		return false
	})
}

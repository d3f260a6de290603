// Package git runs the user's git, so that its configuration and credentials apply.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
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
//
// It also lets git on Windows write paths of over 260 characters, as guard downloads a little deeper than init does.
func Environment() []string {
	settings, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // Without a number, there are none.
	longPaths := []string{
		fmt.Sprintf("GIT_CONFIG_KEY_%d=core.longpaths", settings), fmt.Sprintf("GIT_CONFIG_VALUE_%d=true", settings),
		fmt.Sprint("GIT_CONFIG_COUNT=", settings+1),
	}
	// Of two variables with one name, a command gets the last.
	return slices.DeleteFunc(append(os.Environ(), longPaths...), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX":
			return true
		}
		return false
	})
}

// Executables returns the files that a clone has as executable, which its folder does not show on Windows. It returns
// none for a folder that is no clone. Git reads only the index, from a new repository in the empty folder scratch,
// since an archive can bring a .git folder whose settings run commands.
func Executables(ctx context.Context, clone, scratch string) map[string]bool {
	index, _ := filepath.Abs(filepath.Join(clone, ".git", "index")) // Without a current directory, Stat fails too.
	if _, err := os.Stat(index); err != nil {
		return nil
	}
	// Where either fails, the folder's own modes must do.
	_, _ = Run(ctx, scratch, "init", "--quiet", "--bare")
	listing, _ := run(ctx, scratch, append(Environment(), "GIT_INDEX_FILE="+index), []string{"--git-dir=.", "ls-files", "--stage", "-z"})
	executables := map[string]bool{}
	for entry := range strings.SplitSeq(listing, "\x00") {
		if facts, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(facts, "100755 ") {
			executables[name] = true
		}
	}
	return executables
}

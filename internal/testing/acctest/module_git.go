package acctest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps a path to its content. A content of "-> target" makes a symbolic link.
type Files map[string]string

// WriteTo writes the files, and the folders above them.
func (f Files) WriteTo(t testing.TB, dir string) {
	t.Helper()
	for name, content := range f {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o750))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			Must(t, os.Symlink(target, path))
		} else {
			Must(t, os.WriteFile(path, []byte(content), 0o600))
		}
	}
}

// gitPrefixes are the beginnings of the URLs that lead to the repositories of ModuleHosts.
var gitPrefixes = []string{
	"https://git.example.com/",
	"https://deploy:CANARY@git.example.com/",
	"ssh://git@git.example.com/",
	"git@git.example.com:",
	"https://github.com/",
}

// gitEnvironment redirects the git hosts to folders, and forbids git every way to a network.
func (h *ModuleHosts) gitEnvironment() map[string]string {
	environment := map[string]string{"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_COUNT": fmt.Sprint(len(gitPrefixes))}
	for i, prefix := range gitPrefixes {
		environment[fmt.Sprint("GIT_CONFIG_KEY_", i)] = "url.file://" + h.repositories + "/.insteadOf"
		environment[fmt.Sprint("GIT_CONFIG_VALUE_", i)] = prefix
	}
	return environment
}

// RepositoryDir is the folder of the repository with a name such as acme/network.
func (h *ModuleHosts) RepositoryDir(name string) string {
	return filepath.Join(h.repositories, name+".git")
}

// Tag commits files to the branch main of a repository, on top of what it holds, and sets or moves a tag there.
// The repository acme/network answers as git.example.com/acme/network.git and on github.com. Tag returns the commit.
func (h *ModuleHosts) Tag(repository, tag string, files Files) string {
	h.t.Helper()
	dir := h.RepositoryDir(repository)
	files.WriteTo(h.t, dir)
	git := func(args ...string) string {
		h.t.Helper()
		command := exec.Command(Tool(h.t, "git", "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		command.Dir = dir
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + h.repositories, "GIT_CONFIG_NOSYSTEM=1"}
		output, err := command.CombinedOutput()
		if err != nil {
			h.t.Fatalf("git %s: %v\n%s", args[0], err, output)
		}
		return strings.TrimSpace(string(output))
	}
	git("init", "--initial-branch=main", "--template=")
	git("add", "--all")
	git("commit", "--allow-empty", "--message", tag)
	git("tag", "--force", tag)
	return git("rev-parse", "HEAD")
}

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
	commitAll(h.t, dir, tag)
	Git(h.t, dir, "tag", "--force", tag)
	return Git(h.t, dir, "rev-parse", "HEAD")
}

// DeleteRepositories makes every git source fail, as it would without a network.
func (h *ModuleHosts) DeleteRepositories() {
	h.t.Helper()
	Must(h.t, os.RemoveAll(h.repositories))
}

func commitAll(t testing.TB, dir, message string) {
	t.Helper()
	Git(t, dir, "init", "--initial-branch=main", "--template=")
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--allow-empty", "--message", message)
}

// Git runs git in dir, and returns what it prints. The same history gets the same commits on every run.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.com"}
	command := exec.Command(Tool(t, "git", "git"), append(identity, args...)...)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z",
	}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args[0], err, output)
	}
	return strings.TrimSpace(string(output))
}

// CommitAll makes a folder a repository, whose branch main has all its files.
func CommitAll(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "init", "--initial-branch=main")
	Git(t, dir, "add", ".")
	Git(t, dir, "commit", "--message=Deployed")
}

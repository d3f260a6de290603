// Package acctest runs the provider under a real CLI, on loopback, from a filesystem mirror.
package acctest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// Root returns the top folder of the repository.
var Root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) && !exists(filepath.Join(dir, "GNUmakefile")) {
		dir = filepath.Dir(dir)
	}
	return dir
})

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// skipIfShort keeps go test -short, which make test-quick runs, from using any external tool.
func skipIfShort(t testing.TB, tool string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short skips the tests that need %s", tool)
	}
}

// Missing ends a test that lacks a tool. It skips on a laptop and under -short, and otherwise fails in CI.
func Missing(t testing.TB, tool string) {
	t.Helper()
	skipIfShort(t, tool)
	Unavailable(t, fmt.Sprintf("%s is missing: run scripts/tools.sh %[1]s", tool))
}

// Unavailable ends a test that this machine cannot run. It skips on a laptop, and fails in CI.
func Unavailable(t testing.TB, message string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

// Tool returns a program of a tool that scripts/tools.sh installs, or else the one on PATH.
func Tool(t testing.TB, tool, program string) string {
	t.Helper()
	skipIfShort(t, tool)
	for _, candidate := range []string{filepath.Join(Root(), ".tools", tool, "bin", program), program} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Missing(t, tool)
	return ""
}

// ProviderBinary returns the provider, built from this checkout.
func ProviderBinary(t testing.TB) string {
	t.Helper()
	path, err := buildProvider()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var buildProvider = sync.OnceValues(func() (string, error) {
	// Go caches a test's result until a file that it looked at changes, so look at the provider's source.
	if _, err := os.Stat(filepath.Join(Root(), "main.go")); err != nil {
		return "", err
	}
	err := filepath.WalkDir(filepath.Join(Root(), "internal"), func(_ string, _ fs.DirEntry, err error) error { return err })
	if err != nil {
		return "", err
	}

	// Make builds the same file in the same way, so under make there is nothing left to do.
	path := filepath.Join(Root(), "bin", "terraform-provider-guard")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, ".")
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		return "", errors.Join(err, errors.New(string(output)))
	}
	return path, nil
})

// Decode reads JSON, or fails the test.
func Decode[T any](t testing.TB, text string) T {
	t.Helper()
	var decoded T
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return decoded
}

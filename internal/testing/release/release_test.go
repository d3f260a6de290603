// Package release_test follows a newcomer from a clone to a provider that runs outside the checkout.
package release_test

import (
	"archive/zip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// maxBinaryBytes catches a dependency that is added without weighing it.
const maxBinaryBytes = 42_000_000

// newClone returns a clone of what is committed, with an empty home.
func newClone(t *testing.T) *acctest.Workspace {
	t.Helper()
	if _, err := os.Stat(filepath.Join(acctest.Root(), ".git")); err != nil {
		acctest.Missing(t, "a git checkout")
	}
	engine := acctest.Pinned(t, acctest.ReferenceTofu)
	clone := acctest.NewOn(t, engine, "")
	clone.Env["HOME"] = t.TempDir()
	clone.Env["PATH"] = strings.Join([]string{filepath.Dir(engine.Path), filepath.Dir(acctest.Tool(t, "zip", "zip")), os.Getenv("PATH")}, string(os.PathListSeparator))

	// Go keeps its caches, stays offline, and puts its own counters outside the home that is watched.
	settings, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOFLAGS", "GOTOOLCHAIN", "CGO_ENABLED").Output()
	acctest.Must(t, err)
	for name, value := range acctest.Decode[map[string]string](t, string(settings)) {
		clone.Env[name] = value
	}
	clone.Env["GOPROXY"], clone.Env["XDG_CONFIG_HOME"] = "off", clone.Home

	clone.Exec("git", "clone", "--quiet", "file://"+acctest.Root(), ".").OK()
	return clone
}

// demosOutside returns a copy of the demo for each engine, with no provider in its mirror.
func demosOutside(t *testing.T) (demos []*acctest.Workspace) {
	t.Helper()
	for _, name := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		w := acctest.NewOn(t, acctest.Pinned(t, name), "")
		acctest.Must(t, os.RemoveAll(filepath.Join(w.Home, "mirror")))
		w.Copy("examples/demo", ".")
		demos = append(demos, w)
	}
	return demos
}

func TestMakeDemoLeavesNoTrace(t *testing.T) {
	t.Parallel()
	clone := newClone(t)
	clone.Exec("make", "demo").ShowsDemo()
	left, err := os.ReadDir(clone.Env["HOME"])
	acctest.Must(t, err)
	if changed := clone.Exec("git", "status", "--porcelain").OK().Output; len(left) > 0 || changed != "" {
		t.Errorf("the home holds %v, and the clone has these changes: %s", left, changed)
	}
}

func TestDemoRunsAfterMakeInstallAndFromTheZip(t *testing.T) {
	t.Parallel()
	clone := newClone(t)
	guard := filepath.Join(clone.Env["HOME"], ".local", "bin", "guard")
	clone.Exec("make", "install", "package", "VERSION=0.1.0").OK().Shows("Installed the guard command as " + guard)
	clone.Exec(guard, "version").OK().Shows("guard 0.1.0 on")

	for _, w := range demosOutside(t) {
		// A provider that is found in the home is not looked for in a registry. Should that fail, this proxy refuses.
		delete(w.Env, "TF_CLI_CONFIG_FILE")
		w.Env["HOME"], w.Env["HTTPS_PROXY"] = clone.Env["HOME"], "http://127.0.0.1:1"
		w.RunDemo(guard)
	}

	const platform = runtime.GOOS + "_" + runtime.GOARCH
	name := "terraform-provider-guard_0.1.0_" + platform + ".zip"
	archive, err := zip.OpenReader(filepath.Join(clone.Dir, "dist", name))
	acctest.Must(t, err)
	defer func() { _ = archive.Close() }()
	if binary := archive.File[0]; binary.Name != "terraform-provider-guard_v0.1.0" || binary.UncompressedSize64 > maxBinaryBytes {
		t.Errorf("the zip begins with %s, of %d bytes", binary.Name, binary.UncompressedSize64)
	}

	// This is the guide's mirror. A copy stands in for the second platform, as compiling for that would take minutes.
	recipe := func(file string) string {
		return strings.NewReplacer(
			"/opt/providers", filepath.Join(clone.Home, "providers"),
			"GOOS=linux GOARCH=amd64 ", "",
			"GOOS=darwin GOARCH=arm64 make package", "cp dist/"+name+" dist/terraform-provider-guard_0.1.0_other_arm64.zip",
			"linux_amd64", platform,
			"darwin_arm64", "other_arm64",
		).Replace(clone.Read("examples/guides/ci/mirror/" + file))
	}
	clone.Exec("bash", "-ec", recipe("build.sh")).OK()
	for _, w := range demosOutside(t) {
		acctest.Must(t, os.WriteFile(w.Env["TF_CLI_CONFIG_FILE"], []byte(recipe("cli.tfrc")), 0o600))
		w.Env["HTTPS_PROXY"] = "http://127.0.0.1:1"
		w.Exec("tar", "-xzf", filepath.Join(clone.Dir, "dist", "guard_0.1.0_"+platform+".tar.gz"), "-C", w.Home).OK()
		w.RunDemo(filepath.Join(w.Home, "guard"))
		w.Run(strings.Fields(recipe("lock.sh"))[1:]...).OK().Shows("for "+platform, "for other_arm64")
	}
}

package acctest

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"
)

// An Engine is an installed Terraform or OpenTofu.
type Engine struct {
	Path    string
	Tofu    bool
	Version *version.Version
}

// The references that guard is compared with.
const (
	ReferenceTerraform = "terraform-1.15.5"
	ReferenceTofu      = "opentofu-1.11.5"
)

// CLI returns the engine under test: GUARD_TEST_CLI, which is a path or a name of scripts/tools.sh
// such as opentofu-1.9.1, or else the reference Terraform, or else whichever is on PATH.
func CLI(t testing.TB) Engine {
	t.Helper()
	skipIfShort(t, "Terraform or OpenTofu")
	chosen := os.Getenv("GUARD_TEST_CLI")
	if strings.ContainsRune(chosen, os.PathSeparator) {
		return engineAt(t, chosen)
	}
	if chosen != "" {
		return Pinned(t, chosen)
	}
	if _, err := exec.LookPath("terraform"); err != nil {
		if tofu, err := exec.LookPath("tofu"); err == nil {
			return engineAt(t, tofu)
		}
	}
	return engineAt(t, Tool(t, ReferenceTerraform, "terraform"))
}

// Pinned returns exactly the engine that scripts/tools.sh installs under a name.
// A package that never calls CLI runs once in CI, not once for each engine, as Go caches its result.
func Pinned(t testing.TB, name string) Engine {
	t.Helper()
	program := "terraform"
	if strings.HasPrefix(name, "opentofu") {
		program = "tofu"
	}
	engine := engineAt(t, Tool(t, name, program))
	if !strings.HasSuffix(name, "-"+engine.Version.String()) {
		Missing(t, name)
	}
	return engine
}

var (
	enginesLock sync.Mutex
	engines     = map[string]Engine{}
	versionLine = regexp.MustCompile(`(Terraform|OpenTofu) v(\d+\.\d+\.\d+)`)
)

func engineAt(t testing.TB, path string) Engine {
	t.Helper()
	enginesLock.Lock()
	defer enginesLock.Unlock()
	if engine, known := engines[path]; known {
		return engine
	}

	command := exec.Command(path, "version")
	command.Env = []string{"CHECKPOINT_DISABLE=1", "HOME=" + t.TempDir()}
	output, err := command.Output()
	match := versionLine.FindStringSubmatch(string(output))
	if match == nil {
		t.Fatalf("%s is not Terraform or OpenTofu: %v\n%s", path, err, output)
	}
	engines[path] = Engine{Path: path, Tofu: match[1] == "OpenTofu", Version: version.Must(version.NewVersion(match[2]))}
	return engines[path]
}

// AtLeast reports whether the engine's version is the given one or a later one.
func (e Engine) AtLeast(minimum string) bool {
	return e.Version.GreaterThanOrEqual(version.Must(version.NewVersion(minimum)))
}

// Host is the registry that the engine reads into a source address without one.
func (e Engine) Host() string {
	if e.Tofu {
		return "registry.opentofu.org"
	}
	return "registry.terraform.io"
}

// NeedVersion skips a test of what the engine under test does not have yet.
func NeedVersion(t testing.TB, minimum, feature string) {
	t.Helper()
	if engine := CLI(t); !engine.AtLeast(minimum) {
		t.Skipf("version %s has no %s", engine.Version, feature)
	}
}

// NeedFunctions skips a test of functions on Terraform before 1.8.
func NeedFunctions(t testing.TB) {
	t.Helper()
	NeedVersion(t, "1.8", "provider functions")
}

// OnBothEngines runs a test on the reference releases of Terraform and OpenTofu, side by side.
func OnBothEngines(t *testing.T, test func(t *testing.T, engine Engine)) {
	t.Helper()
	for _, name := range []string{ReferenceTerraform, ReferenceTofu} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, Pinned(t, name))
		})
	}
}

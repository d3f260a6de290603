package acctest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Environment returns the variables that keep a CLI and its providers on loopback and out of the user's home.
// Providers come from the folder mirror in home, and from nowhere else.
func Environment(home string) (map[string]string, error) {
	mirror := filepath.Join(home, "mirror")
	if err := os.MkdirAll(mirror, 0o750); err != nil {
		return nil, err
	}
	cliConfig := filepath.Join(home, "cli.tfrc")
	err := os.WriteFile(cliConfig, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600)

	return map[string]string{
		"PATH":                      os.Getenv("PATH"),
		"HOME":                      home,
		"TF_CLI_CONFIG_FILE":        cliConfig,
		"TF_IN_AUTOMATION":          "1",
		"TF_INPUT":                  "0",
		"CHECKPOINT_DISABLE":        "1",
		"GUARD_CRASH_ON_BUG":        "1",
		"GIT_CONFIG_NOSYSTEM":       "1",
		"AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID":         "testing",
		"AWS_SECRET_ACCESS_KEY":     "testing",
		"AWS_ENDPOINT_URL":          "http://127.0.0.1:1",
		// The SDK ignores the general endpoint when it fetches a profile's credentials.
		"AWS_ENDPOINT_URL_SSO":        "http://127.0.0.1:1",
		"AWS_ENDPOINT_URL_SSO_OIDC":   "http://127.0.0.1:1",
		"AWS_CONFIG_FILE":             filepath.Join(home, "aws-config"),
		"AWS_SHARED_CREDENTIALS_FILE": filepath.Join(home, "aws-credentials"),
		// These two only save time: a key pair at each start of a plugin, and collections in a short run.
		"TF_DISABLE_PLUGIN_TLS": "1",
		"GOGC":                  "400",
	}, err
}

// UseProviderBinary installs another build of guard, such as one with the race detector.
func (w *Workspace) UseProviderBinary(binary string) {
	w.t.Helper()
	w.mirror("terraformproviderguard", "guard", "0.1.0", binary)
}

// AddProvider makes a provider of scripts/tools.sh installable, such as hashicorp/aws for "aws".
func (w *Workspace) AddProvider(name string) {
	w.t.Helper()
	binary := InstalledProvider(w.t, name)
	w.mirror("hashicorp", name, filepath.Base(filepath.Dir(filepath.Dir(binary))), binary)
}

// InstalledProvider returns the binary of a provider of scripts/tools.sh.
func InstalledProvider(t testing.TB, name string) string {
	t.Helper()
	tool := "provider-" + name
	skipIfShort(t, tool)
	binaries, _ := filepath.Glob(filepath.Join(Root(), ".tools", tool, "plugins", "*", "hashicorp", name, "*", platform, "terraform-provider-*"))
	if len(binaries) == 0 {
		Missing(t, tool)
	}
	return binaries[0]
}

const platform = runtime.GOOS + "_" + runtime.GOARCH

func (w *Workspace) mirror(namespace, name, version, binary string) {
	w.t.Helper()
	for _, host := range []string{Engine{}.Host(), Engine{Tofu: true}.Host()} {
		dir := filepath.Join(w.Home, "mirror", host, namespace, name, version, platform)
		Must(w.t, os.RemoveAll(dir))
		Must(w.t, os.MkdirAll(dir, 0o750))
		Must(w.t, os.Symlink(binary, filepath.Join(dir, "terraform-provider-"+name+"_v"+version)))
	}
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

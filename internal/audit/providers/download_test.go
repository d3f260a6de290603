package providers_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// publish puts the null provider in the mirror as a zip, under any version. The engine must unpack that, as a download.
func publish(t *testing.T, w *acctest.Workspace, version string) {
	t.Helper()
	binary, err := os.ReadFile(acctest.InstalledProvider(t, "null"))
	acctest.Must(t, err)
	var packed strings.Builder
	archive, header := zip.NewWriter(&packed), &zip.FileHeader{Name: "terraform-provider-null_v" + version}
	header.SetMode(0o755)
	entry, err := archive.CreateHeader(header)
	acctest.Must(t, err)
	_, err = entry.Write(binary)
	acctest.Must(t, err)
	acctest.Must(t, archive.Close())
	name := "terraform-provider-null_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH + ".zip"
	acctest.Files{name: packed.String()}.WriteTo(t, filepath.Join(w.Home, "mirror", w.Engine.Host(), "hashicorp", "null"))
}

func TestDownloadGetsEachProviderOnceAndChangesNothing(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w *acctest.Workspace) {
		w.AddProvider("random")
		publish(t, w, "3.0.0")
		const config = "resource \"null_resource\" \"a\" {\n  trigers = {} <error invalid-resource>\n}\n"
		want := w.WriteMarked(acctest.Files{"a/main.tf": config, "b/main.tf": config})
		w.Run("-chdir=a", "init").OK()
		acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, "a", ".terraform")))
		w.Write("b/.terraform.lock.hcl", w.Read("a/.terraform.lock.hcl"))
		publish(t, w, "3.1.0")
		acctest.Git(t, w.Dir, "init", "--quiet")
		before := acctest.Git(t, w.Dir, "status", "--porcelain", "--untracked-files=all")
		audit := func(dirs ...string) acctest.Result {
			return w.Guard(append([]string{"audit", "-providers", "-download", "-format=json"}, dirs...)...)
		}

		w.Guard("audit", "-providers", "a", "b").OK().Shows("it is not installed", "2 resources by their providers", "1 warning")
		if first := audit("a", "b").WantFindings(want); first.Count("Getting the provider hashicorp/null 3.0.0") != 1 {
			t.Errorf("the locked version must be downloaded once:\n%s", first.Output)
		}
		audit("a", "b").WantFindings(want).Hides("Getting")
		if after := acctest.Git(t, w.Dir, "status", "--porcelain", "--untracked-files=all"); after != before {
			t.Errorf("the repository has changed:\n%s", after)
		}

		// Without a lock, the engine resolves the version again. It does not unpack it again, so the zip can be empty by then.
		w.ChooseEngine()
		want = w.WriteMarked(acctest.Files{"c/main.tf": config + "resource \"random_id\" \"linked\" {} <error invalid-resource>\n"})
		audit("c").WantFindings(want)
		zips, _ := filepath.Glob(filepath.Join(w.Home, "mirror", "*", "hashicorp", "null", "*_3.1.0_*.zip"))
		acctest.Must(t, os.Truncate(zips[0], 0))
		audit("c").WantFindings(want).Shows("Getting the provider hashicorp/null")

		// The cache must not get a package past a lock that has other hashes.
		w.Write("b/.terraform.lock.hcl", strings.Replace(w.Read("b/.terraform.lock.hcl"), `"h1:`, `"h1:AAAA`, 1))
		audit("b").OK().Shows("provider-unavailable", "checksums")
	})
}

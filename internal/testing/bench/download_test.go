//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// BenchmarkWarmDownload compares guard audit -download, with ten modules of 1,300 lines in the cache, with the audit of
// the same modules when they are installed. The modules are pinned by their tags, or by a lock.
func BenchmarkWarmDownload(b *testing.B) {
	for _, pin := range []string{"tags", "lock"} {
		b.Run(pin, func(b *testing.B) {
			body, arguments := generatedModule()
			hosts, config := acctest.NewModuleHosts(b), withoutGuard+sharedLocal
			for i := range 10 {
				files := acctest.Files{"main.tf": body}
				for name, content := range moduleFiles(fmt.Sprint("m", i)) {
					files["extras/"+name] = content
				}
				hosts.Tag(fmt.Sprint("m", i), "v1.0.0", files)
				config += fmt.Sprintf("module \"m%d\" {\n  source = \"git::https://git.example.com/m%[1]d.git?ref=v1.0.0\"\n%s}\n", i, arguments)
			}
			w := hosts.Serve(newWorkspace(b, ""))
			acctest.Files{"installed/main.tf": config, "bare/main.tf": config}.WriteTo(b, w.Dir)
			w.Run("-chdir=installed", "get").OK()
			if pin == "lock" {
				w.Guard("-chdir=installed", "lock").OK()
				acctest.Must(b, os.Link(filepath.Join(w.Dir, "installed", "modules.lock.json"), filepath.Join(w.Dir, "bare", "modules.lock.json")))
			}
			w.Guard("audit", "-download", "bare").OK()
			compareCommands(b, "installed", func() { w.Guard("audit", "-download", "bare").OK().Hides("Downloading") },
				func() { w.Guard("audit", "installed").OK() })
		})
	}
}

//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// BenchmarkVendoredInit compares guard's own share of guard init, which restores and verifies 30 vendored modules,
// with the time in which the engine clones them from local repositories. Both leave out what the engine's init takes
// when the modules are installed already.
func BenchmarkVendoredInit(b *testing.B) {
	hosts := acctest.NewModuleHosts(b)
	config := withoutGuard
	for i := range 30 {
		name := fmt.Sprint("m", i)
		hosts.Tag(name, "v1", moduleFiles(name))
		config += fmt.Sprintf("module %q {\n  source = \"git::https://git.example.com/%[1]s.git?ref=v1\"\n}\n", name)
	}
	w := hosts.Serve(acctest.New(b, config))
	w.ChooseEngine()
	w.Guard("upgrade").OK()
	w.Guard("vendor").OK()

	timed := func(fresh bool, run func(...string) acctest.Result) float64 {
		if fresh {
			acctest.Must(b, os.RemoveAll(filepath.Join(w.Dir, ".terraform")))
		}
		start := time.Now()
		run("init").OK()
		return time.Since(start).Seconds()
	}
	var shares, clones, ratios []float64
	for b.Loop() {
		cloning, restoring, neither := timed(true, w.Run), timed(true, w.Guard), timed(false, w.Run)
		shares, clones = append(shares, restoring-neither), append(clones, cloning-neither)
		ratios = append(ratios, (restoring-neither)/(cloning-neither))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(shares), "s/guard")
	b.ReportMetric(median(clones), "s/clone")
	b.ReportMetric(median(ratios), "x-clone")
}

// moduleFiles is a module of 40 variables, 20 resources and 20 outputs, with a README and five examples.
func moduleFiles(name string) acctest.Files {
	files := acctest.Files{"README.md": strings.Repeat("This is the module "+name+".\n", 500)}
	for i := range 20 {
		for _, kind := range []string{"name", "size"} {
			files["variables.tf"] += fmt.Sprintf(
				"variable \"%s_%d\" {\n  description = \"The %[1]s of a thing.\"\n  type = string\n  default = null\n}\n", kind, i)
		}
		files["main.tf"] += fmt.Sprintf(
			"resource \"terraform_data\" \"r%d\" {\n  input = { name = var.name_%[1]d, size = var.size_%[1]d }\n}\n", i)
		files["outputs.tf"] += fmt.Sprintf("output \"o%d\" {\n  value = terraform_data.r%[1]d.id\n}\n", i)
		files[fmt.Sprintf("examples/%d/main.tf", i%5)] = "module \"example\" {\n  source = \"../..\"\n}\n"
	}
	return files
}

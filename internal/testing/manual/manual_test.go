// Package manual_test follows the README and the guides as a reader would, and checks their links.
package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(acctest.Root(), name))
	acctest.Must(t, err)
	return string(content)
}

// newShell returns an empty workspace that has guard and one engine on its PATH.
func newShell(t *testing.T, engine string) *acctest.Workspace {
	t.Helper()
	w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
	w.ChooseEngine()
	w.Env["PATH"] = strings.Join([]string{filepath.Dir(w.GuardPath()), filepath.Dir(w.Engine.Path), w.Env["PATH"]}, string(os.PathListSeparator))
	return w
}

// A codeBlock is a fenced block of a page, and the paragraph before it.
type codeBlock struct{ lead, language, text string }

var fence = regexp.MustCompile("(?m)^(.*)\n\n```(\\w+)\n((?s:.*?))^```$")

func codeBlocks(page string) []codeBlock {
	var blocks []codeBlock
	// The closing fence of one block can be the line before the next.
	for _, found := range fence.FindAllStringSubmatch(strings.ReplaceAll(page, "```\n\n```", "```\n.\n\n```"), -1) {
		blocks = append(blocks, codeBlock{found[1], found[2], found[3]})
	}
	return blocks
}

// wantShown demands the parts of some printed output, between the lines of three dots that stand for the rest.
func wantShown(result acctest.Result, printed string) {
	result.InOrder(regexp.MustCompile(`(?m)^\s*\.\.\.$`).Split(printed, -1)...)
}

// The tutorial's Terraform blocks name their file, and a text block is the output of the shell block before it.
func TestTutorial(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newShell(t, engine)
			blocks := codeBlocks(readFile(t, "templates/guides/tutorial.md.tmpl"))
			fileName, lastDir := regexp.MustCompile("`([\\w/]+\\.tf)`"), filepath.Join(w.Home, "directory")
			for i, block := range blocks {
				switch block.language {
				case "terraform":
					w.Write(fileName.FindStringSubmatch(block.lead)[1], block.text)
				case "shell":
					script := strings.ReplaceAll(block.text, "terraform ", filepath.Base(w.Engine.Path)+" ")
					w.Env["TF_CLI_ARGS_plan"], w.Env["TF_CLI_ARGS_apply"] = "-no-color", "-no-color"
					result := w.Exec("bash", "-ec", "exec 2>&1; trap 'pwd >"+lastDir+"' EXIT\n"+script)
					var printed string
					if i+1 < len(blocks) && blocks[i+1].language == "text" {
						printed = blocks[i+1].text
					}
					if strings.HasPrefix(printed, "Error") {
						result.Fails()
					} else {
						result.OK()
					}
					wantShown(result, printed)
					dir, err := os.ReadFile(lastDir)
					acctest.Must(t, err)
					w.Dir = strings.TrimSpace(string(dir))
				}
			}
			if state := w.Run("state", "list").OK().Stdout; state != "" || len(blocks) < 10 {
				t.Errorf("%d blocks ran, and left %s", len(blocks), state)
			}
		})
	}
}

// The README's blocks make up one configuration, whose first mistake it shows.
func TestReadme(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Release("acme/cluster/aws", "1.0.0", hosts.Archive("cluster.zip", acctest.Files{"main.tf": readFile(t, "examples/demo/modules/cluster/main.tf")}))
	w := hosts.Serve(newShell(t, acctest.ReferenceTerraform))
	var config, failure string
	for _, block := range codeBlocks(readFile(t, "README.md")) {
		switch block.language {
		case "hcl":
			config += block.text + "\n"
		case "text":
			failure = block.text
		}
	}
	w.Config(config)
	w.Guard("init").OK()
	wantShown(w.Plan().Fails("max_sise"), failure)

	w.Write("main.tf", strings.Replace(w.Read("main.tf"), "max_sise", "max_size", 1))
	w.Plan("-var=replicas=1").Fails("at least two replicas")
	w.Lifecycle()
}

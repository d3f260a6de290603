// Package manual_test follows the README and the guides as a reader would, and checks their links.
package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

// follow does what a page says. Its Terraform blocks name their file in the paragraph before, and a text block is the
// output of the shell block before it. A command must fail if that output begins with an error.
func follow(t *testing.T, w *acctest.Workspace, blocks []codeBlock) (commands int) {
	t.Helper()
	fileName, lastDir := regexp.MustCompile("`([\\w/]+\\.tf|\\.guard\\.hcl)`"), filepath.Join(w.Home, "directory")
	w.Env["TF_CLI_ARGS_plan"], w.Env["TF_CLI_ARGS_apply"] = "-no-color", "-no-color"
	for i, block := range blocks {
		switch block.language {
		case "terraform":
			w.Write(fileName.FindStringSubmatch(block.lead)[1], block.text)
		case "shell":
			script := strings.ReplaceAll(block.text, "terraform ", filepath.Base(w.Engine.Path)+" ")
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
			commands++
		}
	}
	return commands
}

// followCommand follows the first shell block of a page that runs a command, and demands the output that comes after it.
func followCommand(t *testing.T, w *acctest.Workspace, blocks []codeBlock, command string) {
	t.Helper()
	at := slices.IndexFunc(blocks, func(block codeBlock) bool { return strings.HasPrefix(block.text, command) })
	if at < 0 || at+1 == len(blocks) || blocks[at+1].language != "text" {
		t.Fatalf("the page does not show %s with its output", command)
	}
	follow(t, w, blocks[at:at+2])
}

func TestTutorial(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newShell(t, engine)
			commands := follow(t, w, codeBlocks(readFile(t, "templates/guides/tutorial.md.tmpl")))
			if state := w.Run("state", "list").OK().Stdout; state != "" || commands < 10 {
				t.Errorf("%d blocks ran, and left %s", commands, state)
			}
		})
	}
}

func TestWhyGuide(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := newShell(t, engine)
			w.AddProvider("null")
			w.Copy("examples/guides/why", ".")
			w.Guard("audit").OK().Shows("is unknown until apply", "This depends_on", "2 warnings")
			if commands := follow(t, w, codeBlocks(readFile(t, "templates/guides/why.md.tmpl"))); commands < 6 {
				t.Errorf("only %d blocks ran", commands)
			}
			w.Guard("audit").OK().FindsNothing()
		})
	}
}

func TestDeploymentsGuide(t *testing.T) {
	t.Parallel()
	w := newShell(t, acctest.ReferenceTerraform)
	w.Copy("examples/guides/deployments", ".")
	blocks := codeBlocks(readFile(t, "templates/guides/deployments.md.tmpl"))
	if commands := follow(t, w, blocks); commands < 3 {
		t.Errorf("only %d blocks ran", commands)
	}

	acctest.Files{
		".guard.hcl": blocks[len(blocks)-1].text, "platform/db/main.tf": `variable "region" {}`,
		"platform/db/common.tfvars": "", "platform/db/db-dev.tfvars": "", "platform/db/db-prod.tfvars": "",
	}.WriteTo(t, w.Dir)
	w.Guard("audit", "platform/db").OK().Shows("Audited 2 deployments of 1 root module: no mistakes.")
}

func TestTerragruntGuide(t *testing.T) {
	t.Parallel()
	w := newShell(t, acctest.ReferenceTofu)
	w.Copy("examples/guides/terragrunt", ".")
	if commands := follow(t, w, codeBlocks(readFile(t, "templates/guides/terragrunt.md.tmpl"))); commands < 1 {
		t.Errorf("only %d blocks ran", commands)
	}
}

func TestReviewGuide(t *testing.T) {
	t.Parallel()
	w := newShell(t, acctest.ReferenceTerraform)
	w.Copy("examples/guides/review", ".")
	w.Env["GIT_AUTHOR_NAME"], w.Env["GIT_COMMITTER_NAME"], w.Env["EMAIL"] = "test", "test", "test@example.com"
	if commands := follow(t, w, codeBlocks(readFile(t, "templates/guides/review.md.tmpl"))); commands < 1 {
		t.Errorf("only %d blocks ran", commands)
	}
}

func TestOnlyTheAffectedDeploymentsArePlanned(t *testing.T) {
	t.Parallel()
	const root = "variable \"name\" { default = \"other\" }\noutput \"name\" { value = var.name }\n"
	files := acctest.Files{
		"a b/main.tf": strings.Replace(root, `default = "other"`, "", 1), "other/main.tf": root, "plain/main.tf": `output "n" { value = «1¦2» }`,
		"a b/it's $(prod).tfvars": `name = "«old¦new»"`, "a b/dev.tfvars": `name = "dev"`,
	}
	w := newShell(t, acctest.ReferenceTerraform)
	w.Env["PATH"] += string(os.PathListSeparator) + filepath.Dir(acctest.Tool(t, "jq", "jq"))
	files.Before().WriteTo(t, w.Dir)
	acctest.CommitAll(t, w.Dir)
	files.After().WriteTo(t, w.Dir)
	w.Exec("sh", filepath.Join(acctest.Root(), "examples/guides/ci/affected/plan.sh"), "HEAD").OK().Shows(`"new"`, "n = 2").Hides(`"dev"`, `"other"`)
}

func TestProvidersGuide(t *testing.T) {
	t.Parallel()
	w := newShell(t, acctest.ReferenceTerraform)
	w.AddProvider("aws")
	w.Copy("examples/guides/providers", ".")
	followCommand(t, w, codeBlocks(readFile(t, "templates/guides/providers.md.tmpl")), "guard audit")
}

func TestAuditGuideShowsARealTrace(t *testing.T) {
	t.Parallel()
	w := newShell(t, acctest.ReferenceTerraform)
	w.Copy("examples/guides/audit", ".")
	followCommand(t, w, codeBlocks(readFile(t, "templates/guides/audit.md.tmpl")), "guard audit")
	w.Plan("-var-file=prod.tfvars").Fails("at most 100 nodes")
}

// The README's HCL blocks make up one configuration, and its commands run on examples in the repository.
func TestReadme(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	cluster := acctest.Files{"main.tf": readFile(t, "examples/demo/modules/cluster/main.tf")}
	hosts.Release("acme/cluster/aws", "1.0.0", hosts.Archive("cluster.zip", cluster))
	w := hosts.Serve(newShell(t, acctest.ReferenceTerraform))
	blocks := codeBlocks(readFile(t, "README.md"))
	audited, reviewed := newShell(t, acctest.ReferenceTerraform), newShell(t, acctest.ReferenceTerraform)
	audited.Copy("examples/guides/audit", ".")
	followCommand(t, audited, blocks, "guard audit")
	reviewed.Copy("examples/guides/review", ".")
	acctest.CommitAll(t, reviewed.Dir)
	reviewed.Write("envs/app/prod.tfvars", strings.Replace(reviewed.Read("envs/app/prod.tfvars"), "shop", "store", 1))
	followCommand(t, reviewed, blocks, "guard review")

	var config string
	for _, block := range blocks {
		if block.language == "hcl" {
			config += block.text + "\n"
		}
	}
	// The anchor need not sleep for real.
	w.Config(strings.Replace(config, `"30s"`, `"1ms"`, 1))
	w.Guard("init").OK()
	w.Plan("-var=replicas=1").Fails("at least two replicas")
	w.Lifecycle()
}

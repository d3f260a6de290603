package release_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// withTypo is a repository whose root module, in dir, passes a misspelled attribute on line 3.
func withTypo(dir string) acctest.Files {
	return acctest.Files{
		dir + "/main.tf": "module \"app\" {\n  source = \"./app\"\n  pool   = { max_sise = 5 }\n}\n" +
			"module \"far\" { source = \"acme/far/aws\" }\n",
		dir + "/app/main.tf": "variable \"pool\" { type = object({ max_size = optional(number) }) }\n",
	}
}

func TestPreCommitHooks(t *testing.T) {
	t.Parallel()
	preCommit := acctest.Tool(t, "pre-commit", "pre-commit")
	w := newClone(t)
	hooks, revision := w.Dir, strings.TrimSpace(w.Exec("git", "rev-parse", "HEAD").OK().Stdout)
	w.Env["PATH"] += string(os.PathListSeparator) + filepath.Dir(w.GuardPath())
	w.Dir = t.TempDir()
	withTypo("live").WriteTo(t, w.Dir)
	w.Write(".pre-commit-config.yaml", fmt.Sprintf(
		"repos:\n  - repo: %s\n    rev: %s\n    hooks:\n      - id: guard-audit\n      - id: guard-audit-system\n", hooks, revision))
	w.Exec("git", "init", "--quiet").OK()
	w.Exec("git", "add", ".").OK()

	if failed := w.Exec(preCommit, "run").Fails("live/main.tf line 3"); failed.Count(`Did you mean "max_size"?`) != 2 {
		t.Errorf("want the typo from both hooks in:\n%s", failed.Output)
	}
	w.Write("live/main.tf", strings.Replace(w.Read("live/main.tf"), "max_sise", "max_size", 1))
	w.Exec("git", "add", ".").OK()
	w.Exec(preCommit, "run").OK().Hides("Skipped")
}

// The action's script runs as a runner would run it: in bash, with each input put into the environment.
func TestGitHubAction(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile(filepath.Join(acctest.Root(), "action.yml"))
	acctest.Must(t, err)
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, If, Uses, Run string
				Env               map[string]string
			}
		}
	}
	acctest.Must(t, yaml.Unmarshal(content, &action))
	step := action.Runs.Steps[len(action.Runs.Steps)-1]
	if strings.Contains(step.Run, "${{") {
		t.Fatal("an expression is expanded into the script's text")
	}

	w := newClone(t)
	w.Env["GITHUB_ACTION_PATH"], w.Env["RUNNER_TEMP"] = w.Dir, t.TempDir()
	w.Dir = t.TempDir()

	// Only a job that has no Go to build with gets one.
	probe, setUp := action.Runs.Steps[0], action.Runs.Steps[1]
	if setUp.If != "steps."+probe.ID+".outputs.missing == 'true'" || !strings.HasPrefix(setUp.Uses, "actions/setup-go@") {
		t.Errorf("%s runs if %s", setUp.Uses, setUp.If)
	}
	w.Env["GITHUB_OUTPUT"] = filepath.Join(w.Dir, "outputs")
	for before, want := range map[string]string{"": "", "PATH=/nowhere\n": "missing=true\n", "go() { echo; }\n": "missing=true\n"} {
		w.Write("outputs", "")
		w.Exec("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", before+probe.Run).OK()
		if got := w.Read("outputs"); got != want {
			t.Errorf("after %q, the outputs are %q", before, got)
		}
	}

	const dir = `-a b$(touch injected)"`
	withTypo(dir).WriteTo(t, w.Dir)
	w.Write(dir+"/a b.tfvars", "extra = 1\n")
	w.Write("step.sh", step.Run)
	run := func(inputs map[string]string) acctest.Result {
		for variable, expression := range step.Env {
			name := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
			if w.Env[variable] = inputs[name]; inputs[name] == "" {
				w.Env[variable] = action.Inputs[name].Default
			}
		}
		return w.Exec("bash", "--noprofile", "--norc", "-eo", "pipefail", "step.sh")
	}

	run(map[string]string{"directory": dir, "var-files": "a b.tfvars\r\n\r\n"}).
		Fails("::error file="+dir+"/main.tf,line=3,", "::warning file="+dir+"/a b.tfvars,line=1,", "module.far is not installed")
	run(map[string]string{"guard": w.GuardPath(), "recursive": "true", "skip-uninstalled": "true"}).Fails("max_sise").Hides("is not installed")

	w.Guard("audit", "-chdir="+dir, "-skip-uninstalled", "-write-baseline=old findings").OK()
	run(map[string]string{
		"guard": w.GuardPath(), "directory": dir, "var-files": "a b.tfvars", "engines": "opentofu@1.9\nterraform@1.8",
		"baseline": "old findings", "ignore": "cycle\nnot-installed:module.far", "errors": "all",
	}).Fails("::error file="+dir+"/a b.tfvars").Hides("max_sise", "is not installed")
	w.Write(dir+"/plan.json", `{"format_version": "1.2", "planned_values": {}, "resource_changes": [{
		"address": "aws_vpc.a", "mode": "managed", "type": "aws_vpc", "name": "a", "provider_name": "hashicorp/aws",
		"change": {"actions": ["create"], "after": {"cidr_block": "10.0.0.0/8"}}}]}`)
	run(map[string]string{"guard": w.GuardPath(), "directory": dir, "plan": "plan.json"}).Fails("::error ", "aws_vpc.a")

	w.AddProvider("random")
	w.Write("fresh/main.tf", `resource "random_string" "a" { length = 0 }`)
	inputs := map[string]string{"guard": w.GuardPath(), "directory": "fresh"}
	run(inputs).OK().Hides("::warning")
	inputs["providers"] = "true"
	run(inputs).OK().Shows("::warning file=fresh/main.tf", "it is not installed")
	inputs["download"] = "true"
	run(inputs).Fails("::error file=fresh/main.tf", "The provider refuses the length")

	w.Write("live/main.tf", `resource "random_password" "db" { length = 8 }`)
	acctest.CommitAll(t, w.Dir)
	acctest.Git(t, w.Dir, "update-ref", "refs/remotes/origin/next", "HEAD")
	w.Write("live/main.tf", `resource "random_password" "db" { length = 9 }`)
	w.Env["GITHUB_BASE_REF"], w.Env["GITHUB_STEP_SUMMARY"] = "next", filepath.Join(w.Dir, "summary")
	run(map[string]string{"guard": w.GuardPath(), "review": "true", "errors": "data-loss"}).Fails("::error file=live/main.tf,line=1,")
	run(map[string]string{"guard": w.GuardPath(), "review": "HEAD", "directory": "live"}).OK().Shows("::warning file=live/main.tf,line=1,")
	if summary := w.Read("summary"); strings.Count(summary, "| 0 | 0 | **1** | 0 |") != 2 {
		t.Errorf("want the table of each review in:\n%s", summary)
	}
	if _, err := os.Stat(filepath.Join(w.Dir, "injected")); err == nil {
		t.Error("an input was run as code")
	}
}

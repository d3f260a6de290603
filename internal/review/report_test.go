package review_test

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestMarkdownShowsAKeyAsText(t *testing.T) {
	t.Parallel()
	const key = "a|b <img> @team ``` [x](y) </details>"
	files := acctest.Files{"a_*b*|c/main.tf": `resource "random_password" "this" {
  for_each = toset([«"` + key + `"¦»])
  length   = 8
}
resource "terraform_data" "this" {
  for_each = toset([«¦"` + key + `"»])
  lifecycle {
    precondition {
      condition     = each.key == ""
      error_message = "No."
    }
  }
}`}
	r := withoutEngine(t, files.Before())
	r.save(files.After())
	for _, command := range [][]string{{"review", "main"}, {"audit", "-recursive"}} {
		comment := r.Guard(append(command, "-format=markdown")...).Fails("<details>").Stdout
		// What is left without the code is markup, and must have nothing of the configuration.
		markup := regexp.MustCompile("(?s)``````text\n.*?\n``````\n|```text\n[^`]*?\n```\n|<code>[^<>|*_`@\\[]*</code>").ReplaceAllString(comment, "")
		for _, text := range []string{"img", "team", "(y)", "*b*", "`"} {
			if strings.Contains(markup, text) {
				t.Errorf("%q is outside of code in:\n%s", text, comment)
			}
		}
		if !strings.Contains(html.UnescapeString(comment), key) || strings.Index(comment, "| --- |") > strings.Index(comment, "<details>") {
			t.Errorf("want the table, and then the key:\n%s", comment)
		}
	}
}

func TestACommentFitsGitHubsLimit(t *testing.T) {
	t.Parallel()
	files := acctest.Files{"modules/m/main.tf": "resource \"terraform_data\" \"this\" {\n  count = 200\n  input = «1¦2»\n}\n"}
	for i := range 40 {
		files[fmt.Sprintf("root%d/main.tf", i)] = `module "m" { source = "../modules/m" }`
	}
	files["z/main.tf"] = `resource "random_password" "this" { length = «8¦9» }`
	r := withoutEngine(t, files.Before())
	r.save(files.After())
	comment := r.Guard("review", "main", "-format=markdown").OK().InOrder("<code>z</code>", "root0", "data-loss", "sections left out", "Reviewed 41 deployments").Stdout
	if len(comment) > 65_536 || strings.Count(comment, "<details>") != strings.Count(comment, "</details>") {
		t.Errorf("the comment has %d bytes, or a section that is cut", len(comment))
	}
}

func TestAKeyThatOnlyThisMachineHasIsNotShown(t *testing.T) {
	t.Parallel()
	outside := filepath.Join(t.TempDir(), "users.txt")
	acctest.Must(t, os.WriteFile(outside, []byte("CANARY-file"), 0o600))
	const users = "resource \"random_password\" \"«old¦new»\" {\n  for_each = toset(%s)\n  length = 8\n  keepers = { user = each.key }\n}\n" +
		"resource \"terraform_data\" \"broken\" {\n  for_each = toset(%[1]s)\n  input = «1¦{}[each.key]»\n}\n"
	files := acctest.Files{
		"public/main.tf":      fmt.Sprintf(users, `["ann"]`),
		"file/main.tf":        fmt.Sprintf(users, fmt.Sprintf("[lower(file(%q))]", outside)),
		"ignored/main.tf":     fmt.Sprintf(users, `[file("users.tfstate.txt")]`),
		"unit/main.tf":        "variable \"user\" {}\n" + fmt.Sprintf(users, "[var.user]"),
		"unit/terragrunt.hcl": `inputs = { user = "x-${get_env("OWNER")}" }`,
	}
	r := withoutEngine(t, files.Before())
	r.save(files.After())
	r.Write("ignored/users.tfstate.txt", "CANARY-ignored")
	r.Env["OWNER"] = "CANARY-environment"
	for _, format := range []string{"text", "json", "sarif", "github", "markdown"} {
		r.Guard("review", "main", "-format="+format).Fails("ann", "(hidden)").Hides("CANARY", "canary")
	}
	r.Guard("audit", "-recursive", "-format=markdown").Fails("ann", "(hidden)").Hides("CANARY", "canary")

	// Each of these is the only private thing that its review reads.
	for _, keys := range []string{`fileset(".", "*.tfstate.txt")`, `[file("terraform.tfstate")]`} {
		alone := acctest.Files{"main.tf": fmt.Sprintf(users, keys)}
		r := withoutEngine(t, alone.Before())
		r.save(alone.After())
		r.Write("CANARY.tfstate.txt", "a")
		r.Write("terraform.tfstate", "CANARY")
		r.review().Shows("(hidden)").Hides("CANARY")
	}
}

func TestAReviewTakesTheOptionsOfTheAudit(t *testing.T) {
	t.Parallel()
	files := acctest.Files{
		"app/main.tf":     "variable \"length\" {}\nresource \"random_password\" \"this\" { length = var.length + «0¦1» }\n",
		"app/prod.tfvars": "length = 8", "app/dev.tfvars": "length = 9", "other/main.tf": "# Alone.\n",
	}
	r := withoutEngine(t, files.Before())
	r.save(files.After())
	r.review("-error=data-loss").Fails()
	// Nothing that silences one finding silences another.
	r.review("-ignore=data-loss").WantFindings([]string{"app/main.tf:2 warning instance-replaced"})
	r.review("-error=instance-replaced").Fails()
	r.wantChanges("app:prod.tfvars replace random_password.this app/main.tf:2\n", "-deployment=*:prod*")
	r.wantChanges(". replace random_password.this app/main.tf:2\n", "-chdir=app", "-var-file=dev.tfvars")
	r.Write("app/main.tf", strings.Replace(r.Read("app/main.tf"), "1 }", "1 } # guard:ignore data-loss instance-replaced", 1))
	r.review().WantFindings(nil)
}

package review_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// Each file in testdata is a repository, in which «a¦b» is a in the base and b in the working tree. A file that is
// blank on one side does not exist there. A marker such as <warning data-loss> demands a finding on its line.
// The section "changes" has what describe must give, and "shows" has lines that the text must have.
// Unless there is a section "no plan", each engine applies the base, and its plans must agree with the review.
func TestCases(t *testing.T) {
	t.Parallel()
	archives, err := filepath.Glob("testdata/*.txtar")
	acctest.Must(t, err)
	for _, archive := range archives {
		content, err := os.ReadFile(archive)
		acctest.Must(t, err)
		files := acctest.Sections(string(content))
		changes, shows := files["changes"], files["shows"]
		_, hasNoPlan := files["no plan"]
		maps.DeleteFunc(files, func(name, _ string) bool { return !strings.ContainsAny(name, "./") })

		check := func(t *testing.T, r repository) acctest.Result {
			t.Helper()
			want := r.save(files.After())
			result := r.review().WantFindings(want)
			if got := describe(deploymentsOf(t, result)); got != changes {
				t.Errorf("got\n%s\nwant\n%s", got, changes)
			}
			r.Guard("review", "main").Shows(strings.FieldsFunc(shows, func(r rune) bool { return r == '\n' })...).Hides("CANARY")
			return result.Hides("CANARY")
		}
		t.Run(strings.TrimSuffix(filepath.Base(archive), ".txtar"), func(t *testing.T) {
			t.Parallel()
			if check(t, withoutEngine(t, files.Before())); hasNoPlan {
				return
			}
			acctest.OnBothEngines(t, func(t *testing.T, engine acctest.Engine) {
				r := newRepository(t, engine, files.Before())
				for _, name := range []string{"null", "random", "local"} {
					r.AddProvider(name)
				}
				r.deploy()
				result := check(t, r)
				for _, one := range deploymentsOf(t, result) {
					new(score).compare(t, one, r.plan(one))
				}
				checkFixes(t, r, result)
			})
		})
	}
}

// checkFixes pastes the moved blocks of a review. Nothing may then be left but moves.
func checkFixes(t *testing.T, r repository, result acctest.Result) {
	t.Helper()
	fixes := ""
	for _, found := range result.Findings() {
		if found.Code == "looks-moved" && found.Fix != "" {
			fixes += found.Fix + "\n"
		}
	}
	if fixes == "" {
		return
	}
	r.Write("moved.tf", fixes)
	for _, one := range deploymentsOf(t, r.review().WantFindings(nil)) {
		planned := r.plan(one)
		new(score).compare(t, one, planned)
		for address, action := range planned {
			if action != "move" {
				t.Errorf("with the fix, the plan still has the %s of %s", action, address)
			}
		}
	}
}

package review_test

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// A reviewed is a deployment as the JSON of a review has it.
type reviewed struct {
	Name, Root, Workspace string
	VarFiles              []string `json:"var_files"`
	Affected, New         bool
	Changes               []struct {
		Address, Action, File string
		Previous              string `json:"previous_address"`
		Line                  int
	}
}

func deploymentsOf(t *testing.T, result acctest.Result) []reviewed {
	t.Helper()
	return acctest.Decode[struct{ Deployments []reviewed }](t, result.Stdout).Deployments
}

// describe has a line for each change, and one for each deployment that has none.
func describe(all []reviewed) (text string) {
	for _, one := range all {
		switch {
		case !one.Affected:
			text += one.Name + " is not affected\n"
		case len(one.Changes) == 0:
			text += one.Name + " has no changes\n"
		}
		for _, change := range one.Changes {
			text += strings.TrimSuffix(fmt.Sprintf("%s %s %s %s:%d", one.Name, change.Action, change.Address, change.File, change.Line), " :0") + "\n"
		}
	}
	return text
}

// A repository is a workspace under git, whose branch main is what is deployed.
type repository struct {
	*acctest.Workspace

	t *testing.T
	// isInitialized has the root modules in which init has run since the last save.
	isInitialized map[string]bool
}

func newRepository(t *testing.T, engine acctest.Engine, base acctest.Files) repository {
	t.Helper()
	r := repository{acctest.NewOn(t, engine, ""), t, map[string]bool{}}
	r.ChooseEngine()
	r.Write(".gitignore", ".terraform*\n*.tfstate*\n")
	r.save(base)
	r.git("init", "--initial-branch=main", "--template=")
	r.commit()
	return r
}

func withoutEngine(t *testing.T, base acctest.Files) repository {
	t.Helper()
	return newRepository(t, acctest.Engine{}, base)
}

func (r repository) git(args ...string) string {
	r.t.Helper()
	return acctest.Git(r.t, r.Dir, args...)
}

func (r repository) commit() {
	r.t.Helper()
	r.git("add", "--all")
	r.git("commit", "--allow-empty", "--message", "Work")
}

// save writes files without their markers, and returns the findings that those demand. It removes a file that is blank.
func (r repository) save(files acctest.Files) (want []string) {
	r.t.Helper()
	clear(r.isInitialized)
	for name, content := range files {
		_ = os.Remove(filepath.Join(r.Dir, name)) // It need not exist.
		switch {
		case strings.TrimSpace(content) == "":
			_ = os.Remove(filepath.Join(r.Dir, filepath.Dir(name))) // It stays if it has other files.
		case strings.HasPrefix(content, "-> "):
			acctest.Files{name: strings.TrimSpace(content)}.WriteTo(r.t, r.Dir)
		default:
			want = append(want, r.WriteMarked(acctest.Files{name: content})...)
		}
	}
	return want
}

func (r repository) review(args ...string) acctest.Result {
	r.t.Helper()
	return r.Guard(append([]string{"review", "main", "-format=json"}, args...)...)
}

// run runs the engine for one deployment, each of which has a state of its own.
func (r repository) run(one reviewed, args ...string) acctest.Result {
	r.t.Helper()
	if !r.isInitialized[one.Root] {
		r.Run("-chdir="+one.Root, "init", "-no-color").OK()
		r.isInitialized[one.Root] = true
	}
	args = append([]string{"-chdir=" + one.Root}, append(args, "-no-color")...)
	for _, file := range one.VarFiles {
		args = append(args, "-var-file="+file)
	}
	if len(one.VarFiles) > 0 {
		args = append(args, "-state="+url.PathEscape(one.Name)+".tfstate")
	}
	return r.Run(args...)
}

// deploy applies each deployment, in the order of their names.
func (r repository) deploy() {
	r.t.Helper()
	for _, one := range deploymentsOf(r.t, r.review().OK()) {
		r.run(one, "apply", "-auto-approve").OK()
	}
}

// plan returns the action of each instance that has one, in the words of a review.
func (r repository) plan(one reviewed) map[string]string {
	r.t.Helper()
	words := map[string]string{"create": "add", "update": "change", "delete": "destroy", "remove": "forget"}
	actions := map[string]string{}
	for line := range strings.Lines(r.run(one, "plan", "-json").OK().Stdout) {
		message := acctest.Decode[struct {
			Type   string
			Change struct {
				Action   string
				Resource struct{ Addr string }
			}
		}](r.t, line)
		if planned := message.Change; message.Type == "planned_change" && addrs.Parse(planned.Resource.Addr).Last().Kind == addrs.Managed {
			actions[planned.Resource.Addr] = cmp.Or(words[planned.Action], planned.Action)
		}
	}
	return actions
}

// A score counts the replacements and destroys of some plans, and those that guard has decided.
type score struct{ planned, decided int }

// compare demands that a review has all that the plan does, unless as undecided, and nothing else.
func (s *score) compare(t *testing.T, one reviewed, planned map[string]string) {
	t.Helper()
	said := map[string]string{}
	var undecided []addrs.Address
	for _, change := range one.Changes {
		if change.Action == "undecided" {
			undecided = append(undecided, addrs.Parse(change.Address))
		} else if said[change.Address] = change.Action; planned[change.Address] != change.Action {
			t.Errorf("%s: guard says %s for %s, and the plan %q", one.Name, change.Action, change.Address, planned[change.Address])
		}
	}
	for address, action := range planned {
		covers := func(block addrs.Address) bool { return block.Covers(addrs.Parse(address)) }
		if said[address] == "" && !slices.ContainsFunc(undecided, covers) {
			t.Errorf("%s (affected: %t): guard misses the %s of %s", one.Name, one.Affected, action, address)
		}
		if action == "replace" || action == "destroy" {
			if s.planned++; said[address] == action {
				s.decided++
			}
		}
	}
}

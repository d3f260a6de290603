package moves_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func resource(name string, arguments ...string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\n}\n", name, strings.Join(arguments, "\n"))
}

func call(name, folder string, arguments ...string) string {
	return fmt.Sprintf("module %q {\nsource = \"./%s\"\n%s\n}\n", name, folder, strings.Join(arguments, "\n"))
}

func moved(from, to string) string { return fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", from, to) }

// appendBlocks appends to the root module what guard moved prints for the saved plan.
func appendBlocks(w *acctest.Workspace) acctest.Result {
	written := w.Guard("moved", "tfplan").OK()
	w.Write("main.tf", strings.TrimSpace(w.Read("main.tf"))+written.Stdout)
	return written
}

// A refactoring is two versions of some blocks, and the blocks that guard must write, with t for terraform_data.
type refactoring struct {
	before, after string
	blocks        []string
}

// refactor applies the first version of each, and leaves the workspace with the second.
func refactor(t *testing.T, modules acctest.Files, all []refactoring) (*acctest.Workspace, []string) {
	t.Helper()
	w := acctest.New(t, "")
	w.ChooseEngine()
	modules.WriteTo(t, w.Dir)
	var before, after string
	var blocks []string
	for _, one := range all {
		before, after, blocks = before+one.before, after+one.after, append(blocks, one.blocks...)
	}
	w.Write("main.tf", before)
	w.Apply().OK()
	w.Write("main.tf", after)
	w.Init().OK()
	w.Plan("-out=tfplan").Changes()
	return w, blocks
}

func wantBlocks(t *testing.T, written acctest.Result, want []string) {
	t.Helper()
	var got []string
	for _, match := range regexp.MustCompile(`from = (.*)\n  to   = (.*)`).FindAllStringSubmatch(written.Stdout, -1) {
		got = append(got, strings.ReplaceAll(match[1]+" > "+match[2], "terraform_data", "t"))
	}
	if difference := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); difference != "" {
		t.Errorf("-want +got:\n%s\n%s", difference, written.Output)
	}
}

func TestRefactoringsThatBlocksUndo(t *testing.T) {
	t.Parallel()
	const name = "variable \"name\" {}\n"
	named := resource("main", "input = var.name")
	w, blocks := refactor(t, acctest.Files{
		"db/main.tf": name + named + resource("a", "triggers_replace = terraform_data.main.id") +
			resource("b", "triggers_replace = terraform_data.main.id"),
		"plain/main.tf":   name + named,
		"chained/main.tf": name + named + moved("terraform_data.older", "terraform_data.main"),
		"two/main.tf":     name + named + resource("old", `input = "${var.name}2"`),
		"other/main.tf":   name + named + resource("new", `input = "${var.name}2"`),
	}, []refactoring{
		{call("db", "db", `name = "db"`), call("database", "db", `name = "db"`), []string{"module.db > module.database"}},
		{
			resource("list", "count = 2", `input = ["ann", "b\"$${o}b"][count.index]`),
			resource("list", `for_each = toset(["ann", "b\"$${o}b"])`, "input = each.key"),
			[]string{`t.list[0] > t.list["ann"]`, `t.list[1] > t.list["b\"$${o}b"]`},
		},
		{
			resource("loose", `input = sensitive("CANARY")`), call("box", "plain", `for_each = { k = 1 }`, `name = sensitive("CANARY")`),
			[]string{`t.loose > module.box["k"].t.main`},
		},
		{resource("same", "count = 3", `input = "same"`), resource("equal", "count = 3", `input = "same"`), []string{"t.same > t.equal"}},
		{
			resource("first", `input = "led"`), resource("third", `input = "led"`) + moved("terraform_data.first", "terraform_data.second"),
			[]string{"t.second > t.third"},
		},
		{resource("joins", `input = "joins"`), call("chained", "chained", `name = "joins"`), []string{"t.joins > module.chained.t.older"}},
		{
			call("outer", "two", `name = "inner"`), call("renamed", "other", `name = "inner"`),
			[]string{"module.outer > module.renamed", "module.renamed.t.old > module.renamed.t.new"},
		},
		{
			resource("off", "count = 1", `input = "off"`), resource("off", "count = 0") + resource("on", "count = 1", `input = "off"`),
			[]string{"t.off[0] > t.on[0]"},
		},
		{
			resource("split", "count = 2", `input = "part${count.index}"`),
			resource("split", `input = "part0"`) + resource("rest", `input = "part1"`),
			[]string{"t.split[0] > t.split", "t.split[1] > t.rest"},
		},
	})
	w.Guard("audit", "-plan", "tfplan").OK().Hides("CANARY", "Data is at stake").Shows(
		`Warning: module.db looks moved to module.database`, `in module "database"`, "moved { from = module.db to = module.database }")
	wantBlocks(t, appendBlocks(w).Hides("CANARY", "not moved").Shows("The plan destroys 0 more"), blocks)
	wantBlocks(t, w.Guard("moved", "tfplan").OK().Shows("plan again"), nil)
	w.Plan().Shows("0 to add, 0 to change, 0 to destroy")
}

func TestRefactoringsThatGetNoBlock(t *testing.T) {
	t.Parallel()
	rules := func(name, argument, list string) string {
		return resource(name, "count = length("+list+")", argument+" = "+list+"[count.index]")
	}
	w, _ := refactor(t, nil, []refactoring{
		{before: resource("a", `input = "twin"`) + resource("b", `input = "twin"`), after: resource("c", `input = "twin"`) + resource("d", `input = "twin"`)},
		{before: rules("rule", "triggers_replace", "[80, 443]"), after: rules("rule", "triggers_replace", "[22, 80, 443]")},
		{before: rules("tag", "input", "[1, 2]"), after: rules("tag", "input", "[3, 1, 2]")},
		{before: resource("gone", `input = "gone"`), after: resource("other", `input = "other"`)},
		{before: resource("stays", `input = "stays"`), after: resource("stays", "for_each = {}") + resource("went", `input = "stays"`)},
	})
	written := appendBlocks(w).Shows(
		"terraform_data.a is not moved", "terraform_data.c and terraform_data.d match it equally well",
		"Its index shifts: it is now terraform_data.rule[1]", "Its index shifts: it is now terraform_data.tag[1]",
		"terraform_data.gone is not moved", "the old address is still declared", "Wrote 0 moved blocks")
	if written.Stdout != "" {
		t.Errorf("got blocks:\n%s", written.Stdout)
	}
	w.Guard("audit", "-plan", "tfplan").OK().Hides("moved {", "terraform_data.tag", "terraform_data.gone").
		Shows("terraform_data.rule[0] and 1 other object are destroyed, and created again", "match it equally well")
	w.Guard("audit", "-plan", "tfplan", "-ignore", "looks-moved").OK().FindsNothing()

	w.Write("failed.json", `{"format_version": "1.2", "planned_values": {}, "errored": true}`)
	w.Guard("moved", "failed.json").Fails("planning failed")
	w.Guard("moved").Shows("moved takes one plan file")
}

func TestWhatOnlySeemsToShowTheSameOwner(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, "")
	w.ChooseEngine()
	w.AddProvider("random")
	config := acctest.Files{
		"main.tf": call("team", "team", `for_each = { ann = "«ann¦bob»" }`, "lead = each.value") + `
resource "random_password" "«gil¦hal»" {
  length  = 12
  keepers = { version = "v1", rotated = "2024-05-01T00:00:00Z" }
}`,
		"team/main.tf": `
variable "lead" {}
resource "random_integer" "port" {
  for_each = toset([var.lead])
  min      = 1
  max      = 9
}`,
	}
	config.Before().WriteTo(t, w.Dir)
	w.Apply().OK()
	config.After().WriteTo(t, w.Dir)
	w.Plan("-out=tfplan").Changes()
	appendBlocks(w).Shows("it has another key", "Confirm that random_password.hal is random_password.gil")
	w.Plan().Shows("2 to add, 0 to change, 2 to destroy")
}

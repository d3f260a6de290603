package eval_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// TestCases runs each archive in testdata, in memory and with no engine. An archive has the files of a root module, each
// after a line such as "-- main.tf --". Two names are special. "env" has the environment, as lines of NAME=VALUE, and
// "want" has the checks, as lines of "QUESTION SUBJECT => ANSWER". The function answer has the questions.
func TestCases(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if err != nil || len(paths) == 0 {
		t.Fatal("there are no cases:", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile(path)
			acctest.Must(t, err)
			check(t, evaluate(t, string(archive), eval.Options{}), acctest.Sections(string(archive))["want"])
		})
	}
}

// rootDir is where the files of an archive seem to be. Nothing is there on disk.
const rootDir = "/in-memory/root"

func filesOf(archive string) host.Files {
	contents, env := map[string][]byte{}, map[string]string{}
	sections := acctest.Sections(archive)
	for name, content := range sections {
		contents[filepath.Join(rootDir, name)] = []byte(content)
	}
	for line := range strings.Lines(sections["env"]) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		env[name] = value
	}
	return host.Memory(contents, env)
}

// evaluate returns the root module of an archive, with the variables that its files and its environment set.
func evaluate(t *testing.T, archive string, options eval.Options) *eval.Scope {
	t.Helper()
	tree, err := module.LoadWith(rootDir, module.Options{Partial: true, Files: filesOf(archive)})
	acctest.Must(t, err)
	assignments, problems := eval.ReadAssignments(tree, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	options.Assignments = assignments
	return eval.Root(tree, options)
}

// check skips empty lines, and those that begin with #.
func check(t *testing.T, root *eval.Scope, checks string) {
	t.Helper()
	for line := range strings.Lines(checks) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		asked, want, _ := strings.Cut(line, " => ")
		question, subject, _ := strings.Cut(asked, " ")
		if got := cmp.Or(strings.Join(answer(t, root, question, strings.TrimSpace(subject)), "; "), "none"); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", asked, got, want)
		}
	}
}

// answer takes an address as the subject of locate, body and setting, none for scopes, and an expression otherwise.
func answer(t *testing.T, root *eval.Scope, question, subject string) (items []string) {
	t.Helper()
	switch question {
	case "value":
		return []string{render(resultOf(t, root, subject).Value.Value)}
	case "causes":
		kinds := []string{eval.AfterApply: "after apply", eval.Undecided: "undecided", eval.Failed: "failed", eval.Limit: "limit"}
		for _, cause := range resultOf(t, root, subject).Causes() {
			items = append(items, kinds[cause.Kind]+": "+cause.Subject)
		}
	case "after-apply":
		return []string{fmt.Sprint(resultOf(t, root, subject).IsAfterApply())}
	case "failures":
		for _, failure := range resultOf(t, root, subject).Failures {
			items = append(items, map[bool]string{true: "possibly "}[failure.Kind == eval.Possible]+failure.Summary)
		}
	case "sources":
		for _, source := range resultOf(t, root, subject).Sources() {
			items = append(items, describeSource(source))
		}
	case "basis":
		for bit, name := range []string{"default", "provider", "machine", "other root"} {
			if resultOf(t, root, subject).Basis()&(1<<bit) != 0 {
				items = append(items, name)
			}
		}
	case "scopes":
		for scope := range root.Scopes() {
			items = append(items, cmp.Or(scope.Address, "root")+map[bool]string{false: " (any)"}[scope.Exists()])
		}
	case "locate":
		return []string{describeLocation(root.Locate(addrs.Parse(subject)))}
	case "body":
		found := root.Locate(addrs.Parse(subject))
		return []string{render(found.Instance.Body(&found.Block.Body).Value)}
	case "setting":
		address, name, _ := strings.Cut(subject, " ")
		found := root.Locate(addrs.Parse(address))
		return []string{render(found.Instance.Setting(&found.Block.Body, name).Value)}
	default:
		t.Fatalf("%q is no question", question)
	}
	return items
}

func resultOf(t *testing.T, root *eval.Scope, expression string) eval.Result {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(expression), "want", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return root.Evaluate(expr)
}

// render writes a value much as HCL does. An unknown one is "?" and its type, if it has one.
func render(value cty.Value) string {
	switch ty := value.Type(); {
	case value.IsMarked():
		plain, _ := value.Unmark()
		return map[bool]string{true: "sensitive", false: "hidden"}[value.HasMark(eval.Sensitive)] + "(" + render(plain) + ")"
	case !value.IsKnown():
		return strings.TrimSuffix("?"+typeexpr.TypeString(ty), "any")
	case value.IsNull():
		return "null"
	case ty.IsPrimitiveType():
		text, _ := ctyjson.Marshal(value, ty) // It is known, and has no marks.
		return string(text)
	}
	var parts []string
	isKeyed := value.Type().IsObjectType() || value.Type().IsMapType()
	for key, element := range value.Elements() {
		if isKeyed {
			parts = append(parts, key.AsString()+" = "+render(element))
		} else {
			parts = append(parts, render(element))
		}
	}
	if isKeyed {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// describeSource gives the line and then the steps, as in "main.tf:3 > var.a > local.b".
func describeSource(source eval.Source) string {
	trace := []string{fmt.Sprintf("%s:%d", source.Range.Filename, source.Range.Start.Line)}
	for _, step := range source.Steps {
		trace = append(trace, step.Address)
	}
	if source.Chooses {
		trace[0] = "chosen by " + trace[0]
	}
	return strings.Join(slices.Compact(trace), " > ")
}

func describeLocation(at eval.Location) string {
	outcome := "no instance"
	switch {
	case at.Found():
		outcome = "found"
	case at.Block == nil:
		outcome = "not declared"
	case at.Instance != nil:
		outcome = "not installed"
	case !at.Expansion.Known:
		outcome = "cannot tell"
	}
	return fmt.Sprintf("%s: %s in %s", outcome, at.Rest, cmp.Or(at.Scope.Address, "root"))
}

package audit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/inputs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type files = acctest.Files

// groupType is the type that most cases misspell an attribute of.
const groupType = "object({ max_size = optional(number), key = optional(string) })"

// library has modules that every case can call. Each has one variable, named in, and no use for it.
func library() files {
	modules := files{}
	for name, ty := range map[string]string{
		"one": groupType, "map": "map(" + groupType + ")", "list": "list(" + groupType + ")", "set": "set(" + groupType + ")",
		"tuple": "tuple([string, " + groupType + "])", "nested": "object({ inner = optional(" + groupType + ") })",
		"id": "object({ id = string })", "other": "object({ extra = optional(number), name = optional(string) })",
		"any": "any", "strings": "map(string)", "number": "number",
	} {
		modules[name+"/main.tf"] = variable(ty)
	}
	return modules
}

func variable(ty string) string { return "variable \"in\" {\n  type = " + ty + "\n}\n" }

// call returns a module block for the local module in a folder, whose first part is the block's name.
func call(dir, input string, more ...string) string {
	source := dir
	if !module.IsLocal(dir) {
		source = "./" + dir
	}
	return fmt.Sprintf("module %q {\n  source = %q\n  in = %s\n%s\n}\n",
		strings.TrimLeft(dir, "./"), source, input, strings.Join(more, "\n"))
}

func local(name, value string) string { return "locals {\n  " + name + " = " + value + "\n}\n" }

func write(t testing.TB, config files) string {
	t.Helper()
	dir := t.TempDir()
	library().WriteTo(t, dir)
	config.WriteTo(t, dir)
	return dir
}

func load(t testing.TB, dir string) *module.Tree {
	t.Helper()
	tree, err := module.LoadWith(dir, module.Options{Partial: true})
	acctest.Must(t, err)
	return tree
}

// marker is written in a case directly before each place that must be reported.
var marker = regexp.MustCompile(`<(error|warning|note)(?: ([a-z-]+))?>`)

// expect audits a configuration, and demands exactly the diagnostics that its markers give. A marker that names no
// code stands for dropped-attribute.
func expect(t *testing.T, marked files, request Request) diag.Diagnostics {
	t.Helper()
	config, want := files{}, []string{}
	for name, content := range marked {
		config[name] = marker.ReplaceAllString(content, "")
		for i, line := range strings.Split(content, "\n") {
			for _, match := range marker.FindAllStringSubmatch(line, -1) {
				if match[2] == "" {
					match[2] = string(inputs.CodeDroppedAttribute)
				}
				want = append(want, fmt.Sprintf("%s:%d %s %s", name, i+1, match[1], match[2]))
			}
		}
	}
	request.Notes = true
	// The cases refer freely to what is not declared. Package values has the tests of what a plan would fail on.
	request.Ignore = append(request.Ignore, "cycle", "failed-expression", "failed-validation", "undecided", "unknown-reference")
	// Their modules use little of what they are given.
	request.Ignore = append(request.Ignore, "unused-input")
	found, got := Run(load(t, write(t, config)), request), []string{}
	for _, d := range found {
		got = append(got, fmt.Sprintf("%s:%d %s %s", d.Range.Filename, d.Range.Start.Line, d.Severity, d.Code))
	}
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q\n%s", got, want, strings.Join(found.Messages(), "\n"))
	}
	return found
}

func expectEach(t *testing.T, cases map[string]files) {
	t.Helper()
	for name, marked := range cases {
		t.Run(name, func(t *testing.T) { expect(t, marked, Request{}) })
	}
}

func root(blocks ...string) files { return files{"main.tf": strings.Join(blocks, "\n") + "\n"} }

func with(config files, name, content string) files {
	config[name] = content
	return config
}

func wantText(t *testing.T, found diag.Diagnostics, texts ...string) {
	t.Helper()
	all := strings.Join(found.Messages(), "\n")
	for _, text := range texts {
		if !strings.Contains(all, text) {
			t.Errorf("want %q in:\n%s", text, all)
		}
	}
	if strings.Contains(all, "CANARY") {
		t.Errorf("a value is shown:\n%s", all)
	}
}

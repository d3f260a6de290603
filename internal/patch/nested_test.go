package patch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/dynblock"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// decoded expands and decodes a resource's body with the libraries that the engines use. It has the arguments n and s,
// and blocks a and b of the same form. Each list of blocks is written in brackets, and null is left out.
func decoded(t *testing.T, body hcl.Body) string {
	t.Helper()
	var spec func(depth int) hcldec.Spec
	spec = func(depth int) hcldec.Spec {
		object := hcldec.ObjectSpec{
			"n": &hcldec.AttrSpec{Name: "n", Type: cty.Number}, "s": &hcldec.AttrSpec{Name: "s", Type: cty.String},
		}
		for _, name := range []string{"a", "b"}[:min(depth, 1)*2] {
			object[name] = &hcldec.BlockListSpec{TypeName: name, Nested: spec(depth - 1)}
		}
		return object
	}
	length := function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.DynamicPseudoType}}, Type: function.StaticReturnType(cty.Number),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return args[0].Length(), nil },
	})
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{
			"none": cty.MapValEmpty(cty.Number),
			"two":  cty.MapVal(map[string]cty.Value{"x": cty.NumberIntVal(1), "y": cty.NumberIntVal(2)}),
		})},
		Functions: map[string]function.Function{"length": length, "upper": stdlib.UpperFunc},
	}
	value, diags := hcldec.Decode(dynblock.Expand(body, scope), spec(2), scope)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	var write func(cty.Value) string
	write = func(value cty.Value) string {
		if value.Type().IsPrimitiveType() {
			text, _ := ctyjson.Marshal(value, value.Type())
			return string(text)
		}
		var parts []string
		for key, element := range value.Elements() {
			if value.Type().IsListType() {
				parts = append(parts, "["+write(element)+"]")
			} else if !element.IsNull() && write(element) != "" {
				parts = append(parts, key.AsString()+"="+write(element))
			}
		}
		return strings.Join(parts, " ")
	}
	return write(value)
}

func TestBlocksAndRemove(t *testing.T) {
	t.Parallel()
	const setN, setDeep = "blocks = { a = { n = 9 } }", `blocks = { "a.b" = { n = 9 } }`
	dynamic := func(name, forEach, content string) string {
		return "dynamic \"" + name + "\" {\nfor_each = " + forEach + "\ncontent {\n" + content + "\n}\n}\n"
	}
	dynamicJSON := func(forEach, content string) string {
		return `{"for_each": "${` + forEach + `}", "content": {` + content + `}}`
	}
	const content = "n = a.value\ns = <<END\n${a.key}\nEND\nb { n = a.value }"
	for _, row := range []struct{ name, patch, native, json, want string }{
		{"no block", setN, "n = 1", `"n": 1`, "a=[n=9] n=1"},
		{"no block, written out", setN, "", `"a": [ ]`, "a=[n=9]"},
		{"an empty block", "blocks = { a = {}, b = null }", "", "", "a=[]"},
		{"every static block", setN, "a { n = 1 }\na { s = \"x\" }", `"a": [{"n": 1}, {"s": "x"}]`, `a=[n=9] [n=9 s="x"]`},
		{"a deeper block", setDeep, "", "", "a=[b=[n=9]]"},
		{"a deeper block in each", setDeep, "a {}\na {\nb { s = 1 }\n}", `"a": {}, "a": {"b": {"s": 1}}`, `a=[b=[n=9]] [b=[n=9 s="1"]]`},
		{
			"a dynamic block", setN, dynamic("a", "var.two", `s = "\"${upper(a.key)}\"\n"`),
			`"dynamic": {"a": ` + dynamicJSON("var.two", `"s": "\"${upper(a.key)}\"\n"`) + "}", `a=[n=9 s="\"X\"\n"] [n=9 s="\"Y\"\n"]`,
		},
		{
			"a dynamic block that yields none", setN, dynamic("a", "var.none", `s = "x"`),
			`"dynamic": {"a": ` + dynamicJSON("var.none", `"s": "x"`) + "}", "a=[n=9]",
		},
		{
			"one with blocks", setN, dynamic("a", "var.two", content),
			`"dynamic": {"a": ` + dynamicJSON("var.two", `"s": "${a.key}\n", "b": {"n": "${a.value}"}`) + "}",
			`a=[b=[n=1] n=9 s="x\n"] [b=[n=2] n=9 s="y\n"]`,
		},
		{
			"one with blocks that yields none", setDeep, dynamic("a", "var.none", content),
			`"dynamic": {"a": ` + dynamicJSON("var.none", `"b": {"s": "${a.value}"}`) + "}", "a=[b=[n=9]]",
		},
		{
			"one inside another", setN, dynamic("a", "(var.none)\niterator = it", dynamic("b", "[it.value.x]", "n = 1")),
			`"dynamic": {"a": ` + dynamicJSON("var.none", `"dynamic": {"b": `+dynamicJSON("[a.value.x]", "")+"}") + "}", "a=[n=9]",
		},
		{
			"two that yield none", setN, dynamic("a", "var.none", "") + dynamic("a", "[]", ""),
			`"dynamic": {"a": [` + dynamicJSON("var.none", "") + `, {"for_each": [], "content": {}}]}`, "a=[n=9]",
		},
		{
			"one of two yields", setN, dynamic("a", "var.none", "") + dynamic("a", "var.two", ""),
			`"dynamic": {"a": [` + dynamicJSON("var.none", "") + ", " + dynamicJSON("var.two", "") + "]}", "a=[n=9] [n=9]",
		},
		{
			"a static one beside", setN, dynamic("a", "var.none", "") + "a {}",
			`"a": {}, "dynamic": {"a": ` + dynamicJSON("var.none", "") + "}", "a=[n=9]",
		},
		{
			"removed arguments", `remove = ["s", "gone"]`, "s = <<END\nx\nEND\nn = 1 # stays\ngone = [\n1]",
			`"s": "x", "n": 1, "gone": [1]`, "n=1",
		},
		{
			"removed blocks", `remove = ["gone"]`, "gone {}\ngone { n = 1 }\n" + dynamic("gone", "[1]", ""),
			`"gone": {}, "gone": [{}], "dynamic": {"gone": ` + dynamicJSON("[1]", "") + "}", "",
		},
		{
			"one of two dynamic blocks", `remove = ["gone"]`, dynamic("gone", "[1]", "") + dynamic("a", "[1]", ""),
			`"dynamic": [{"gone": ` + dynamicJSON("[1]", "") + `}, {"a": ` + dynamicJSON("[1]", "") + "}]", "a=[]",
		},
		{
			"a dotted name", `remove = ["a.gone"]`, "a { gone = 1 }\n" + dynamic("a", "[1]", "gone {}\nn = 1"),
			`"a": {"gone": 1}, "dynamic": {"a": ` + dynamicJSON("[1]", `"gone": {}, "n": 1`) + "}", "a=[] [n=1]",
		},
		{"a replaced block", setN + "\nremove = [\"a\"]", "a { s = 1 }\na {}", `"a": [{"s": 1}, {}]`, "a=[n=9]"},
		{"a block that became an argument", "set = { n = 9 }\nremove = [\"n\"]", "n {}", `"n": {}`, "n=9"},
	} {
		native := "resource \"t\" \"x\" {\n" + row.native + "\n}\n"
		for name, source := range map[string]string{
			"x.tf": native, "crlf.tf": strings.ReplaceAll(native, "\n", "\r\n"), "x_override.tf": native,
			"x.tf.json": `{"resource": {"t": {"x": {` + row.json + "}}}}",
		} {
			t.Run(row.name+" in "+name, func(t *testing.T) {
				t.Parallel()
				files := acctest.Files{
					"main.tf": download("m") + patchBlock("p", `targets = ["module.m"]`, row.patch), installed + "m/" + name: source,
				}
				if name == "x_override.tf" {
					if !strings.Contains(row.native, "{") {
						return // The block goes into the resource's own file, as above.
					}
					files[installed+"m/main.tf"] = `resource "t" "x" {}`
				}
				dir := install(t, files)
				before := snapshot(t, dir)
				mustApply(t, dir)
				content, err := os.ReadFile(filepath.Join(dir, installed, "m", name))
				acctest.Must(t, err)
				if name == "crlf.tf" && strings.Count(string(content), "\n") != strings.Count(string(content), "\r\n") {
					t.Errorf("the line endings are mixed in %q", content)
				}
				file, err := module.ParseFile(name, content)
				acctest.Must(t, err)
				got := strings.ReplaceAll(decoded(t, newEditor(file).top().nested("resource", "t", "x")[0].body), `\r`, "")
				// What replaces a removed block goes into the resource's own file.
				if want := row.want; got != want && (name != "x_override.tf" || got != "" || !strings.Contains(row.patch, "\nremove")) {
					t.Errorf("got %s, want %s, from:\n%s", got, want, content)
				}
				if problems := problemsIn(t, dir); len(problems) > 0 {
					t.Error(problems)
				}
				mustUndo(t, dir)
				wantFiles(t, dir, before, "after undo")
			})
		}
	}
}

func TestRequirementsAreReplacedWhereverTheyAre(t *testing.T) {
	t.Parallel()
	const settings = "terraform {\n  required_version = \"ENGINE\" # why\n\n  required_providers {\n" +
		"    cloud = { source = \"Registry.Terraform.io/hashicorp/AWS\", \"version\" = \"AWS\" }\n" +
		"    short = \"SHORT\"\n    other = { version = \"< 2\" }\n    open  = { source = \"acme/open\" }\n  }\n}\n"
	templates := acctest.Files{
		"w.m/main.tf":         settings + download("inner"),
		"w.m/v_override.tf":   strings.ReplaceAll(settings, "\n", "\r\n"),
		"w.m.inner/old.tf":    "provider \"aws\" {\n  version = \"AWS\"\n}\n",
		"w.m.inner/v.tf.json": `{"terraform": [{"required_version": "ENGINE", "required_providers": [{"short": {"version": "SHORT"}}]}]}`,
	}
	old := strings.NewReplacer(`"ENGINE"`, `"< 1"`, `"AWS"`, `"< 6"`, `"SHORT"`, `"1.0"`)
	replaced := strings.NewReplacer(`"ENGINE"`, `">= 1.6"`, `"AWS"`, `">= 5.95"`, `"SHORT"`, `"~> 2.0"`)
	files := acctest.Files{
		"main.tf": call("w", "./w") + download("untouched") + patchBlock("p", `targets = ["module.w"]`,
			`required_version = ">= 1.6"`, `provider_versions = { "hashicorp/aws" = ">= 5.95", short = "~> 2.0", open = "1", other = null }`),
		"w/main.tf": old.Replace(settings) + download("m"), installed + "untouched/main.tf": old.Replace(settings),
	}
	for name, template := range templates {
		files[installed+name] = old.Replace(template)
	}
	result, found := mustApply(t, install(t, files))
	if len(result.Files) != len(templates) || len(found) > 0 {
		t.Fatalf("got %v and:\n%s", found, result.Diff())
	}
	for _, file := range result.Files {
		got, _, _ := strings.Cut(string(file.Patched), record.EditedMark)
		want := replaced.Replace(templates[strings.TrimPrefix(file.Name, installed)])
		const aroundNotice = "}\r\n# ,\"/:"
		if diff := cmp.Diff(strings.TrimRight(want, aroundNotice), strings.TrimRight(got, aroundNotice)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file.Name, diff)
		}
	}
}

func TestOnlyAPatternThatNamesDataSourcesMatchesThem(t *testing.T) {
	t.Parallel()
	const both = "resource \"t\" \"x\" {}\ndata \"t\" \"x\" {}\n"
	for pattern, want := range map[string]string{
		"module.m":                   "module.m.module.data.t.x module.m.t.x",
		"module.m.*t.x":              "module.m.module.data.t.x module.m.t.x",
		"module.m.data.t.x":          "module.m.data.t.x",
		"module.m.*.data.t.x":        "module.m.module.data.t.x",
		"module.m.module.data.*.*":   "module.m.module.data.t.x",
		"module.m.module.*.data.*.*": "module.m.module.data.data.t.x",
		"*.data.*.only":              "module.m.data.t.only",
	} {
		dir := install(t, acctest.Files{
			"main.tf":               download("m") + patchBlock("p", `targets = ["`+pattern+`"]`, "set = { n = 1 }"),
			installed + "m/main.tf": both + "data \"t\" \"only\" {}\n" + call("data", "./data"), installed + "m/data/main.tf": both,
		})
		_, planned, found := (&run{Request: Request{WorkDir: dir}}).plan(t.Context())
		if len(found) > 0 || strings.Join(planned.patches[0].matched, " ") != want {
			t.Errorf("%s: got %v and %+v", pattern, found, planned.patches[0].matched)
		}
	}
}

// The editor makes no such mistake that is known, so this one is planted.
func TestAnEditThatTheResultDoesNotSayIsRefused(t *testing.T) {
	t.Parallel()
	const source = "terraform { required_version = \"< 1\" }\nresource \"t\" \"x\" {\ngone = 1\ndepends_on = [t.y]\n" +
		"lifecycle { ignore_changes = [ /* n, */ tags] }\n}\nresource \"t\" \"y\" {}\n"
	dir := install(t, acctest.Files{installed + "m/main.tf": source, "main.tf": download("m") +
		patchBlock("p", `targets = ["*.x"]`, "set = { n = 1 }", "blocks = { a = { n = 1 } }", `remove = ["gone"]`,
			`ignore_changes = ["n"]`, "prevent_destroy = true", `remove_depends_on = ["*.y"]`) +
		patchBlock("q", `targets = ["module.m"]`, `required_version = ">= 1"`)})
	tree, err := module.Load(dir)
	acctest.Must(t, err)
	trees := []*module.Tree{tree}
	patches, _ := declare(trees, nil)
	p := newPlanner(trees, nil)
	p.merge(patches)
	p.confirm(tree, tree)
	for _, name := range []string{"n", "a.n", "gone", "ignore_changes", "prevent_destroy", "depends_on", "required_version"} {
		wantDiagnostic(t, p.found, CodeConflict, "cannot change "+name+" of module.m")
	}
}

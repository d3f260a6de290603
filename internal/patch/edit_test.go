package patch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestEditsKeepTheRestOfTheFile(t *testing.T) {
	t.Parallel()
	const (
		after     = `after = ["module.m.t.a"]`
		notAfter  = `remove_depends_on = ["module.m.t.a", "module.m.data.t.d", "module.m.module.c"]`
		lifecycle = "prevent_destroy = true\ncreate_before_destroy = false\nignore_changes = [\"tags\", \"list.0.size\"]"
	)
	for _, row := range []struct{ name, patch, before, want string }{
		{"an empty block", after, `resource "t" "x" {}` + "\n", "resource \"t\" \"x\" {\n  depends_on = [t.a]\n}\n"},
		{
			"a block on one line", after, `resource "t" "x" { n = 1 } # why` + "\n",
			"resource \"t\" \"x\" {\n  n          = 1\n  depends_on = [t.a]\n} # why\n",
		},
		{"no last line break", after, "resource \"t\" \"x\" {\n}", "resource \"t\" \"x\" {\n  depends_on = [t.a]\n}"},
		{
			"an unformatted file", after, "resource  t  x {\n\tn=1 /* c */\n}\nlocals{a=1}\n",
			"resource  t  x {\n\tn=1 /* c */\n\n  depends_on = [t.a]\n}\nlocals{a=1}\n",
		},
		{
			"CRLF and a byte order mark", after, "\uFEFFresource \"t\" \"x\" {\r\n  n = 1\r\n}\r\n",
			"\uFEFFresource \"t\" \"x\" {\r\n  n = 1\r\n\r\n  depends_on = [t.a]\r\n}\r\n",
		},
		{
			"a list on one line", after, "resource \"t\" \"x\" {\n  depends_on = [t.b]\n}\n",
			"resource \"t\" \"x\" {\n  depends_on = [t.a, t.b]\n}\n",
		},
		{
			"a list with comments", after,
			"resource \"t\" \"x\" {\n  depends_on = [ # all\n    t.b # last\n  ]\n}\n",
			"resource \"t\" \"x\" {\n  depends_on = [ # all\n    t.a,\n    t.b # last\n  ]\n}\n",
		},
		{
			"a comment that ends on the first entry's line", `ignore_changes = ["n"]`,
			"resource \"t\" \"x\" {\n  lifecycle {\n    ignore_changes = [ /* a\n b */ tags]\n  }\n}\n",
			"resource \"t\" \"x\" {\n  lifecycle {\n    ignore_changes = [n,  /* a\n b */ tags]\n  }\n}\n",
		},
		{
			"removed entries", notAfter,
			"resource \"t\" \"x\" {\n  depends_on = [\n    t.a[0],\n    t.b, # stays\n    data.t.d,\n    " +
				"\"module.c\"\n  ]\n}\n",
			"resource \"t\" \"x\" {\n  depends_on = [\n    t.b, # stays\n  ]\n}\n",
		},
		{
			"one entry for another", "remove_depends_on = [\"module.m.t.b\"]\n" + after,
			"resource \"t\" \"x\" {\n  depends_on = [t.b]\n}\n", "resource \"t\" \"x\" {\n  depends_on = [t.a]\n}\n",
		},
		{
			"a new lifecycle block", lifecycle, "resource \"t\" \"x\" {\n  n = 1\n}\n",
			"resource \"t\" \"x\" {\n  n = 1\n\n  lifecycle {\n    prevent_destroy = true\n    ignore_changes  = " +
				"[list[0].size, tags]\n  }\n}\n",
		},
		{
			"the module's lifecycle block", lifecycle,
			"resource \"t\" \"x\" {\n  lifecycle {\n    create_before_destroy = true\n\n    prevent_destroy = " +
				"false\n    ignore_changes  = [tags]\n  }\n}\n",
			"resource \"t\" \"x\" {\n  lifecycle {\n\n    prevent_destroy = true\n    ignore_changes  = " +
				"[list[0].size, tags]\n  }\n}\n",
		},
		{
			"ignoring all", `ignore_changes = ["*", "n"]`,
			"resource \"t\" \"x\" {\n  lifecycle { ignore_changes = [tags] }\n}\n",
			"resource \"t\" \"x\" {\n  lifecycle { ignore_changes = all }\n}\n",
		},
		{
			"set", `set = { text = "$${a}", added = [1, true] }`,
			"resource \"t\" \"x\" {\n  text = <<-END\n    old\n  END\n  # next\n}\n",
			"resource \"t\" \"x\" {\n  text = \"$${a}\"\n  # next\n\n  added = [1, true]\n}\n",
		},
		{
			"JSON", after + "\nset = { n = \"$${a}\" }\n" + lifecycle,
			`{"resource": {"t": {"x": [{"n": 1, "depends_on": ["t.b"], "lifecycle": {"create_before_destroy": true}}]}}}`,
			`{"resource": {"t": {"x": [{"n": "${\"$${a}\"}", "depends_on": ["t.a", "t.b"], ` +
				`"lifecycle": {"create_before_destroy": false, "prevent_destroy": true, "ignore_changes": ["list[0].size", "tags"]}}]}}`,
		},
		{
			"empty JSON", after + "\nprevent_destroy = true", `{"resource": {"t": {"x": { }}}}`,
			`{"resource": {"t": {"x": {"depends_on": ["t.a"], "lifecycle": {"prevent_destroy": true} }}}`,
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			name, notice := installed+"m/x.tf", "\n# "+record.EditedMark
			switch {
			case strings.HasPrefix(row.before, "{"):
				name, notice = name+".json", `, "//": "`+record.EditedMark
			case strings.Contains(row.before, "\r"):
				notice = "\r" + notice
			}
			dir := install(t, acctest.Files{
				"main.tf": download("m") + patchBlock("p", `targets = ["module.m.t.x"]`, row.patch),
				installed + "m/main.tf": "resource \"t\" \"a\" {}\nresource \"t\" \"b\" {}\ndata \"t\" \"d\" {}\n" +
					call("c", "./c"),
				installed + "m/c/main.tf": "",
				name:                      row.before,
			})
			before := snapshot(t, dir)
			mustApply(t, dir)
			content, err := os.ReadFile(filepath.Join(dir, name))
			acctest.Must(t, err)
			got, _, marked := strings.Cut(string(content), notice)
			if diff := cmp.Diff(row.want, got); diff != "" || !marked {
				t.Errorf("marked is %t, and (-want +got):\n%s", marked, diff)
			}
			mustUndo(t, dir)
			wantFiles(t, dir, before, "after undo")
		})
	}
}

func TestWholeReads(t *testing.T) {
	t.Parallel()
	for repetition, rows := range map[string]map[string]bool{
		"": {
			`module.a`: true, `[module.a]`: true, `keys(module.a)`: true, `length(module.a)`: true,
			`module.a[*]`: true, `[for o in module.a : o]`: true,
			`true ? module.a : null`: true, `try(module.a, null)`: true, `module.other`: false,
			`module.a != null`: false, `null == module.a`: false, `module.a == local.other`: true,
			`module.a.id`: false, `module.a["id"]`: false, `(module.a).id`: false, `module.a[*].id`: false,
			`lookup(module.a, "id", 1)`: false, `module.a[*][*]`: true, `module.a[*][*].id`: false,
			`(module.a[*])[0]`: true, `module.a[*]["id"]`: false,
		},
		"for_each = {}": {
			`module.a[*]["k"]`: true, `module.a[*].k`: true, `module.a.*.k`: true, `module.a[*][local.k]`: true,
			`one(module.a[*]).k`: true, `(module.a[*])[0].k`: true, `[for all in module.a[*] : all.k]`: true,
			`values(module.a)[*][*]`: true, `module.a[*]["k"].id`: false, `one(module.a[*]).k.id`: false,
			`module.a.k.id`: false,
		},
		"count = 1": {
			`module.a`: true, `module.a[0]`: true, `module.a[local.i]`: true, `one(module.a)`: true,
			`[for i in module.a : i]`: true, `length(module.a[0])`: true,
			`[for i in try(module.a, i[*]) : i.id]`: true, `{ x = module.a }[local.i]`: true, `local.list[module.a]`: true,
			`module.a[*][*]`: true, `module.a[*][*][*]`: true, `[for i in [1] : module.a]`: true,
			`module.a[*]["id"]`: false, `module.a[*].ids[*]`: false, `module.a[0].id`: false, `module.a[local.i].id`: false, `module.a.*.id`: false,
			`one(module.a[*]).id`: false, `length(module.a)`: false,
			`[for i in module.a : i.id]`: false, `values(module.a)[*].id`: false, `"${module.a[0].id}!"`: false,
		},
	} {
		for expression, whole := range rows {
			root := download("a", repetition) + download("b") + orderPatch("module.b", "module.a") +
				"resource \"t\" \"user\" {\ndepends_on = [module.a]\ntriggers_replace = " + expression + "\n}\n"
			_, found := Preview(t.Context(), Request{WorkDir: install(t, twoDownloads(root))}, false)
			if found.HasErrors() != whole {
				t.Errorf("%s with %q: got %v", expression, repetition, found)
			} else if whole && found[wantDiagnostic(t, found,
				CodeWholeModule)].Range.Start.Line != strings.Count(root, "\n")-1 {
				t.Errorf("%s: got the place %v", expression, found[0].Range)
			}
		}
	}
	_, found := Preview(t.Context(), Request{WorkDir: install(t, twoDownloads(download("a")+download("b")+
		orderPatch("module.b", "module.a")+"locals { depends_on = module.a }"))}, false)
	wantDiagnostic(t, found, CodeWholeModule)
	for use, whole := range map[string]bool{"each.value.id": false, "each.key": false, "each.value": true, "each": true} {
		root := download("a", "for_each = {}") + download("b") + orderPatch("module.b", "module.a") +
			"resource \"t\" \"user\" {\nfor_each = module.a\nx = " + use + "\n}\n"
		if _, found := Preview(t.Context(), Request{WorkDir: install(t, twoDownloads(root))},
			false); found.HasErrors() != whole {
			t.Errorf("for_each with %s: got %v", use, found)
		}
	}
}

func twoDownloads(root string) acctest.Files {
	return acctest.Files{"main.tf": root, installed + "a/main.tf": `resource "t" "x" {}`,
		installed + "b/main.tf": `resource "t" "y" {}`}
}

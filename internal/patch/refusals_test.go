package patch

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func cluster(root string) acctest.Files {
	return acctest.Files{
		"main.tf": download("m") + root,
		installed + "m/main.tf": `
resource "t" "nodes" {
  scaling {}
}
resource "t" "cni" { x = local.nodes }
locals { nodes = t.nodes.id }
resource "t" "role" {}
resource "t" "first" {
  depends_on = [t.role]
  x          = t.role.id
  lifecycle { create_before_destroy = true }
}
` + call("one", "./twice") + call("two", "./twice"),
		installed + "m/twice/main.tf": `resource "t" "x" {}`,
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	t.Parallel()
	const nodes = `targets = ["module.m.t.nodes"]`
	const capped = "terraform {\nrequired_providers {\naws = { version = \"< 6\" }\n}\n}\n"
	for _, row := range []struct {
		name, root string
		more       acctest.Files
		code       diag.Code
		want       string
	}{
		{
			name: "a cycle", root: orderPatch("*.nodes", "*.cni"), code: CodeCycle,
			want: "module.m.t.nodes\n  module.m.t.cni\n  module.m.t.nodes",
		},
		{
			name: "two opposite orders", root: orderPatch("*.nodes", "*.role") +
				patchBlock("back", `targets = ["*.role"]`, `after = ["*.nodes"]`), code: CodeCycle,
		},
		{
			name: "a cycle through a module's end", root: `resource "t" "own" { depends_on = [module.m] }` + "\n" +
				orderPatch("*.nodes", "t.own"), code: CodeCycle, want: "t.own",
		},
		{name: "both sides", root: orderPatch("*.nodes", "module.m"), code: graph.CodeOverlap},
		{
			name: "a renamed target", root: orderPatch("module.m.*t.node", "*.role"), code: module.CodeNoMatch,
			want: `Did you mean "module.m.t.nodes"?`,
		},
		{
			name: "a renamed module", code: module.CodeNoMatch, want: `Did you mean "module.database.*t.this"?`,
			root: download("database") + download("lb") + orderPatch("module.db.*t.this", "*.role"),
			more: acctest.Files{
				installed + "database/main.tf": call("instance", "./instance"), installed + "lb/main.tf": `resource "u" "this" {}`,
				installed + "database/instance/main.tf": `resource "t" "this" {}`,
			},
		},
		{
			name: "a renamed inner module", root: orderPatch("module.m.module.second.t.x", "*.role"),
			code: module.CodeNoMatch, want: `Did you mean "module.m.module.one.t.x"?`,
		},
		{name: "nothing to wait for", root: orderPatch("*.nodes", "module.x"), code: module.CodeNoMatch},
		{name: "nothing to remove", root: patchBlock("p", nodes, `remove_depends_on = ["t.gone"]`), code: module.CodeNoMatch},
		{
			name: "a patch that is switched off", root: patchBlock("p", `targets = ["t.gone"]`,
				"prevent_destroy = null"), code: module.CodeNoMatch,
		},
		{
			name: "own code", root: `resource "t" "own" {}` + "\n" + orderPatch("t.own", "*.role"), code: CodeOwnCode,
			want: "main.tf line 4",
		},
		{
			name: "two lifecycles", root: patchBlock("p", nodes, "prevent_destroy = true") +
				patchBlock("q", nodes, "prevent_destroy = false"), code: CodeConflict, want: "guard_patch.q",
		},
		{
			name: "two values", root: patchBlock("p", `for_each = toset(["CANARY1", "CANARY2"])`, nodes,
				"set = { n = each.key }"), code: CodeConflict,
		},
		{
			name: "added and removed", root: patchBlock("p", nodes, `after = ["*.role"]`,
				`remove_depends_on = ["*.role"]`), code: CodeConflict, want: "both added and removed",
		},
		{
			name: "an overruled false", root: patchBlock("p", `targets = ["*.role"]`,
				"create_before_destroy = false"), code: CodeConflict, want: "module.m.t.first has that setting",
		},
		{
			name: "a nested block", root: patchBlock("p", nodes, "set = { scaling = {} }"), code: CodeConflict,
			want: "nested block",
		},
		{
			name: "a meta-argument", root: patchBlock("p", nodes, "set = { count = 0 }"),
			code: diag.CodeInvalidArgument, want: "meta-argument count",
		},
		{
			name: "code as a name", root: patchBlock("p", nodes, `set = { "CANARY = 1\nb" = 0 }`),
			code: diag.CodeInvalidArgument,
		},
		{
			name: "timeouts in set", root: download("n") + patchBlock("p", `targets = ["module.n"]`, "set = { timeouts = {} }"),
			more: acctest.Files{installed + "n/main.tf": `resource "aws_vpc" "x" {}`}, code: CodeConflict, want: "blocks = { timeouts",
		},
		{
			name: "a dynamic block of JSON in set", root: patchBlock("p", `targets = ["*.json"]`, "set = { a = {} }"),
			more: acctest.Files{installed + "m/x.tf.json": `{"resource": {"t": {"json": {"dynamic": {"a": {"for_each": [], "content": {}}}}}}}`},
			code: CodeConflict, want: "nested block",
		},
		{
			name: "required_providers in set", root: patchBlock("p", nodes, "set = { required_providers = {} }"),
			code: diag.CodeInvalidArgument, want: "provider_versions",
		},
		{name: "an argument in blocks", root: patchBlock("p", `targets = ["*.cni"]`, "blocks = { x = {} }"), code: CodeConflict, want: "is an argument"},
		{
			name: "a block in a block", root: patchBlock("p", `targets = ["*.deep"]`, "blocks = { a = { b = {} } }"),
			more: acctest.Files{installed + "m/x.tf": "resource \"t\" \"deep\" {\na {\nb {}\n}\n}"}, code: CodeConflict, want: `"a.b"`,
		},
		{name: "lifecycle in blocks", root: patchBlock("p", nodes, "blocks = { lifecycle = {} }"), code: diag.CodeInvalidArgument},
		{name: "code as a block", root: patchBlock("p", nodes, `blocks = { "CANARY {}\nb" = {} }`), code: diag.CodeInvalidArgument},
		{name: "a list of blocks", root: patchBlock("p", nodes, "blocks = { a = [{}] }"), code: diag.CodeInvalidArgument},
		{name: "a secret in blocks", root: patchBlock("p", nodes, `blocks = { a = { n = sensitive("CANARY") } }`), code: eval.CodeNotStatic},
		{name: "an unknown diff", root: patchBlock("p", nodes, "diff = module.m.text"), code: eval.CodeNotStatic},
		{
			name: "two values in a block", code: CodeConflict, want: "a.n of module.m.t.nodes",
			root: patchBlock("p", nodes, "blocks = { a = { n = 1 } }") + patchBlock("q", nodes, "blocks = { a = { n = 2 } }"),
		},
		{
			name: "set and removed", code: CodeConflict, want: "both set and removed",
			root: patchBlock("p", nodes, "blocks = { scaling = { n = 1 } }") + patchBlock("q", nodes, `remove = ["scaling"]`),
		},
		{name: "no such name", root: patchBlock("p", nodes, `remove = ["scalng"]`), code: module.CodeNoMatch, want: `mean "scaling"?`},
		{name: "count in remove", root: patchBlock("p", nodes, `remove = ["count"]`), code: diag.CodeInvalidArgument},
		{name: "a block in a shared folder", root: patchBlock("p", `targets = ["*one.t.x"]`, "blocks = { a = {} }"), code: CodeShared},
		{
			name: "the lifecycle of a data source", root: patchBlock("p", `targets = ["*.data.t.d"]`, "prevent_destroy = true"),
			more: acctest.Files{installed + "m/d.tf": `data "t" "d" {}`}, code: CodeConflict, want: "no lifecycle",
		},
		{
			name: "a data source behind a star", root: patchBlock("p", `targets = ["module.m.*data.t.d"]`, "set = { n = 1 }"),
			more: acctest.Files{installed + "m/d.tf": `data "t" "d" {}`}, code: module.CodeNoMatch, want: `"module.m.data.t.d"`,
		},
		{name: "no constraint", root: patchBlock("p", nodes, `required_version = "CANARY"`), code: diag.CodeInvalidArgument},
		{
			name: "no such provider", root: patchBlock("p", `targets = ["module.m"]`, `provider_versions = { awz = "1" }`),
			more: acctest.Files{installed + "m/twice/v.tf": capped}, code: module.CodeNoMatch, want: `mean "aws"?`,
		},
		{
			name: "two constraints", more: acctest.Files{installed + "m/twice/v.tf": capped}, code: CodeConflict,
			root: patchBlock("p", `targets = ["module.m"]`, `provider_versions = { aws = "1", "hashicorp/aws" = "2" }`),
		},
		{
			name: "a constraint in a shared folder", more: acctest.Files{installed + "m/twice/v.tf": capped}, code: CodeShared,
			root: patchBlock("p", `targets = ["*.two"]`, `provider_versions = { aws = "1" }`),
		},
		{
			name: "a constraint of one's own", more: acctest.Files{"own/v.tf": capped}, code: CodeOwnCode,
			root: call("own", "./own") + patchBlock("p", `targets = ["module.own"]`, `provider_versions = { aws = "1" }`),
		},
		{name: "a list to set", root: patchBlock("p", nodes, "set = [1]"), code: diag.CodeInvalidArgument},
		{
			name: "code as a path", root: patchBlock("p", nodes, `ignore_changes = ["CANARY] }"]`),
			code: diag.CodeInvalidArgument,
		},
		{
			name: "the keyword all", root: patchBlock("p", nodes, `ignore_changes = ["all"]`),
			code: diag.CodeInvalidArgument, want: `"*"`,
		},
		{name: "no targets", root: patchBlock("p", "prevent_destroy = true"), code: diag.CodeInvalidArgument},
		{name: "a null pattern", root: patchBlock("p", "targets = [null]"), code: diag.CodeInvalidArgument},
		{
			name: "a misspelled argument", root: patchBlock("p", nodes, `afer = ["*.role"]`),
			code: diag.CodeInvalidArgument, want: `Did you mean "after"?`,
		},
		{
			name: "an unquoted address", root: patchBlock("p", nodes, `after = [terraform_data.role]`),
			code: eval.CodeNotStatic, want: "put it in quotes",
		},
		{name: "another dir", root: patchBlock("p", nodes, `dir = "nowhere"`), code: diag.CodeInvalidArgument},
		{
			name: "a variable with no value", root: "variable \"v\" {}\n" +
				patchBlock("p", nodes, "prevent_destroy = var.v"), code: eval.CodeNotStatic,
		},
		{
			name: "an unknown count", root: patchBlock("p", nodes, "count = module.m.n"), code: eval.CodeNotStatic,
			want: "count of",
		},
		{name: "a secret", root: patchBlock("p", nodes, `set = { n = sensitive("CANARY") }`), code: eval.CodeNotStatic},
		{
			name: "a shared folder", root: patchBlock("p", `targets = ["module.m.module.one"]`,
				"prevent_destroy = true"), code: CodeShared, want: "module.m.module.two.t.x",
		},
		{
			name: "a typo in an overridden block", root: download("n", "sise = 1", "tags {}") +
				orderPatch("module.n", "*.role"),
			more: acctest.Files{installed + "n/main.tf": "variable \"size\" {}\nresource \"t\" \"y\" {}"},
			code: module.CodeUnknownArgument, want: `Did you mean "size"?`,
		},
		{
			name: "a module that is a link", root: call("far", "/far") + patchBlock("p", `targets = ["module.far"]`,
				"prevent_destroy = true"),
			more: acctest.Files{"outside/main.tf": `resource "t" "y" {}`, installed + "far": "-> ../../outside"},
			code: CodeShared, want: "installed as a link",
		},
		{
			name: "a file that is a link", root: patchBlock("p", `targets = ["*.linked"]`, "prevent_destroy = true"),
			more: acctest.Files{"outside.txt": `resource "t" "linked" {}`,
				installed + "m/w.tf": "-> ../../../outside.txt"}, code: CodeShared, want: "symbolic link",
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			files := cluster(row.root)
			maps.Copy(files, row.more)
			dir := install(t, files)
			before := snapshot(t, dir)
			_, found := Apply(t.Context(), Request{WorkDir: dir})
			if refusal := found[wantDiagnostic(t, found, row.code, row.want)]; !refusal.Severity.IsError() ||
				strings.Contains(refusal.Message(), "CANARY") {
				t.Errorf("got %+v", refusal)
			}
			wantFiles(t, dir, before, "after a refusal")
		})
	}
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	_, found := mustApply(t, install(t, cluster(patchBlock("p", `targets = ["*.first"]`,
		`remove_depends_on = ["*.role"]`, `after = ["*.cni"]`))))
	wantDiagnostic(t, found, CodeStillWaits, "module.m.t.first still waits for module.m.t.role",
		"reference to t.role at .terraform/modules/m/main.tf line 10")
	wantDiagnostic(t, found, CodeInheritsLifecycle, "module.m.t.cni inherits")
	wantDiagnostic(t, found, CodeInheritsLifecycle, "module.m.t.nodes inherits")
	if wantDiagnostic(t, found, CodeOrderChanged); len(found) != 4 {
		t.Errorf("got %q", found.Messages())
	}
}

func TestBothCallsOfAFolderCanHaveTheSamePatch(t *testing.T) {
	t.Parallel()
	result, _ := mustApply(t, install(t, cluster(patchBlock("p", `targets = ["*.x"]`, "prevent_destroy = true"))))
	if len(result.Files) != 1 || strings.Count(string(result.Files[0].Patched), "prevent_destroy") != 1 {
		t.Errorf("got:\n%s", result.Diff())
	}
}

func TestWhatAPolyfillCannotRewrite(t *testing.T) {
	t.Parallel()
	const usesOne = `output "a" { value = urldecode("a") }` + "\n"
	for _, row := range []struct {
		name, targets string
		files         acctest.Files
		code          diag.Code
		want          string
	}{
		{"a template file", "module.m", acctest.Files{
			installed + "m/main.tf": `output "a" { value = templatefile("${path.module}/t.txt", {}) }`, installed +
				"m/t.txt": "\n${urldecode(\"a\")}",
		}, CodeNotRewritten, "m/t.txt line 2"},
		{
			"only files for OpenTofu", "module.m", acctest.Files{installed + "m/main.tofu": usesOne},
			CodeNotRewritten, "only files for OpenTofu",
		},
		{"a shared folder", "module.m.module.one", acctest.Files{
			installed + "m/main.tf": call("one", "./c") + call("two", "./c"), installed + "m/c/main.tf": usesOne,
		}, CodeShared, "module.m.module.two"},
		{
			"own code", "*", acctest.Files{installed + "m/main.tf": "", "own.tf": call("own", "./own"),
				"own/main.tf": usesOne}, CodeOwnCode, "own/main.tf line 1",
		},
		{
			"a resource as the target", "module.m.t.x", acctest.Files{installed + "m/main.tf": `resource "t" "x" {}`},
			module.CodeNoMatch, "no module call",
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			t.Parallel()
			row.files["main.tf"] = download("m") + patchBlock("p", `targets = ["`+row.targets+`"]`, "polyfill = true")
			terraform := module.CLI{Path: "terraform", Engine: module.Terraform,
				Version: version.Must(version.NewVersion("1.8.5"))}
			_, _, found := (&run{Request: Request{WorkDir: install(t, row.files)}, cli: terraform}).plan(t.Context())
			wantDiagnostic(t, found, row.code, row.want)
		})
	}
}

func TestManyResourcesThatInheritALifecycleShareOneWarning(t *testing.T) {
	t.Parallel()
	config := cluster(download("net") + orderPatch("*.first", "module.net"))
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		config[installed+"net/main.tf"] += `resource "t" "` + name + "\" {}\n"
	}
	_, found := mustApply(t, install(t, config))
	at := wantDiagnostic(t, found, CodeInheritsLifecycle, "5 resources inherit", "module.net.t.c and 2 more")
	if slices.ContainsFunc(found[at+1:], func(d diag.Diagnostic) bool { return d.Code == CodeInheritsLifecycle }) {
		t.Errorf("got %q", found.Messages())
	}
}

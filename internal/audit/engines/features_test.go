package engines_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// Each sample is a file of its own, in which NAME stands for the sample's name. The samples whose names begin with
// load_ cannot be planned without a provider or a backend, so an engine only loads them.
var samples = map[string]string{
	"base64gunzip":      local(`base64gunzip(base64gzip("a"))`),
	"cidrcontains":      local(`cidrcontains("10.0.0.0/8", "10.0.0.1")`),
	"urldecode":         local(`urldecode("a")`),
	"convert":           local(`convert("1", number)`),
	"ephemeralasnull":   local(`ephemeralasnull(1)`),
	"issensitive":       local(`issensitive(1)`),
	"templatestring":    local(`templatestring(var.text, {})`),
	"computed_template": local(`templatestring(lower(var.text), {})`),
	"core":              local(`core::lower("A")`),
	"encode_expr":       local(`provider::terraform::encode_expr(1)`),
	"assumeequal":       local(`assumeequal(1, 1)`),
	"assumenotnull":     local(`assumenotnull(1)`),
	"assumeprefix":      local(`assumestringprefix("a", "a")`),
	"or_null":           local(`var.nothing == null || var.nothing.a == 1`),
	"or_chain":          local(`var.text == "" || (null == var.nothing) || length(var.nothing) > 0`),
	"and_null":          local(`var.nothing != null && var.nothing`),
	"and_empty":         local(`length(var.empty) > 0 && var.empty[0] == 1`),
	"or_cannot":         local(`!can(var.text.a) || var.text.a`),
	"safe_conditions": local(`[var.nothing == null || var.nothing == 1, var.nothing != null && try(var.nothing.a, false),
		var.text != null && length(var.text) > 0, var.nothing == null || (var.nothing == null ? true : var.nothing.a)]`),

	"and_has_key": local(`contains(keys({ a = 1 }), "k") && { a = 1 }["k"] == 1`),
	"and_flag":    local(`var.text == "" && var.empty[0] == 1`),
	"or_right":    local(`var.empty[0] == 1 || var.text != ""`),
	"not_taken":   local(`var.text == "" ? element(["a"], -1) : try(var.text == "" && var.empty[0], "")`),
	"element":     local(`element(tolist(["a"]), -1)`),
	"contains":    local(`contains(["a"], tostring(null))`),
	"contains_or": local(`var.text != "" || contains(["a"], tostring(null))`),
	"merge_null":  local(`merge(true ? null : { a = 1 })`),
	"merge_more":  local(`merge(true ? null : { a = 1 }, {})`),
	"subnets":     local(`cidrsubnets("2001:db8::/32", 40)`),
	"applying":    local(`try(terraform.applying, false)`),
	"tofu_name":   local(`tofu.workspace`),
	"iterator":    local(`[for tofu in [{ a = 1 }] : tofu.a]`),

	"path_validation": block(`variable "NAME"`, "default = 1",
		block("validation", "condition = var.NAME != path.module", `error_message = "No."`)),
	"own_validation": block(`variable "NAME"`, "default = 1",
		block("validation", "condition = var.NAME > 0", `error_message = "No."`)),
	"cross_validation": block(`variable "NAME"`, "default = 1",
		block("validation", "condition = var.NAME != var.text", `error_message = "No."`)),
	"cross_message": block(`variable "NAME"`, "default = 1",
		block("validation", "condition = var.NAME > 0", `error_message = "No ${var.text}."`)),
	"const":            block(`variable "NAME"`, "default = 1", "const = true"),
	"deprecated_var":   block(`variable "NAME"`, "default = 1", `deprecated = "Old."`),
	"ephemeral_var":    block(`variable "NAME"`, "default = 1", "ephemeral = true"),
	"load_deprecated":  block(`output "NAME"`, "value = 1", `deprecated = "Old."`),
	"ephemeral_output": block(`output "NAME"`, "value = 1", "ephemeral = false"),
	"typed_output":     block(`output "NAME"`, "value = 1", "type = number"),

	"load_ephemeral":         block(`ephemeral "terraform_a" "NAME"`),
	"load_enabled_ephemeral": block(`ephemeral "terraform_a" "NAME"`, block("lifecycle", "enabled = false")),
	"load_enabled_data":      block(`data "terraform_a" "NAME"`, block("lifecycle", "enabled = false")),
	"enabled":                resource(block("lifecycle", "enabled = false")),
	"enabled_module":         block(`module "NAME"`, `source = "./empty"`, block("lifecycle", "enabled = false")),
	"destroy":                resource(block("lifecycle", "destroy = false")),
	"constant_protection":    resource(block("lifecycle", "prevent_destroy = true")),
	"computed_protection":    resource(block("lifecycle", `prevent_destroy = var.text == ""`)),
	"load_action":            block(`action "terraform_a" "NAME"`),
	"load_trigger": resource(block("lifecycle", block("action_trigger",
		"events = [after_create]", "actions = [action.terraform_a.load_action]"))),

	"load_on_failure": resource(block("lifecycle", block("action_trigger",
		"events = [after_create]", "actions = [action.terraform_a.load_action]", "on_failure = continue"))),
	"load_event": resource(block("lifecycle", block("action_trigger",
		"events = [before_destroy]", "actions = [action.terraform_a.load_action]"))),
	"store":        resource(block("store", "input = 1")),
	"load_symbols": block(`symbols "NAME"`, `source = "./empty"`),

	"computed_source":    local(`"./empty"`) + block(`module "NAME"`, "source = local.NAME"),
	"nested_deprecation": block(`module "NAME"`, `source = "./empty"`, "ignore_nested_deprecations = true"),
	"input_of_that_name": block(`module "NAME"`, `source = "./input"`, "ignore_nested_deprecations = true"),
	"provider_for_each":  block(`provider "terraform"`, `alias = "NAME"`, "for_each = { a = 1 }"),

	"load_import":    resource() + block("import", "to = terraform_data.NAME", `id = "a"`),
	"load_import_id": resource() + block("import", "to = terraform_data.NAME", "id = var.text"),
	"load_import_each": resource("count = 1") +
		block("import", "for_each = [0]", "to = terraform_data.NAME[each.value]", `id = "a"`),
	"load_identity":       resource() + block("import", "to = terraform_data.NAME", "identity = { id = 1 }"),
	"removed":             block("removed", "from = terraform_data.NAME"),
	"removed_lifecycle":   block("removed", "from = terraform_data.NAME", block("lifecycle", "destroy = false")),
	"removed_provisioner": removed(block(`provisioner "local-exec"`, "when = destroy", `command = "true"`)),
	"removed_connection":  removed(block("connection", `host = "127.0.0.1"`)),

	"computed_backend": local(`"state"`) + block("terraform", block(`backend "local"`, "path = local.NAME")),
	"encryption":       block("terraform", block("encryption")),
	"language":         block("language"),
	"version_1_6":      block("terraform", `required_version = ">= 1.6"`),
	"version_below":    block("terraform", `required_version = "< 1.9.1"`),
}

func init() {
	for kind, value := range map[string]string{"list": `tolist(["a"])`, "set": `toset(["a"])`, "map": `tomap({ a = 1 })`} {
		for bound, limits := range map[string]string{"": "1, 1", "min": "1", "max": "1"} {
			name := "assume" + kind + "length" + bound
			samples[name] = local(fmt.Sprintf("%s(%s, %s)", name, value, limits))
		}
	}
}

// untried has the samples that no engine here can judge: they need a provider with actions, a registry, or a place
// that the shared files take. Each has a release that lacks it, and one that has it.
var untried = map[string]struct{ text, lacks, has string }{
	"caller": {block(`action "terraform_a" "NAME"`, block("config", "a = caller.id")), "terraform@1.15", "terraform@1.16"},
	"oci":    {block(`module "NAME"`, `source = "oci://127.0.0.1:1/a"`), "opentofu@1.9", "opentofu@1.10"},
	"requirement": {
		block("terraform", block("required_providers", "a = { source = var.text }")), "terraform@1.16", "terraform@1.17",
	},
}

func TestTheRowsThatNoEngineHereCanJudge(t *testing.T) {
	t.Parallel()
	for name, sample := range untried {
		dir := t.TempDir()
		writeSamples(t, dir, map[string]string{name: sample.text})
		if len(check(t, dir, sample.lacks)) != 1 || len(check(t, dir, sample.has)) != 0 {
			t.Errorf("%s must be reported for %s, and not for %s", name, sample.lacks, sample.has)
		}
	}
}

// sharedFiles is what all releases accept, but for the import in a child module.
var sharedFiles = acctest.Files{
	"main.tf": `
terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
variable "text" {
  default  = "a"
  nullable = false
}
variable "nothing" { default = null }
variable "empty" { default = [] }
module "child" { source = "./child" }`,
	"empty/main.tf": "",
	"input/main.tf": `variable "ignore_nested_deprecations" { default = false }`,
	"child/main.tf": "",
	"child/sample_child_import.tf": block(`resource "terraform_data" "a"`) +
		block("import", "to = terraform_data.a", `id = "a"`),
}

func block(header string, lines ...string) string {
	return header + " {\n" + strings.Join(lines, "\n") + "\n}\n"
}

func local(expr string) string { return block("locals", "NAME = "+expr) }

func resource(lines ...string) string { return block(`resource "terraform_data" "NAME"`, lines...) }

func removed(nested string) string {
	return block("removed", "from = terraform_data.NAME", block("lifecycle", "destroy = true"), nested)
}

func writeSamples(t *testing.T, dir string, all map[string]string) {
	t.Helper()
	files := acctest.Files{}
	for name, text := range all {
		files["sample_"+name+".tf"] = strings.ReplaceAll(text, "NAME", name)
	}
	files.WriteTo(t, dir)
}

func load(t *testing.T, dir string) *module.Tree {
	t.Helper()
	tree, err := module.LoadWith(dir, module.Options{Partial: true, Engine: module.Terraform})
	acctest.Must(t, err)
	return tree
}

func check(t *testing.T, dir string, names ...string) diag.Diagnostics {
	t.Helper()
	var releases []engines.Release
	for _, name := range names {
		release, err := engines.ParseRelease(name)
		acctest.Must(t, err)
		releases = append(releases, release)
	}
	result := rule.NewPass(deployment.Of(load(t, dir), deployment.Options{}), rule.WithoutPlan).
		Run(engines.Unsupported(releases), engines.Refused(releases))
	if result.Unchecked.HasErrors() {
		t.Fatal(result.Unchecked.Messages())
	}
	return result.Findings
}

var onCLI = flag.Bool("cli", false, "try the table on GUARD_TEST_CLI, such as a newer release, and not on the engines of CI")

// onEachEngine runs a test on the engines of CI. It gives the release as -engine takes it.
func onEachEngine(t *testing.T, test func(t *testing.T, w *acctest.Workspace, release string)) {
	if *onCLI {
		cli := acctest.CLI(t)
		test(t, acctest.NewOn(t, cli, ""), map[bool]string{false: "terraform@", true: "opentofu@"}[cli.Tofu]+cli.Version.String())
		return
	}
	for _, name := range []string{
		"terraform-1.5.7", "terraform-1.8.5", acctest.ReferenceTerraform, "opentofu-1.9.1", acctest.ReferenceTofu,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, acctest.NewOn(t, acctest.Pinned(t, name), ""), strings.Replace(name, "-", "@", 1))
		})
	}
}

var blamedSample = regexp.MustCompile(`(?m)^Error: .*\n(?:\n|  with .*\n)*  on (\S*sample_\w+\.tf(?:\.json)?) line`)

// removeRefused runs a command until it passes, and each time removes the samples that it blames. One error can hide
// others, but this still takes far fewer runs than one for each sample.
func removeRefused(t *testing.T, w *acctest.Workspace, refused map[string]bool, args ...string) {
	t.Helper()
	for result := w.Run(args...); result.Code != 0; result = w.Run(args...) {
		blamed := blamedSample.FindAllStringSubmatch(result.Output, -1)
		if strings.Contains(result.Output, "OPENTOFU CRASH") && !refused["sample_encode_expr.tf"] {
			blamed = [][]string{{"", "sample_encode_expr.tf"}}
		}
		if len(blamed) == 0 {
			t.Fatalf("no sample is blamed in:\n%s", result.Output)
		}
		for _, match := range blamed {
			refused[match[1]] = true
			acctest.Must(t, os.RemoveAll(filepath.Join(w.Dir, match[1])))
		}
	}
}

func filesOf(found diag.Diagnostics) []string {
	files := map[string]bool{}
	for _, d := range found {
		files[d.Range.Filename] = true
	}
	return slices.Sorted(maps.Keys(files))
}

func TestEachEngineRefusesExactlyWhatGuardReports(t *testing.T) {
	t.Parallel()
	onEachEngine(t, func(t *testing.T, w *acctest.Workspace, release string) {
		sharedFiles.WriteTo(t, w.Dir)
		writeSamples(t, w.Dir, samples)
		// This release reserves the name of the new meta-argument, and ignores an import in a child module.
		refused := map[string]bool{}
		if !w.Engine.Tofu && w.Engine.AtLeast("1.15") {
			w.Write("input/main.tf", "")
		}
		ignoresImport := !w.Engine.Tofu && w.Engine.AtLeast("1.15") && !w.Engine.AtLeast("1.16")
		if ignoresImport {
			refused["child/sample_child_import.tf"] = true
		}
		reported := filesOf(check(t, w.Dir, release))

		removeRefused(t, w, refused, "get", "-no-color")
		loadOnly, _ := filepath.Glob(filepath.Join(w.Dir, "sample_load_*"))
		for _, name := range loadOnly {
			acctest.Must(t, os.Remove(name))
		}
		removeRefused(t, w, refused, "init", "-no-color")
		removeRefused(t, w, refused, "plan", "-no-color")
		if ignoresImport {
			w.Run("plan", "-no-color").Shows("module.child.terraform_data.a will be created")
		}
		if diff := cmp.Diff(slices.Sorted(maps.Keys(refused)), reported); diff != "" {
			t.Errorf("- only the engine, + only guard:\n%s", diff)
		}
	})
}

func TestTheSamplesHaveEveryRow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sharedFiles.WriteTo(t, dir)
	writeSamples(t, dir, samples)
	for name, sample := range untried {
		writeSamples(t, dir, map[string]string{name: sample.text})
	}
	// Only a module from a registry has a version, which the engines read along with the source.
	if unused := engines.Unused(load(t, dir)); !slices.Equal(unused, []string{"module.version"}) {
		t.Errorf("no sample has %q", unused)
	}
}

func TestTheTableMarksWhatNoTestRuns(t *testing.T) {
	t.Parallel()
	for engine, reference := range map[module.Engine]string{
		module.Terraform: acctest.ReferenceTerraform, module.OpenTofu: acctest.ReferenceTofu,
	} {
		if !strings.Contains(reference, "-"+engines.NewestTested[engine]+".") {
			t.Errorf("the table takes %s for the newest tested release, but that is %s", engines.NewestTested[engine], reference)
		}
	}
	for _, row := range []string{"| `convert` | 1.15 | 1.13† |\n", "| `&&` and `\\|\\|` that stop early | 1.12 | 1.10 |\n"} {
		if !strings.Contains(engines.Table(), row) {
			t.Errorf("no row %s in:\n%s", row, engines.Table())
		}
	}
}

// The samples are in a module with no instances, where an engine evaluates the least.
func TestAMissingFunctionIsAnErrorOnlyWhereEveryPlanFails(t *testing.T) {
	t.Parallel()
	condition := func(blockType, test, message string) string {
		return block(blockType, "condition = "+test, "error_message = "+message)
	}
	const call = `assumenotnull("a")`
	certain := map[string]string{
		"argument":      local(`concat([var.text], [{ a = "x${` + call + `}" }])`),
		"predicate":     local(call + ` == "" ? 1 : 2`),
		"collection":    local(`[for a in [` + call + `] : a]`),
		"output":        block(`output "NAME"`, "value = "+call),
		"input":         block(`module "NAME"`, `source = "../input"`, "count = 0", "a = "+call),
		"no_instances":  resource("count = 0", "input = "+call),
		"count":         resource("count = length(" + call + ")"),
		"precondition":  resource("count = 0", block("lifecycle", condition("precondition", "var.text != "+call, `"No."`))),
		"postcondition": resource("count = 0", block("lifecycle", condition("postcondition", `var.text != ""`, call))),
		"of_output":     block(`output "NAME"`, "value = 1", condition("precondition", "var.text != "+call, `"No."`)),
		"validation":    block(`variable "NAME"`, "default = 1", condition("validation", "var.NAME != "+call, `"No."`)),
		"message":       block(`variable "NAME"`, "default = 1", condition("validation", "var.NAME != 0", call)),
	}
	doubtful := map[string]string{
		"tried":       local(`try(lower(` + call + `), 1)`),
		"branch":      local(`true ? "" : ` + call),
		"element":     local(`[for a in [] : ` + call + `]`),
		"directive":   local(`"%{if false}${` + call + `}%{endif}"`),
		"operand":     local(`true || ` + call + ` == ""`),
		"expanded":    local(`format(` + call + `, split("", timestamp())...)`),
		"connection":  resource(block("connection", "host = "+call)),
		"provisioner": resource(block(`provisioner "local-exec"`, "command = "+call)),
		"check":       block(`check "NAME"`, condition("assert", "var.text != "+call, `"No."`)),
	}
	onEachEngine(t, func(t *testing.T, w *acctest.Workspace, release string) {
		acctest.Files{
			"main.tf":               block(`module "m"`, `source = "./m"`, "count = 0"),
			"m/main.tf":             `variable "text" { default = "a" }`,
			"input/main.tf":         `variable "a" {}`,
			"m/sample_json.tf.json": `{"locals": {"json": {"a": ["${assumenotnull(1)}"]}}}`,
			"m/text.tf.json":        `{"variable": {"json": {"default": "${assumenotnull(1)}"}}}`,
		}.WriteTo(t, w.Dir)
		writeSamples(t, filepath.Join(w.Dir, "m"), certain)
		writeSamples(t, filepath.Join(w.Dir, "m"), doubtful)
		found := check(t, w.Dir, release)

		refused := map[string]bool{}
		w.Run("get").OK()
		removeRefused(t, w, refused, "plan", "-no-color")
		errors := 0
		for _, d := range found {
			if !d.Severity.IsError() {
				continue
			}
			if errors++; !refused[d.Range.Filename] {
				t.Errorf("%s plans, but guard says: %s", d.Range.Filename, d.Summary)
			}
		}
		if errors != len(certain)+1 || len(found)-errors != len(doubtful) {
			t.Errorf("got %d errors among %q", errors, filesOf(found))
		}
	})
}

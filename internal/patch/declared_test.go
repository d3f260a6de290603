package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func protect(call string, more ...string) string {
	return patchBlock(call, append(more, `targets = ["module.`+call+`"]`, "prevent_destroy = true")...)
}

func TestTheCauseOfAnArgumentThatIsNotStatic(t *testing.T) {
	t.Parallel()
	root := download("a") + "variable \"v\" {}\nlocals {\nloop = local.loop\nby = [var.v]\nl0 = [1, 2]\n"
	for i := range 64 {
		root += fmt.Sprintf("l%d = [for a in local.l%d : [for b in local.l%[2]d : local.l%[2]d]]\n", i+1, i)
	}
	for argument, want := range map[string]string{
		"set = { n = local.by }":            "var.v, which is not set",
		"set = { n = terraform.workspace }": "terraform.workspace, which is known only during a plan",
		"set = { n = module.a.id }":         "module.a, which is known only during a plan",
		"set = { n = timestamp() }":         "the function timestamp",
		"set = { n = local.gone }":          "local.gone, which is not declared",
		"set = { n = local.loop }":          "local.loop, which refers to itself",
		"set = { n = local.l64 }":           "very large value",
		`for_each = sensitive({ a = 1 })`:   "null, sensitive",
		"lifecycle { enabled = var.v }":     "enabled of data.guard_patch.a",
	} {
		_, found := Preview(t.Context(), Request{WorkDir: install(t, twoDownloads(root+"}\n"+protect("a", argument)))}, false)
		wantDiagnostic(t, found, eval.CodeNotStatic, want)
	}
}

func TestABlockThatIsNotEnabledPatchesNothing(t *testing.T) {
	t.Parallel()
	root := download("a") + download("b") + protect("a", "lifecycle { enabled = false }") +
		protect("b", "lifecycle { enabled = true }")
	if result, _ := mustApply(t, install(t, twoDownloads(root))); len(result.Files) != 1 ||
		!strings.Contains(result.Diff(), "b/main.tf") {
		t.Errorf("got:\n%s", result.Diff())
	}
}

func TestABlockThatAsksForNoChange(t *testing.T) {
	t.Parallel()
	_, found := mustApply(t, install(t, twoDownloads(download("a")+
		patchBlock("nested", `targets = ["module.a"]`, "lifecycle { prevent_destroy = true }")+
		patchBlock("absent", `targets = ["module.a"]`, `remove_depends_on = ["module.b"]`)+download("b")+
		patchBlock("off", `targets = ["module.a"]`, "prevent_destroy = null"))))
	wantDiagnostic(t, found, CodeNoEffect, "data.guard_patch.nested changes nothing")
	wantDiagnostic(t, found, CodeNoEffect, "data.guard_patch.absent removes nothing")
	if wantDiagnostic(t, found, CodeOrderChanged); len(found) != 3 {
		t.Errorf("got %q", found.Messages())
	}
}

func TestOneBlockInTwoCallsOfAFolder(t *testing.T) {
	t.Parallel()
	_, found := Preview(t.Context(), Request{WorkDir: install(t, acctest.Files{
		"main.tf": call("prod", "./db", "protect = true") + call("dev", "./db", "protect = false"),
		"db/main.tf": "variable \"protect\" {}\n" + download("a") +
			patchBlock("p", "dir = path.module", `targets = ["module.a"]`, "prevent_destroy = var.protect"),
		installed + "prod.a/main.tf": `resource "t" "x" {}`, installed + "dev.a/main.tf": `resource "t" "x" {}`,
	})}, false)
	wantDiagnostic(t, found, CodeConflict, "declare the patches in the root module")
}

func TestCheckDeclaredFollowsSeverity(t *testing.T) {
	t.Parallel()
	const warning = `severity = "warning"`
	for _, row := range []struct {
		name, applied, added string
		code                 diag.Code
		want                 diag.Severity
	}{
		{"a warning", "", protect("a", warning), CodeOutdated, diag.Warning},
		{"an error", "", protect("a"), CodeOutdated, diag.Error},
		{"both", "", protect("a", warning) + protect("b"), CodeOutdated, diag.Error},
		{"only the warning is missing", protect("b"), protect("a", warning), CodeOutdated, diag.Warning},
		{"a refusal", "", protect("gone", warning), module.CodeNoMatch, diag.Warning},
		{"no such severity", "", protect("a", `severity = "warn"`), diag.CodeInvalidArgument, diag.Error},
	} {
		dir := install(t, twoDownloads(download("a")+download("b")+row.applied))
		mustApply(t, dir)
		acctest.Files{"added.tf": row.added}.WriteTo(t, dir)
		tree, err := module.LoadWith(dir, module.Options{})
		acctest.Must(t, err)
		found := CheckDeclared(tree, nil)
		if got := found[wantDiagnostic(t, found, row.code)].Severity; got != row.want {
			t.Errorf("%s: got %s, want %s", row.name, got, row.want)
		}
	}
}

func TestAModuleWhoseBlockAsksForAnotherSourceIsNotPatched(t *testing.T) {
	t.Parallel()
	dir := install(t, acctest.Files{"main.tf": download("a") + protect("a"), installed + "a/main.tf": nodes})
	mustApply(t, dir)
	moved := call("a", "git::https://git.example.com/acme/a.git?ref=v2")
	acctest.Files{"main.tf": moved + protect("a")}.WriteTo(t, dir)
	_, found := Preview(t.Context(), Request{WorkDir: dir}, true)
	wantDiagnostic(t, found, module.CodeNotInstalled, "The source of module.a has changed")
	_, found = Apply(t.Context(), Request{WorkDir: dir})
	wantDiagnostic(t, found, module.CodeNotInstalled, "The source of module.a has changed")

	acctest.Files{"main.tf": moved}.WriteTo(t, dir)
	if result, _ := mustApply(t, dir); !result.Changed {
		t.Error("the deleted patch is still applied")
	}
}

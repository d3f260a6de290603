package format_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/sariftest"
)

func at(file string, line, column int) hcl.Range {
	return hcl.Range{Filename: file, Start: hcl.Pos{Line: line, Column: column}, End: hcl.Pos{Line: line, Column: column + 1}}
}

func write(t *testing.T, chosen format.Format, roots ...format.Root) string {
	t.Helper()
	var out strings.Builder
	acctest.Must(t, format.Write(&out, format.Options{Format: chosen, Version: "1.0.0"}, roots...))
	return out.String()
}

// twoRoots has each severity, each kind of place, and text that tries to escape its format.
func twoRoots(t *testing.T) []format.Root {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	acctest.Files{"prod/main.tf": "module \"eks\" {\n  size = 3\n}\n"}.WriteTo(t, dir)
	return []format.Root{
		{Dir: "prod", Diagnostics: diag.Diagnostics{
			diag.Fatalf("a", "Wrong size\nFix it.").At(at("main.tf", 2, 3)).About("module.eks"),
			diag.Warningf("b", "100%% \x1b[2J\u202e\u009b\n[a](b)\r::error::c").At(at(filepath.Join(dir, "a,b: #c.tf"), 1, 1)),
		}},
		{Dir: filepath.Join(dir, "test"), Diagnostics: diag.Diagnostics{
			diag.FromText("a", diag.Note, "No line").At(hcl.Range{Filename: "../lock.json"}),
			diag.Errorf("c", "No file").About("aws_subnet.a[0]"),
		}},
	}
}

func TestFormats(t *testing.T) {
	roots := twoRoots(t)
	for chosen, want := range map[format.Format]string{
		format.Text: `Error: Wrong size

  with module.eks,
  on prod/main.tf line 2, in module "eks":
   2:   size = ...

Fix it.

Warning: 100% \x1b[2J\u202e\u009b

  on a,b: #c.tf line 1

[a](b)\r::error::c

Note: No line

Error: No file

  with aws_subnet.a[0]

`,
		format.GitHub: `::error file=prod/main.tf,line=2,col=3,title=a::Wrong size%0AFix it.%0A%0Awith module.eks
::warning file=a%2Cb%3A #c.tf,line=1,col=1,title=b::100%25 \x1b[2J\u202e\u009b%0A[a](b)\r::error::c
::notice file=lock.json,title=a::No line
::error title=c::No file%0A%0Awith aws_subnet.a[0]
`,
	} {
		if diff := cmp.Diff(want, write(t, chosen, roots...)); diff != "" {
			t.Errorf("%s: %s", chosen, diff)
		}
	}
}

// Scripts read these fields, so this is the fixture of version 1.
func TestJSON(t *testing.T) {
	for want, roots := range map[string][]format.Root{
		`{"version": 1, "diagnostics": []}`: nil,
		`{"version": 1, "diagnostics": [
			{"code": "a", "severity": "error", "summary": "Wrong size", "detail": "Fix it.",
			 "file": "prod/main.tf", "line": 2, "column": 3, "address": "module.eks"},
			{"code": "b", "severity": "warning", "summary": "100% \\x1b[2J\\u202e\\u009b", "detail": "[a](b)\\r::error::c",
			 "file": "a,b: #c.tf", "line": 1, "column": 1},
			{"code": "a", "severity": "note", "summary": "No line", "file": "lock.json"},
			{"code": "c", "severity": "error", "summary": "No file", "address": "aws_subnet.a[0]"}]}`: twoRoots(t),
	} {
		if diff := cmp.Diff(acctest.Decode[any](t, want), acctest.Decode[any](t, write(t, format.JSON, roots...))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSARIF(t *testing.T) {
	source, err := filepath.Abs(".")
	acctest.Must(t, err)
	text := write(t, format.SARIF, twoRoots(t)...)
	t.Chdir(source) // The schema is found through go.mod.
	sariftest.Validate(t, write(t, format.SARIF))

	run := sariftest.Validate(t, text).Runs[0]
	var got []string
	for _, result := range run.Results {
		summary := *run.Tool.Driver.Rules[result.RuleIndex].ID + " " + result.Level
		if place := result.Locations[0].PhysicalLocation; place != nil {
			summary += " " + *place.ArtifactLocation.URI
		}
		got = append(got, summary)
	}
	want := []string{"a error prod/main.tf", "b warning ./a,b:%20%23c.tf", "a note lock.json", "c error test/main.tf"}
	if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(*run.Results[1].Message.Text, `[a\](b)`) {
		t.Errorf("%s\nin:\n%s", diff, text)
	}
}

func TestSourceLinesShowNoValues(t *testing.T) {
	const native = `# CANARY
module "eks" { // CANARY
  a = { "key" = "CANARY\n$${CANARY}", (var.k) = [-1.5e3, true, null] } # CANARY
  b = "CANARY${lower(var.x["CANARY"])}CANARY%{if var.y}CANARY%{endif}"
  c = <<-EOT
    CANARY = CANARY
    CANARY ${var.z} "CANARY" = CANARY
  EOT
  /* CANARY
  CANARY = CANARY
  */ d = /* CANARY */ var.y ? "CANARY" : "CANARY"
  e = "${
    "CANARY"}CANARY"
  f = { for k in var.l : "CANARY" => 31337 }
}
`
	const json = `{"module": {"first": {"source": "CANARY"},
  "eks": {
    "//": "CANARY", "a": ["CANARY\": \\", 31337, -1e+3, true], "b" : "${CANARY}"
}}}`
	files := acctest.Files{
		"main.tf":        native,
		"windows.tofu":   "\uFEFF" + strings.ReplaceAll(native, "\n", "\r\n"),
		"main.tf.json":   json,
		"a.tftest.hcl":   `run "a" { command = plan }`,
		"marked.tf":      "\uFEFFlocals { a\u00e9 = 1 }",
		"long.tf":        "locals { a = [" + strings.Repeat("b,", 500) + "] }",
		"broken.tf":      "locals {\n  a = \"x\nCANARY\"\n}\n",
		"broken.tf.json": `{"a": CANARY`,
		"a.tfvars":       "CANARY = 1",
		"a.tfvars.json":  `{"CANARY": 1}`,
		"a.yaml":         "CANARY: 1",
		"folder.tf/a":    "",
	}
	t.Chdir(t.TempDir())
	files.WriteTo(t, ".")
	check := func(found diag.Diagnostic, want string) {
		t.Helper()
		text := write(t, format.Text, format.Root{Dir: ".", Diagnostics: diag.Diagnostics{found}})
		if want = "Error: \n\n  on " + diag.Place(found.Range) + want + "\n\n"; text != want {
			t.Errorf("got  %q\nwant %q", text, want)
		}
	}
	place := func(file string, line int) diag.Diagnostic { return diag.Diagnostic{Range: at(file, line, 3)} }

	const in = `, in module "eks"`
	for line, want := range map[int]string{
		1:  "",
		2:  in + ":\n   2: module \"eks\" {",
		3:  in + ":\n   3:   a = { \"key\" = \"...\", (var.k) = [-..., ..., ...] }",
		4:  in + ":\n   4:   b = \"...${lower(var.x[\"...\"])}...%{if var.y}...%{endif}\"",
		5:  in + ":\n   5:   c = <<-EOT",
		6:  in + ":\n   6: ...",
		7:  in + ":\n   7: ...${var.z}...",
		10: in,
		11: in + ":\n  11:  d =  var.y ? \"...\" : \"...\"",
		13: in + ":\n  13:     \"...\"}...\"",
		14: in + ":\n  14:   f = { for k in var.l : \"...\" => ... }",
		99: "",
	} {
		check(place("main.tf", line), want)
		check(place("windows.tofu", line), want)
	}
	check(place("main.tf.json", 3), in+":\n   3:     "+`"//": "...", "a": ["...", ..., ..., ...], "b" : "..."`)
	check(place("a.tftest.hcl", 1), ", in run \"a\":\n   1: run \"a\" { command = plan }")
	check(place("marked.tf", 1), ", in locals:\n   1: locals { a\u00e9 = ... }")
	check(place("long.tf", 1), ", in locals:\n   1: "+files["long.tf"][:200]+" ...")
	check(place("broken.tf", 3), "")
	for _, name := range []string{"broken.tf.json", "a.tfvars", "a.tfvars.json", "a.yaml", "folder.tf", "missing.tf"} {
		check(place(name, 1), "")
	}
	check(diag.Diagnostic{Range: at("main.tf", 3, 3), HideSource: true}, "")
}

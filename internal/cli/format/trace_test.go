package format_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/sariftest"
)

func oneRoot(dir string, found ...diag.Diagnostic) format.Root {
	return format.Root{Dir: dir, Diagnostics: found}
}

func sarifRun(t *testing.T, roots ...format.Root) *sarif.Run {
	t.Helper()
	return sariftest.Validate(t, write(t, format.SARIF, roots...)).Runs[0]
}

func describeLocation(location *sarif.Location) string {
	place := location.PhysicalLocation
	return fmt.Sprintf("%s:%d", *place.ArtifactLocation.URI, *place.Region.StartLine)
}

func TestTraceAndFix(t *testing.T) {
	acctest.Root() // It is found from the current directory.
	dir := t.TempDir()
	t.Chdir(dir)
	found := diag.Warningf("a", "Too late\nIt waits:\n\nReplace the line with:").At(at("main.tf", 3, 1))
	found.Trace = []diag.Step{
		{Address: "-var size"},
		{Address: "local.a[\"\x1b\n\"]", Range: at("../m/a\n.tf", 1, 1)},
		{Address: "count of a.b", Range: at(filepath.Join(dir, "m", "b.tf"), 12, 3)},
	}
	found.Fix = "a {\n\n  b = 1 # \x1b\n}\n"
	root := oneRoot("prod", found)

	const body = `It waits:

  -var size
  local.a["\x1b\n"]   m/a\n.tf line 1
  count of a.b        m/b.tf line 12

Replace the line with:

  a {

    b = 1 # \x1b
  }`
	for chosen, want := range map[format.Format]string{
		format.Text: "Warning: Too late\n\n  on prod/main.tf line 3\n\n" + body + "\n\n",
		format.GitHub: "::warning file=prod/main.tf,line=3,col=1,title=a::Too late%0A" +
			strings.ReplaceAll(body, "\n", "%0A") + "\n",
	} {
		if diff := cmp.Diff(want, write(t, chosen, root)); diff != "" {
			t.Errorf("%s: %s", chosen, diff)
		}
	}

	want := acctest.Decode[any](t, `{"version": 1, "diagnostics": [{
		"code": "a", "severity": "warning", "summary": "Too late", "detail": "It waits:\n\nReplace the line with:",
		"file": "prod/main.tf", "line": 3, "column": 1, "fix": "a {\n\n  b = 1 # \\x1b\n}\n",
		"trace": [{"address": "-var size"}, {"address": "local.a[\"\\x1b\\n\"]", "file": "m/a\n.tf", "line": 1},
		          {"address": "count of a.b", "file": "m/b.tf", "line": 12}]}]}`)
	if diff := cmp.Diff(want, acctest.Decode[any](t, write(t, format.JSON, root))); diff != "" {
		t.Error(diff)
	}

	result := sarifRun(t, root).Results[0]
	got := []string{*result.Message.Text}
	for _, related := range result.RelatedLocations {
		got = append(got, *related.Message.Text+" "+describeLocation(related))
	}
	if diff := cmp.Diff([]string{
		"Too late\n" + strings.NewReplacer("{", "{{", "}", "}}").Replace(body),
		"-var size prod/main.tf:3", `local.a["\x1b\n"] m/a%0A.tf:1`, "count of a.b m/b.tf:12",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTextShortensALongTrace(t *testing.T) {
	found := diag.Errorf("a", "Long\nOne.\n\nTwo.")
	for i := range 30 {
		found.Trace = append(found.Trace, diag.Step{Address: fmt.Sprint("s", i)})
	}
	const want = "Error: Long\n\nOne.\n\nTwo.\n\n  s0\n  s1\n  s2\n  s3\n  s4\n  ... 20 more steps\n" +
		"  s25\n  s26\n  s27\n  s28\n  s29\n\n"
	if diff := cmp.Diff(want, write(t, format.Text, oneRoot(".", found))); diff != "" {
		t.Error(diff)
	}
	if steps := strings.Count(write(t, format.JSON, oneRoot(".", found)), `"address"`); steps != 30 {
		t.Errorf("JSON has %d steps", steps)
	}
}

func TestHostsGetPathsFromTheTopOfTheRepository(t *testing.T) {
	top := t.TempDir()
	acctest.Files{"repo/.git/HEAD": "", "repo/envs/prod/main.tf": "", "repo/sub/.git": "", "repo/sub/main.tf": ""}.WriteTo(t, top)
	found := diag.Errorf("a", "Wrong").At(at("main.tf", 1, 1))
	for _, row := range []struct{ current, dir, forPeople, forHosts string }{
		{"repo/envs/prod", ".", "main.tf", "envs/prod/main.tf"},
		{"repo/envs", filepath.Join(top, "repo/envs/prod"), "prod/main.tf", "envs/prod/main.tf"},
		{".", "repo/envs/prod", "repo/envs/prod/main.tf", "envs/prod/main.tf"},
		{"repo", "sub", "sub/main.tf", "sub/main.tf"},
	} {
		t.Chdir(filepath.Join(top, row.current))
		for chosen, want := range map[format.Format]string{
			format.Text:   "on " + row.forPeople,
			format.JSON:   `"file": "` + row.forPeople,
			format.GitHub: "file=" + row.forHosts,
			format.SARIF:  `"uri": "` + row.forHosts,
		} {
			if got := write(t, chosen, oneRoot(row.dir, found)); !strings.Contains(got, want) {
				t.Errorf("in %s, want %s in:\n%s", row.current, want, got)
			}
		}
	}
}

func TestSARIFHasAllThatCodeScanningNeeds(t *testing.T) {
	acctest.Root() // It is found from the current directory.
	t.Chdir(t.TempDir())
	acctest.Files{"network.tofu": "", "README.md": ""}.WriteTo(t, ".")
	report := func(line int) *sarif.Run {
		placed := diag.Errorf("not-installed", "See a.tf line %d", line).At(at("a.tf", line, 1))
		traced := diag.Errorf("invalid-value", "Traced")
		traced.Trace = []diag.Step{{Address: "-var a"}, {Address: "var.a", Range: at("b.tf", line, 1)}}
		return sarifRun(t, oneRoot(".", diag.Errorf("invalid-value", "On -var"), traced, placed, placed))
	}
	before, after := report(4), report(9)

	var places []string
	distinct := map[string]bool{}
	for i, result := range before.Results {
		places = append(places, describeLocation(result.Locations[0]))
		distinct[result.PartialFingerprints["guardFinding/v1"]] = true
		if diff := cmp.Diff(result.PartialFingerprints, after.Results[i].PartialFingerprints); diff != "" {
			t.Errorf("a moved line changes a fingerprint: %s", diff)
		}
	}
	if diff := cmp.Diff([]string{"network.tofu:1", "b.tf:4", "a.tf:4", "a.tf:4"}, places); diff != "" || len(distinct) != 4 {
		t.Errorf("%d distinct fingerprints, and places: %s", len(distinct), diff)
	}

	rule := before.Tool.Driver.Rules[1]
	short, full := *rule.ShortDescription.Text, *rule.FullDescription.Text
	if !strings.HasPrefix(short, "A module block has no installed module") || !strings.HasPrefix(full, short+" ") ||
		*rule.Help.Text != full || !strings.Contains(*rule.Help.Markdown, "`guard init`") {
		t.Errorf("got %q, %q and %q", short, full, *rule.Help.Markdown)
	}
}

func TestSARIFDoublesBraces(t *testing.T) {
	found := diag.Errorf("invalid-value", "Write { a = {0} }")
	found.Trace = []diag.Step{{Address: `a["{"]`, Range: at("a.tf", 1, 1)}}
	result := sarifRun(t, oneRoot(".", found)).Results[0]
	message, step := *result.Message.Text, *result.RelatedLocations[0].Message.Text
	if !strings.HasPrefix(message, "Write {{ a = {{0}} }}") || step != `a["{{"]` {
		t.Errorf("the message is %q, and its step %q", message, step)
	}
}

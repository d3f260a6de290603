package resources_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestReadNamesTheWrongFile(t *testing.T) {
	t.Parallel()
	text := planOf(t, create("aws_vpc.a", `"cidr_block": "10.0.0.0/16", "tags": {"key": "CANARY"}`))
	for content, want := range map[string]string{
		" \n":                 "is empty",
		"PK\x03\x04CANARY":    "binary form",
		text[:len(text)/2]:    "is cut off",
		text + "\nCANARY":     "not valid JSON after",
		"[command]CANARY\n{}": "wrapper's output",
		"\nTerraform will perform the following actions: CANARY": "plan as text",
		`{"@level":"info","@message":"CANARY"}` + "\n{}":         "log that plan -json prints",
		`{"version":4,"lineage":"CANARY","resources":[]}`:        "is a state file",
		`{"format_version":"1.0","values":{"root_module":{}}}`:   "given no saved plan",
		`{"format_version":"1.0"}`:                               "given no saved plan",
		`{"encryption_version":"v0","encrypted_data":"CANARY"}`:  "encrypted",
		`["CANARY"]`: "JSON, but not a plan",
		`{"format_version":"1.2","planned_values":{},"resource_changes":"CANARY"}`: "JSON, but not a plan",
		`{"format_version":"CANARY","planned_values":{}}`:                          "format version",
		`{"format_version":"2.0","planned_values":{}}`:                             "format version",
		strings.Repeat(`{"a":`, 100_000):                                           "The plan file is",
	} {
		_, err := snapshot.Read(strings.NewReader(content))
		if err == nil || diag.FromError(err).Code != snapshot.CodeInvalidPlan ||
			!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("%.80q: got %v, want %q", content, err, want)
		}
	}
}

func TestAFailedPlanIsReadAndRefused(t *testing.T) {
	t.Parallel()
	text := planOf(t, create("aws_vpc.a", `"cidr_block": "10.0.0.0/8"`))
	found := audit.Plan(read(t, `{"errored": true, `+text[1:]), t.TempDir(), audit.Request{}).Findings
	if len(found) != 1 || found[0].Code != snapshot.CodeInvalidPlan || !strings.Contains(found[0].Summary, "planning failed") {
		t.Errorf("got %q", found.Messages())
	}
}

func TestReadTakesWhatWindowsSaves(t *testing.T) {
	t.Parallel()
	text := planOf(t, create("aws_vpc.é", `"cidr_block": "10.0.0.0/8"`)) + "\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	acctest.Must(t, err)
	for _, content := range []string{"\uFEFF" + text, utf16} {
		wantListed(t, audit.Plan(read(t, content), t.TempDir(), audit.Request{}).Findings, true, "cidr-size aws_vpc.é")
	}
}

func TestReadFileRefusesALargeFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "plan.json")
	acctest.Must(t, os.WriteFile(path, nil, 0o600))
	acctest.Must(t, os.Truncate(path, snapshot.MaxPlanBytes+1))
	if _, err := snapshot.ReadFile(path); err == nil || !strings.Contains(err.Error(), "larger than 512 MiB") {
		t.Errorf("got %v", err)
	}
}

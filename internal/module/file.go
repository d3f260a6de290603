package module

import (
	"bytes"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A file is one parsed configuration file.
type file struct {
	source   []byte
	body     hcl.Body
	json     bool
	override bool
}

// parseFile reads the file at path, which messages call name.
func parseFile(path, name string) (*file, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, diag.Errorf(CodeUnreadable, "%s cannot be read\n%v", name, err)
	}
	f := &file{source: bytes.TrimPrefix(source, []byte("\uFEFF")), json: IsJSON(name)}
	if err := safehcl.CheckConfig(f.source, f.json); err != nil {
		return nil, diag.Errorf(CodeUnreadable, "Guard cannot read %s\nThe file is %v.", name, err)
	}

	var parsed *hcl.File
	var diags hcl.Diagnostics
	if f.json {
		parsed, diags = hcljson.Parse(f.source, name)
	} else {
		parsed, diags = hclsyntax.ParseConfig(f.source, name, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, invalidFile(name, diags)
	}
	f.body = parsed.Body
	return f, nil
}

func (f *file) text(expr hcl.Expression) string { return string(expr.Range().SliceBytes(f.source)) }

// IsJSON reports whether a configuration file is in JSON syntax.
func IsJSON(filename string) bool { return strings.HasSuffix(filename, ".json") }

// invalidFile leaves out the diagnostic's detail, which can quote the file.
func invalidFile(name string, diags hcl.Diagnostics) error {
	place, at := name, hcl.Range{}
	if subject := diags[0].Subject; subject != nil {
		place, at = diag.Place(*subject), *subject
	}
	return diag.Errorf(CodeUnreadable, "Guard cannot read %s\n%s. Run validate for the details. If that passes, this engine needs a newer guard.", place, diags[0].Summary).At(at)
}

func problem(at hcl.Range, summary string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Subject: &at}}
}

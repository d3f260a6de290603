package module

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A File is one parsed configuration file.
type File struct {
	// Name is the file name in its ranges. It is relative to the working directory, as path.module is.
	Name string
	// Path is absolute. It is set for the files of a Config.
	Path string
	// Content is all the file's bytes. Source lacks the byte order mark, if there is one, and is what ranges count in.
	Content, Source []byte
	Body            hcl.Body
	JSON, Override  bool
}

// ParseFile parses content, in JSON syntax if the name ends in .json. It serves for test files too.
func ParseFile(name string, content []byte) (*File, error) {
	return parseAs(name, content, IsJSON(name))
}

// ParseVariables is ParseFile for a variables file. Where its name tells neither syntax, as with -var-file=<(script),
// OpenTofu takes one that begins with a brace for JSON.
func (t *Tree) ParseVariables(name string, content []byte) (*File, error) {
	looksLikeJSON := KindOf(name) != VariablesKind && bytes.HasPrefix(bytes.TrimSpace(content), []byte("{"))
	if looksLikeJSON && !IsJSON(name) && t.Engine() == Terraform {
		return nil, diag.Errorf(CodeUnreadable, "Terraform cannot read %s\n"+
			"It is JSON, and Terraform takes a file for JSON only if its name ends in .json.", name)
	}
	return parseAs(name, content, looksLikeJSON || IsJSON(name))
}

// CheckEncoding refuses JSON that begins with a byte order mark, as the engines do. Guard itself reads such a file.
func (f *File) CheckEncoding() error {
	if !f.JSON || len(f.Source) == len(f.Content) {
		return nil
	}
	return diag.Errorf(CodeUnreadable, "%s begins with a byte order mark\n"+
		"The engines refuse that in JSON. Save the file as UTF-8 without a BOM.", f.Name).
		At(hcl.Range{Filename: f.Name, Start: hcl.InitialPos, End: hcl.InitialPos})
}

func unparsedFile(name string, content []byte, isJSON bool) *File {
	return &File{Name: name, Content: content, Source: bytes.TrimPrefix(content, []byte("\uFEFF")), JSON: isJSON}
}

func parseAs(name string, content []byte, isJSON bool) (*File, error) {
	f := unparsedFile(name, content, isJSON)
	if err := safehcl.CheckConfig(f.Source, f.JSON); err != nil {
		return nil, diag.Errorf(CodeUnreadable, "Guard cannot read %s\nThe file is %v.", name, err)
	}

	var parsed *hcl.File
	var diags hcl.Diagnostics
	if f.JSON {
		parsed, diags = hcljson.Parse(f.Source, name)
	} else {
		parsed, diags = hclsyntax.ParseConfig(f.Source, name, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, InvalidFile(name, diags)
	}
	f.Body = parsed.Body
	return f, nil
}

func (f *File) text(expr hcl.Expression) string { return string(expr.Range().SliceBytes(f.Source)) }

// IsJSON reports whether a configuration file is in JSON syntax.
func IsJSON(filename string) bool { return strings.HasSuffix(filename, ".json") }

// InvalidFile returns the parser's first error without its detail, which can quote the file.
func InvalidFile(name string, diags hcl.Diagnostics) error {
	place, at := name, hcl.Range{}
	if subject := diags[0].Subject; subject != nil {
		place, at = diag.Place(*subject), *subject
	}
	cause := diags[0].Summary + "."
	return diag.Diagnostic{
		Code: CodeUnreadable, Summary: "Guard cannot read " + place, Cause: cause, Range: at,
		Detail: cause + " Run validate for the details. If that passes, this engine needs a newer guard.",
	}
}

func problem(at hcl.Range, summary string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Subject: &at}}
}

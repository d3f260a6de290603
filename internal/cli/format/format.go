// Package format prints diagnostics as text, JSON, SARIF or GitHub annotations.
package format

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// A Format is a value of the flag -format.
type Format string

const (
	// Text looks like the engines' diagnostics.
	Text Format = "text"
	// JSON is one object, with a version and a list of diagnostics.
	JSON Format = "json"
	// SARIF is version 2.1.0 of the format that code scanning services read.
	SARIF Format = "sarif"
	// GitHub is the workflow commands that annotate a pull request.
	GitHub Format = "github"
)

// Names returns the name of each format.
func Names() []string { return []string{string(Text), string(JSON), string(SARIF), string(GitHub)} }

// A Root is the diagnostics of one root module.
type Root struct {
	// Dir is the root module's directory: absolute, or relative to the current one.
	Dir         string
	Diagnostics diag.Diagnostics
}

// Options say how to print a report.
type Options struct {
	Format Format
	// Color applies to Text.
	Color bool
	// Version is guard's own, which SARIF records.
	Version string
}

// Write prints one report with the diagnostics of all the roots, in order. Paths are relative to the current directory.
func Write(w io.Writer, options Options, roots ...Root) error {
	var entries []entry
	for _, root := range roots {
		for _, diagnostic := range root.Diagnostics {
			entries = append(entries, newEntry(root.Dir, diagnostic))
		}
	}
	switch options.Format {
	case JSON:
		return writeJSON(w, entries)
	case SARIF:
		return writeSARIF(w, entries, options.Version)
	case GitHub:
		return writeGitHub(w, entries)
	default:
		return writeText(w, entries, options.Color)
	}
}

// An entry is a diagnostic whose text is safe to print.
type entry struct {
	diag.Diagnostic

	// file is relative to the current directory, with forward slashes. It is empty for a diagnostic with no place.
	file string
}

func newEntry(dir string, diagnostic diag.Diagnostic) entry {
	diagnostic.Summary = printableLine(diagnostic.Summary)
	diagnostic.Detail = Printable(diagnostic.Detail)
	diagnostic.Address = printableLine(diagnostic.Address)
	if diagnostic.Range.Filename == "" {
		return entry{Diagnostic: diagnostic}
	}
	return entry{Diagnostic: diagnostic, file: relativePath(dir, diagnostic.Range.Filename)}
}

func relativePath(dir, name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	// Rel fails for a name that is relative already, and for one on another drive. Either is kept.
	if current, err := filepath.Abs("."); err == nil {
		if relative, err := filepath.Rel(current, name); err == nil {
			name = relative
		}
	}
	return filepath.ToSlash(name)
}

// Printable escapes the characters with which text could control a terminal or disguise itself. It keeps tabs and
// line ends, and replaces invalid UTF-8.
func Printable(text string) string {
	var printable strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			printable.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			printable.WriteRune(r)
		}
	}
	return printable.String()
}

func printableLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder
}

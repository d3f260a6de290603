// Package format prints diagnostics as text, JSON, SARIF, GitHub annotations or Markdown.
package format

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/review"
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
	// Markdown is one comment for a pull request. Only audit and review have it.
	Markdown Format = "markdown"
)

// Names returns the name of each format that a command has.
func Names(command string) []string {
	names := []string{string(Text), string(JSON), string(SARIF), string(GitHub)}
	if command == "audit" || command == "review" {
		return append(names, string(Markdown))
	}
	return names
}

// A Root is the diagnostics of one root module, whose folder is absolute or relative to the current one.
type Root = roots.Report

// Options say how to print a report.
type Options struct {
	Format Format
	// Color applies to Text.
	Color bool
	// Version is guard's own, which SARIF records.
	Version string
	// Coverage is set for an audit. Only JSON has it as data.
	Coverage *audit.Coverage
	// NamesDeployments is set where there are several, so that even one which is only a root module is worth naming.
	NamesDeployments bool
	// Review is set for a review. JSON and Markdown have its deployments, and WriteOverview prints them as text.
	Review *review.Result
	// Closing is the last lines, which Markdown includes.
	Closing string
	// HiddenKeys has the instance keys that must not be shown, with their brackets.
	HiddenKeys map[string]bool
}

// Write prints one report with the diagnostics of all the roots, in order. Paths are relative to the current directory.
// In SARIF, GitHub annotations and Markdown they are relative to the top of the git repository, if there is one.
func Write(w io.Writer, options Options, roots ...Root) error {
	var entries []entry
	for _, root := range roots {
		name := namerFor(options.Format, root.Dir)
		main := name(mainFile(root.Dir))
		for _, diagnostic := range root.Diagnostics {
			e := newEntry(options.withoutHiddenKeys(diagnostic), name, main)
			hasLabel := func(name string) bool { return strings.Contains(name, ":") }
			if options.NamesDeployments || slices.ContainsFunc(e.Deployments, hasLabel) {
				const mostNamed = 3
				e.deployments = printableLine(diag.Join(diag.Abridged(e.Deployments, mostNamed, "other"), "and"))
			}
			entries = append(entries, e)
		}
	}
	switch options.Format {
	case JSON:
		return writeJSON(w, entries, options)
	case Markdown:
		return writeMarkdown(w, entries, options)
	case SARIF:
		return writeSARIF(w, entries, options.Version)
	case GitHub:
		return writeGitHub(w, entries)
	default:
		return writeText(w, entries, options.Color)
	}
}

// An entry is a diagnostic whose text is safe to print, and whose files have the names that the report uses.
type entry struct {
	diag.Diagnostic

	// steps is the trace for programs to read. Its file names are exact, while those of Trace are escaped for display.
	steps []diag.Step
	// sourcePath is where the file of Range can be read.
	sourcePath string
	// mainFile stands for the root module.
	mainFile string
	// deployments names those that have the diagnostic, for a person. It is empty where that goes without saying.
	deployments string
}

// annotation is the Message with the deployments, for a service that shows it beside the line.
func (e entry) annotation() string {
	if e.deployments == "" {
		return e.Message()
	}
	return e.Message() + "\n\nIn " + e.deployments + "."
}

func newEntry(diagnostic diag.Diagnostic, name namer, mainFile string) entry {
	rename := func(at hcl.Range) hcl.Range {
		if at.Filename != "" {
			at.Filename = name(at.Filename)
		}
		return at
	}
	e := entry{Diagnostic: diagnostic, mainFile: mainFile}
	e.Summary, e.Address = printableLine(e.Summary), printableLine(e.Address)
	e.Detail, e.Fix = Printable(e.Detail), Printable(e.Fix)
	e.Range, e.Trace = rename(e.Range), nil
	e.sourcePath = cmp.Or(e.StoredAt[diagnostic.Range.Filename], e.Range.Filename)
	for _, step := range diagnostic.Trace {
		step = diag.Step{Address: printableLine(step.Address), Range: rename(step.Range)}
		e.steps = append(e.steps, step)
		step.Range.Filename = printableLine(step.Range.Filename)
		e.Trace = append(e.Trace, step)
	}
	return e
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

package format

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

const homePage = "https://github.com/terraformproviderguard/terraform-provider-guard"

func writeSARIF(w io.Writer, entries []entry, version string) error {
	driver := sarifDriver{Name: "guard", Version: version, InformationURI: homePage, Rules: []sarifRule{}}
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	for i, fingerprint := range fingerprints(entries) {
		e := entries[i]
		index := slices.IndexFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == string(e.Code) })
		if index < 0 {
			index, driver.Rules = len(driver.Rules), append(driver.Rules, newSARIFRule(e.Code))
		}
		run.Results = append(run.Results, sarifResult{
			RuleID:       string(e.Code),
			RuleIndex:    index,
			Level:        e.Severity.String(),
			Message:      plainMessage(e.annotation()),
			Locations:    []sarifLocation{primaryLocation(e)},
			Related:      relatedLocations(e),
			Fingerprints: map[string]string{"guardFinding/v1": fingerprint},
		})
	}
	run.Tool.Driver = driver
	return newEncoder(w).Encode(sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

// newSARIFRule describes a code in the words of the manual. Code scanning shows the short description as a title.
func newSARIFRule(code diag.Code) sarifRule {
	meaning := doubledBraces.Replace(code.Definition().Meaning)
	plain := strings.ReplaceAll(meaning, "`", "")
	firstSentence, _, _ := strings.Cut(plain, ". ")
	return sarifRule{
		ID:      string(code),
		Short:   sarifMessage{Text: strings.TrimSuffix(firstSentence, ".") + "."},
		Full:    sarifMessage{Text: plain},
		Help:    sarifMessage{Text: plain, Markdown: meaning},
		HelpURI: homePage + "/blob/main/docs/guides/codes.md",
	}
}

// doubledBraces keeps SARIF from reading {0} as a placeholder. Section 3.11.5 of its specification asks that of every brace.
var doubledBraces = strings.NewReplacer("{", "{{", "}", "}}")

// plainMessage keeps SARIF from reading [text](target) as a link.
func plainMessage(text string) sarifMessage {
	return sarifMessage{Text: strings.ReplaceAll(doubledBraces.Replace(text), "](", `\](`)}
}

// fingerprints identifies each finding from one run to the next, however its lines move. Equal ones are numbered.
func fingerprints(entries []entry) []string {
	lineNumber := regexp.MustCompile(`\bline \d+`)
	seen := map[string]int{}
	all := make([]string, len(entries))
	for i, e := range entries {
		summary := lineNumber.ReplaceAllString(e.Summary, "")
		identity := []string{string(e.Code), e.placeInFile().Filename, e.Address, summary}
		hash := fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(identity, "\x00"))))
		seen[hash]++
		all[i] = fmt.Sprintf("%s:%d", hash, seen[hash])
	}
	return all
}

// placeInFile always has a file, because GitHub refuses a whole report for one result without one.
func (e entry) placeInFile() hcl.Range {
	if e.Range.Filename != "" {
		return e.Range
	}
	for _, step := range e.steps {
		if step.Range.Filename != "" {
			return step.Range
		}
	}
	return hcl.Range{Filename: e.mainFile}
}

func primaryLocation(e entry) sarifLocation {
	location := sarifLocation{Physical: physicalLocation(e.placeInFile())}
	if e.Address != "" {
		location.Logical = []sarifLogicalLocation{{Name: e.Address}}
	}
	return location
}

// relatedLocations has every step of the trace. One that is in no file is shown at the finding's own place.
func relatedLocations(e entry) []sarifLocation {
	var related []sarifLocation
	for i, step := range e.steps {
		if step.Range.Filename == "" {
			step.Range = e.placeInFile()
		}
		related = append(related,
			sarifLocation{ID: i + 1, Physical: physicalLocation(step.Range), Message: plainMessage(step.Address)})
	}
	return related
}

func physicalLocation(at hcl.Range) sarifPhysicalLocation {
	var location sarifPhysicalLocation
	location.Artifact.URI = (&url.URL{Path: at.Filename}).String()
	location.Region = sarifRegion{max(at.Start.Line, 1), at.Start.Column, at.End.Line, at.End.Column}
	return location
}

package format

import (
	"io"
	"net/url"
	"slices"
	"strings"
)

// These types are the part of SARIF that guard writes. The SARIF library links a schema validator, whose start-up
// every plan would pay for, so only the tests use it.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID    string `json:"ruleId"`
		RuleIndex int    `json:"ruleIndex"`
		Level     string `json:"level"`
		Message   struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical sarifPhysicalLocation  `json:"physicalLocation,omitzero"`
		Logical  []sarifLogicalLocation `json:"logicalLocations,omitempty"`
	}
	sarifPhysicalLocation struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region,omitzero"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
	sarifLogicalLocation struct {
		Name string `json:"fullyQualifiedName"`
	}
)

func writeSARIF(w io.Writer, entries []entry, version string) error {
	driver := sarifDriver{
		Name:           "guard",
		Version:        version,
		InformationURI: "https://github.com/terraformproviderguard/terraform-provider-guard",
		Rules:          []sarifRule{},
	}
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	for _, e := range entries {
		rule := sarifRule{ID: string(e.Code)}
		if !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		result := sarifResult{
			RuleID:    rule.ID,
			RuleIndex: slices.Index(driver.Rules, rule),
			Level:     e.Severity.String(),
			Locations: sarifLocations(e),
		}
		// SARIF reads [text](target) in a message as a link.
		result.Message.Text = strings.ReplaceAll(e.Message(), "](", `\](`)
		run.Results = append(run.Results, result)
	}
	run.Tool.Driver = driver
	return newEncoder(w).Encode(sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0",
		Runs:    []sarifRun{run},
	})
}

func sarifLocations(e entry) []sarifLocation {
	if e.file == "" && e.Address == "" {
		return nil
	}
	var location sarifLocation
	if e.file != "" {
		start, end := e.Range.Start, e.Range.End
		location.Physical.Artifact.URI = (&url.URL{Path: e.file}).String()
		location.Physical.Region = sarifRegion{start.Line, start.Column, end.Line, end.Column}
	}
	if e.Address != "" {
		location.Logical = []sarifLogicalLocation{{Name: e.Address}}
	}
	return []sarifLocation{location}
}

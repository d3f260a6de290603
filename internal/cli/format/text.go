package format

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

func writeText(w io.Writer, entries []entry, colored bool) error {
	paint := func(text string, attributes ...color.Attribute) string {
		if !colored {
			return text
		}
		style := color.New(attributes...)
		style.EnableColor() // The library goes by standard output, and diagnostics go to standard error.
		return style.Sprint(text)
	}

	var sources cache.Cache[string, source]
	var text strings.Builder
	for _, e := range entries {
		label, hue := "Error:", color.FgRed
		switch e.Severity {
		case diag.Warning:
			label, hue = "Warning:", color.FgYellow
		case diag.Note:
			label, hue = "Note:", color.FgCyan
		}
		fmt.Fprintf(&text, "%s %s", paint(label, color.Bold, hue), paint(e.Summary, color.Bold))
		// The code is what a user needs to silence a finding, or to raise it.
		if e.Code.Definition().IsFinding {
			text.WriteString(" (" + string(e.Code) + ")")
		}
		text.WriteString("\n\n" + belowSummary(e, &sources))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// belowSummary returns the place and the body of a diagnostic, each followed by an empty line.
func belowSummary(e entry, sources *cache.Cache[string, source]) (text string) {
	place := describePlace(e, sources)
	if e.deployments != "" {
		place = strings.TrimSuffix("  in "+e.deployments+",\n"+place, ",\n")
	}
	for _, part := range []string{place, e.Body()} {
		if part != "" {
			text += part + "\n\n"
		}
	}
	return text
}

// describePlace returns the lines between a summary and its detail.
func describePlace(e entry, sources *cache.Cache[string, source]) string {
	start := e.Range.Start
	if e.Range.Filename == "" || start.Line < 1 {
		if e.Address == "" || strings.Contains(e.Summary, e.Address) {
			return ""
		}
		return "  with " + e.Address
	}

	place := fmt.Sprintf("  on %s line %d", printableLine(e.Range.Filename), start.Line)
	// A resource's block does not say which instance, or which call of its module, is meant.
	if e.Address != "" && !strings.Contains(e.Summary, e.Address) {
		place = "  with " + e.Address + ",\n" + place
	}
	if e.HideSource {
		return place
	}
	file, err := sources.Get(e.sourcePath, func() (source, error) { return readSource(e.sourcePath) })
	if err != nil {
		return place
	}
	if block := file.blockAt(start); block != "" {
		place += ", in " + printableLine(block)
	}
	if line := file.line(start.Line); line != "" {
		place += fmt.Sprintf(":\n%4d: %s", start.Line, printableLine(line))
	}
	return place
}

package diag

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// stepsAtEachEnd is how much of a long trace a message shows. Its ends matter most: the cause, and the effect.
	stepsAtEachEnd = 5
	// widestAligned keeps one long address from pushing the place of every step off the screen.
	widestAligned = 60
)

// Body returns all that follows the summary in a message: the detail, the trace and the fix, as paragraphs.
// The detail's last paragraph introduces the fix, if there is one, so the trace comes before that paragraph.
func (d Diagnostic) Body() string {
	cause, remedy := d.Detail, ""
	if d.Fix != "" && len(d.Trace) > 0 {
		cause, remedy = cutLastParagraph(d.Detail)
	}
	return Paragraphs(cause, indent(traceLines(d.Trace)), remedy, indent(d.Fix))
}

func cutLastParagraph(text string) (before, last string) {
	text = strings.TrimRight(text, "\n")
	at := strings.LastIndex(text, "\n\n")
	if at < 0 {
		return "", text
	}
	return text[:at], text[at+len("\n\n"):]
}

// traceLines writes one step on each line, with the places in a column.
func traceLines(trace []Step) string {
	if hidden := len(trace) - 2*stepsAtEachEnd; hidden > 1 {
		gap := Step{Address: "... " + Count(hidden, "more step")}
		trace = slices.Concat(trace[:stepsAtEachEnd], []Step{gap}, trace[len(trace)-stepsAtEachEnd:])
	}
	width := 0
	for _, step := range trace {
		if length := utf8.RuneCountInString(step.Address); step.Range.Filename != "" && length <= widestAligned {
			width = max(width, length)
		}
	}
	lines := make([]string, len(trace))
	for i, step := range trace {
		switch {
		case step.Range.Filename == "":
			lines[i] = step.Address
		case step.Range.Start.Line < 1:
			lines[i] = fmt.Sprintf("%-*s   %s", width, step.Address, step.Range.Filename)
		default:
			lines[i] = fmt.Sprintf("%-*s   %s", width, step.Address, Place(step.Range))
		}
	}
	return strings.Join(lines, "\n")
}

// indent sets text apart from the prose. The engines do not wrap an indented line, so code can still be pasted.
func indent(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = "  " + line
		}
	}
	return strings.Join(lines, "\n")
}

package format

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/review"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

const (
	// maxComment is the most characters that GitHub takes in a comment. Counting bytes is on the safe side.
	maxComment = 65_536
	// A finding or a list that is longer than this is cut, so that one cannot take the room of all the others.
	maxDetails = 8_000
	// The table takes at most a part of the comment.
	maxTable = maxComment / 4
)

// writeMarkdown writes one comment for a pull request: the table, the findings, and each deployment's changes.
// Whatever comes from the configuration is inside code, where it can be neither a link, a mention nor markup.
func writeMarkdown(w io.Writer, entries []entry, options Options) error {
	var parts, details []string
	affected, others := affectedOf(reviewedIn(options))
	if options.Review == nil {
		parts = []string{"### guard audit", tableOfFindings(entries)}
	} else {
		parts = []string{"### guard review", tableOfChanges(affected), others}
	}
	closing := ""
	for line := range strings.Lines(options.Closing) {
		closing += escaped(strings.TrimSpace(line)) + "\n\n"
	}

	// A reader sees the first few, so those are the gravest.
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	var sources cache.Cache[string, source]
	for _, e := range entries {
		label := strings.ToUpper(e.Severity.String()[:1]) + e.Severity.String()[1:]
		details = append(details, folded("<b>"+label+"</b> ("+string(e.Code)+"): "+code(e.Summary), wrapped(belowSummary(e, &sources))))
	}
	for _, one := range affected {
		var lines strings.Builder
		for _, action := range []review.Action{review.Destroy, review.Replace, review.Undecided, review.Forget, review.Move, review.Update, review.Add} {
			for _, change := range one.Changes {
				if change.Action == action {
					fmt.Fprintf(&lines, "%-9s  %s\n", action, printableLine(describeChange(change)))
				}
			}
		}
		if lines.Len() > 0 {
			details = append(details, folded(code(one.Name)+": "+countChanges(one), lines.String()))
		}
	}

	const roomForCut = 200
	text := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n") + "\n\n"
	for i, part := range details {
		if len(text)+len(part)+len(closing)+roomForCut > maxComment {
			text += fmt.Sprintf("%s left out, as a comment has no room for more. Run guard to see all.\n\n", diag.Count(len(details)-i, "section"))
			break
		}
		text += part
	}
	_, err := io.WriteString(w, strings.TrimSpace(text+closing)+"\n")
	return err
}

// wrapped breaks long sentences, which a block of code would not. Indented lines are places, traces and code, and stay.
func wrapped(text string) string {
	const width = 100
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, " ") {
			lines[i] = wordwrap.WrapString(line, width)
		}
	}
	return strings.Join(lines, "\n")
}

// rankOf puts the errors first, and then what is about lost data.
func rankOf(e entry) int {
	isAboutData := slices.Contains([]diag.Code{e.Code, e.Replaces, e.Undecides}, resources.CodeDataLoss)
	return slices.Index([]bool{e.Severity.IsError(), e.Severity == diag.Warning && isAboutData, isAboutData, e.Severity == diag.Warning, true}, true)
}

func describeChange(change review.Change) string {
	text := change.Address
	if change.PreviousAddress != "" {
		text += ", from " + change.PreviousAddress
	}
	if change.At.Filename != "" {
		text += "  (" + diag.Place(change.At) + ")"
	}
	return text
}

func tableOfChanges(affected []review.Deployment) string {
	// The rarer actions get a column only where they occur.
	actions := slices.DeleteFunc(slices.Clone(review.Actions), func(action review.Action) bool {
		return slices.Index(review.Actions, action) > slices.Index(review.Actions, review.Destroy) &&
			!slices.ContainsFunc(affected, func(one review.Deployment) bool { return one.Count(action) > 0 })
	})
	header := []string{"Deployment"}
	for _, action := range actions {
		header = append(header, strings.ToUpper(string(action[:1]))+string(action[1:]))
	}
	var rows [][]string
	for _, one := range affected {
		row := []string{code(one.Name)}
		if one.IsNew {
			row[0] += " (new)"
		}
		for _, action := range actions {
			cell := strconv.Itoa(one.Count(action))
			if cell != "0" && (action == review.Replace || action == review.Destroy) {
				cell = "**" + cell + "**"
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return table(header, rows)
}

func tableOfFindings(entries []entry) string {
	counts := map[diag.Code]map[string]int{}
	for _, e := range entries {
		if counts[e.Code] == nil {
			counts[e.Code] = map[string]int{}
		}
		counts[e.Code][e.Severity.String()]++
	}
	var rows [][]string
	for _, found := range slices.Sorted(maps.Keys(counts)) {
		count := counts[found]
		rows = append(rows, []string{code(string(found)), strconv.Itoa(count["error"]), strconv.Itoa(count["warning"]), strconv.Itoa(count["note"])})
	}
	return table([]string{"Code", "Errors", "Warnings", "Notes"}, rows)
}

// table aligns all columns but the first to the right. It is empty if there are no rows.
func table(header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	text := "| " + strings.Join(header, " | ") + " |\n| --- |" + strings.Repeat(" ---: |", len(header)-1)
	for i, row := range rows {
		if len(text) > maxTable {
			return text + fmt.Sprintf("\n| and %d more |", len(rows)-i)
		}
		text += "\n| " + strings.Join(row, " | ") + " |"
	}
	return text
}

// folded returns a section that opens on a click. The summary is HTML, and the body is any text.
func folded(summary, body string) string {
	body = strings.TrimRight(cutTo(body, maxDetails), "\n")
	fence := "```"
	for strings.Contains(body, fence) {
		fence += fence
	}
	return fmt.Sprintf("<details><summary>%s</summary>\n\n%stext\n%s\n%[2]s\n\n</details>\n\n", summary, fence, body)
}

func cutTo(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + " ..."
}

// code returns one line of text as HTML. That works in a table and in a summary, where Markdown's own form does not.
func code(text string) string {
	const longest = 300
	return "<code>" + escaped(cutTo(printableLine(text), longest)) + "</code>"
}

// escaped writes each character that can mean something in Markdown or HTML as a reference to it.
func escaped(text string) string {
	var result strings.Builder
	for _, r := range Printable(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$#!@\"'", r) {
			fmt.Fprintf(&result, "&#%d;", r)
		} else {
			result.WriteRune(r)
		}
	}
	return result.String()
}

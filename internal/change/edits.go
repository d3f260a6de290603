package change

import (
	"math"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An editedFile is one file as both sides have it. Its lines are compared without their spaces, so that a formatter or
// another line end edits none.
type editedFile struct {
	before, after []string
	edits         []lcs.Diff
	// isGone is set if the new side lacks the file.
	isGone bool
}

// fileNamed takes the name as a range has it. A file that one side lacks has no lines there.
func (c *comparison) fileNamed(name string) *editedFile {
	if c.edits[name] == nil {
		linesIn := func(tree *module.Tree) ([]string, error) {
			content, err := tree.ReadFile(name)
			var lines []string
			for line := range strings.Lines(string(content)) {
				lines = append(lines, strings.Join(strings.Fields(line), ""))
			}
			return lines, err
		}
		before, _ := linesIn(c.before.Deployment.Tree)
		after, unreadable := linesIn(c.After.Deployment.Tree)
		c.edits[name] = &editedFile{before, after, lcs.DiffLines(before, after), unreadable != nil}
	}
	return c.edits[name]
}

// added returns the first line of a range of the new side that the old one lacks.
func (c *comparison) added(at hcl.Range) (line hcl.Range, isEdited bool) {
	if at.Filename == "" {
		return at, false
	}
	for _, edit := range c.fileNamed(at.Filename).edits {
		if first := max(edit.ReplStart+1, at.Start.Line); first <= edit.ReplEnd && first <= lastLineOf(at) {
			if first == at.Start.Line {
				return at, true
			}
			return lineOf(at.Filename, first), true
		}
	}
	return at, false
}

// removed returns, for a range of the old side that has lost a line, where that line would be in the new file. It keeps
// the range if the whole file is gone. isRewritten says that another line has taken its place.
func (c *comparison) removed(at hcl.Range) (line hcl.Range, isEdited, isRewritten bool) {
	if at.Filename == "" {
		return at, false, false
	}
	file := c.fileNamed(at.Filename)
	for _, edit := range file.edits {
		if first := max(edit.Start+1, at.Start.Line); first <= edit.End && first <= lastLineOf(at) {
			if old := c.before.Deployment; file.isGone {
				// Only the old side knows whether Terragrunt has copied the file from the unit's folder.
				if old.Definition.Unit != nil {
					at.Filename = old.Original(at.Filename)
				}
				return at, true, false
			}
			landing := edit.ReplStart + min(first-edit.Start, max(1, edit.ReplEnd-edit.ReplStart))
			return lineOf(at.Filename, max(1, min(landing, len(file.after)))), true, edit.End-edit.Start == edit.ReplEnd-edit.ReplStart
		}
	}
	return at, false, false
}

// lastLineOf takes the empty range at the start of a file of data for all of that file.
func lastLineOf(at hcl.Range) int {
	if at.End == hcl.InitialPos {
		return math.MaxInt
	}
	return at.End.Line
}

func lineOf(name string, line int) hcl.Range {
	start := hcl.Pos{Line: line, Column: 1}
	return hcl.Range{Filename: name, Start: start, End: start}
}

// textAt returns the first line of a range. It serves to tell whether both sides have a literal.
func textAt(lines []string, at hcl.Range) string {
	if at.Start.Line < 1 || at.Start.Line > len(lines) {
		return ""
	}
	return lines[at.Start.Line-1]
}

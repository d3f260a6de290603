package patch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"golang.org/x/text/unicode/norm"
)

const (
	maxDiffBytes  = 1 << 20
	byteOrderMark = "\uFEFF"
	// gitFileMode is how git writes the mode of a regular file that is not executable.
	gitFileMode = 0o100644
)

// ValidateDiff returns an error that completes a sentence about the argument diff.
func ValidateDiff(diff string) error {
	_, err := parseDiff(diff)
	return err
}

// parseDiff returns the changes of a unified diff, with LF as their line ending, if all are to text files in a package.
func parseDiff(diff string) ([]*gitdiff.File, error) {
	if len(diff) > maxDiffBytes {
		return nil, errors.New("is larger than 1 MiB")
	}
	if strings.HasPrefix(diff, "\x1b[") || strings.Contains(diff, "\n\x1b[") {
		return nil, errors.New("has a terminal's color codes. Make it again with git diff --no-color")
	}
	// Editors and checkouts change line endings, and drop the last one. A diff has its own way to say that a file lacks
	// it.
	diff = strings.ReplaceAll(strings.TrimPrefix(diff, byteOrderMark), "\r\n", "\n")
	diff = strings.TrimSuffix(diff, "\n") + "\n"
	files, _, err := gitdiff.Parse(strings.NewReader(diff))
	if err != nil {
		return nil, fmt.Errorf("is not a valid unified diff: %s", strings.TrimPrefix(err.Error(), "gitdiff: "))
	}
	if len(files) == 0 {
		return nil, errors.New("must be null, or the text of a unified diff as git diff writes it. " +
			"To read one from a file, use the function file")
	}
	// The parser skips what follows the lines that a hunk's header counts, as in a diff that was edited by hand.
	_, hunks, _ := strings.Cut(diff, "\n@@ ")
	skipped := countAdded(hunks)
	// It takes off the folders a and b only below git's own header.
	hasSides := !strings.Contains("\n"+diff, "\ndiff --git ")
	for _, file := range files {
		for _, hunk := range file.TextFragments {
			skipped -= countAdded(hunk.String())
		}
		if hasSides {
			file.OldName, file.NewName = withoutSide(file.OldName), withoutSide(file.NewName)
		}
		if err := validateChange(file); err != nil {
			return nil, err
		}
	}
	if skipped > 0 {
		return nil, errors.New("adds more lines than the headers of its hunks count. Edit the files, and make it again")
	}
	return files, nil
}

func countAdded(hunks string) int {
	return strings.Count(hunks, "\n+") - strings.Count(hunks, "\n+++ ")
}

func withoutSide(name string) string {
	if side, rest, _ := strings.Cut(name, "/"); rest != "" && (side == "a" || side == "b") {
		return rest
	}
	return name
}

func validateChange(file *gitdiff.File) error {
	var names []string
	if !file.IsNew {
		names = append(names, file.OldName)
	}
	if !file.IsDelete {
		names = append(names, file.NewName)
	}
	for _, name := range names {
		// A backslash and a colon lead elsewhere on Windows, and a diff must do the same on every system.
		if !fs.ValidPath(name) || name == "." || !filepath.IsLocal(name) || strings.ContainsAny(name, "\\:\x00") {
			return fmt.Errorf("names %q, which is not a plain path inside the package", name)
		}
		if strings.Contains("/"+name, "/.") {
			return fmt.Errorf("names %q, which is hidden by its dot, so that not every copy of the package has it. "+
				"Leave that file out", name)
		}
	}

	name := cmp.Or(file.NewName, file.OldName)
	hasNUL := func(hunk *gitdiff.TextFragment) bool { return strings.Contains(hunk.String(), "\x00") }
	if file.IsBinary || slices.ContainsFunc(file.TextFragments, hasNUL) {
		return fmt.Errorf("changes the binary file %q, and can change only text", name)
	}
	if file.NewMode != 0 && file.NewMode != cmp.Or(file.OldMode, gitFileMode) {
		return fmt.Errorf("makes %q a link or executable, or changes its mode, and can change only text", name)
	}
	if len(file.TextFragments) == 0 && !file.IsNew && !file.IsDelete && file.OldName == file.NewName {
		return fmt.Errorf("names %q, but has no hunk for it", name)
	}
	return nil
}

// applyHunks returns the content with a file's hunks applied wherever their lines are now. The result is never nil.
// Its error completes a sentence that begins with "The hunk".
func applyHunks(content []byte, file *gitdiff.File) ([]byte, error) {
	source, hasMark := strings.CutPrefix(string(content), byteOrderMark)
	lines := slices.Collect(strings.Lines(source))
	finder := newHunkFinder(lines)
	lineEnding := "\n"
	if len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") {
		lineEnding = "\r\n"
	}

	// The library applies a hunk only where it was made, and byte for byte. So each is restated for this content.
	restated := &gitdiff.File{}
	for _, hunk := range file.TextFragments {
		at, err := finder.find(hunk)
		if err != nil {
			return nil, fmt.Errorf("at line %d %w", hunk.OldPosition, err)
		}
		moved := *hunk
		moved.OldPosition, moved.NewPosition, moved.Lines = int64(at)+1, int64(at)+1, slices.Clone(hunk.Lines)
		for i, line := range moved.Lines {
			if line.Old() {
				moved.Lines[i].Line = lines[at]
				at++
			} else {
				moved.Lines[i].Line = strings.Replace(strings.TrimPrefix(line.Line, byteOrderMark), "\n", lineEnding, 1)
			}
		}
		restated.TextFragments = append(restated.TextFragments, &moved)
	}
	result := bytes.NewBuffer([]byte{})
	if err := gitdiff.Apply(result, strings.NewReader(source), restated); err != nil {
		return nil, fmt.Errorf("cannot be applied: %w", err)
	}
	if hasMark && result.Len() > 0 {
		return append([]byte(byteOrderMark), result.Bytes()...), nil
	}
	return result.Bytes(), nil
}

// A hunkFinder finds the hunks of one file, one after the other.
type hunkFinder struct {
	// text is a line break, and then the comparable form of each line. starts has the offset of the break before each
	// line, and ends with that of the last byte.
	text   string
	starts []int
	// next is the first line after the last hunk, and shift how many lines that hunk had moved.
	next, shift int
}

func newHunkFinder(lines []string) *hunkFinder {
	var text strings.Builder
	text.WriteString("\n")
	starts := []int{0}
	for _, line := range lines {
		text.WriteString(comparableLine(line))
		starts = append(starts, text.Len()-1)
	}
	return &hunkFinder{text: text.String(), starts: starts}
}

// comparableLine leaves out what differs between checkouts, and composes accents as the engines do in every string.
// The result ends in a line break. One that the line lacks follows a NUL, which no hunk has.
func comparableLine(line string) string {
	line, isEnded := strings.CutSuffix(norm.NFC.String(strings.TrimPrefix(line, byteOrderMark)), "\n")
	if !isEnded {
		return line + "\x00\n"
	}
	return strings.TrimSuffix(line, "\r") + "\n"
}

// find returns the index of a hunk's first line. Its error completes a sentence about the hunk.
func (f *hunkFinder) find(hunk *gitdiff.TextFragment) (int, error) {
	if hunk.OldLines == 0 && len(f.starts) > 1 {
		return 0, errors.New("has no lines of context. Make the diff with some, as git diff does by default")
	}
	var old strings.Builder
	old.WriteString("\n")
	for _, line := range hunk.Lines {
		if line.Old() {
			old.WriteString(comparableLine(line.Line))
		}
	}
	fitsAt := func(line int) bool {
		return f.next <= line && line < len(f.starts) && strings.HasPrefix(f.text[f.starts[line]:], old.String())
	}

	stated := int(hunk.OldPosition) - 1
	at := stated + f.shift
	// Only at the end of a file does git write no context after a change.
	if last := len(f.starts) - 1 - int(hunk.OldLines); hunk.TrailingContext == 0 && hunk.LeadingContext > 0 &&
		!fitsAt(at) && fitsAt(last) {
		at = last
	}
	if !fitsAt(at) {
		rest := f.text[f.starts[f.next]:]
		first := strings.Index(rest, old.String())
		if first < 0 {
			return 0, errors.New("does not fit: the file does not have its lines. " +
				"If this version of the module has changed them, make the diff again from this version")
		}
		at, _ = slices.BinarySearch(f.starts, f.starts[f.next]+first)
		if strings.LastIndex(rest, old.String()) != first {
			return 0, errors.New("has moved, and now fits in several places. " +
				"Make the diff again from this version, with more context, as by git diff -U10")
		}
	}
	f.next, f.shift = at+int(hunk.OldLines), at-stated
	return at, nil
}

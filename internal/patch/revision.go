package patch

import (
	"bytes"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// The edits of remove and blocks build on each other: a block is added, and then a deeper one inside it. So the text is
// parsed again after each, and each is a simple edit of what is there by then.

// A revision is one such edit of a resource block. It returns true if it must be made once more.
type revision func(resource block) (again bool)

// A blockHeader is the type and the two labels of a resource or data block.
type blockHeader [3]string

// revise has an edit made to a resource's block once the earlier ones are.
func (f *folder) revise(definition module.Definition, edit revision) {
	revisions := f.editor(definition.File).revisions
	header := blockHeader{definition.Type, definition.Labels[0], definition.Labels[1]}
	revisions[header] = append(revisions[header], edit)
}

// blocksWith returns several blocks only for an override file, which can have one twice.
func (e *editor) blocksWith(header blockHeader) []block {
	return e.top().nested(header[0], header[1:]...)
}

func sortedHeaders(revisions map[blockHeader][]revision) []blockHeader {
	return slices.SortedFunc(maps.Keys(revisions), func(a, b blockHeader) int { return slices.Compare(a[:], b[:]) })
}

// revised returns the source with all edits, and then the revisions.
func (e *editor) revised() ([]byte, error) {
	whole := e.edited()
	if e.file.JSON || len(e.revisions) == 0 {
		return makeRevisions(e.file.Name, whole, e.revisions)
	}
	// In native syntax a block is a file in itself, and parsing only that is much faster.
	for _, header := range sortedHeaders(e.revisions) {
		for _, resource := range e.blocksWith(header) {
			at := resource.native.Range()
			part := text{source: at.SliceBytes(e.source)}
			for _, edit := range e.splices {
				if at.Start.Byte <= edit.start && edit.end <= at.End.Byte {
					edit.start, edit.end = edit.start-at.Start.Byte, edit.end-at.Start.Byte
					part.splices = append(part.splices, edit)
				}
			}
			// The lead gives what is added the file's line endings and the block's indentation.
			_, indent := e.lineOf(at.Start.Byte)
			lead := []byte(e.lines("\n") + indent)
			revised, err := makeRevisions(e.file.Name, slices.Concat(lead, part.result()),
				map[blockHeader][]revision{header: e.revisions[header]})
			if err != nil {
				return nil, err
			}
			e.replace(at, string(bytes.TrimPrefix(revised, lead)))
		}
	}
	return e.result(), nil
}

// makeRevisions empties revisions. Between two parses it makes one edit to each block that has any left.
func makeRevisions(filename string, source []byte, revisions map[blockHeader][]revision) ([]byte, error) {
	for len(revisions) > 0 {
		file, err := module.ParseFile(filename, source)
		if err != nil {
			return nil, err
		}
		next := newEditor(file)
		for _, header := range sortedHeaders(revisions) {
			if revisions[header] = next.reviseOnce(header, revisions[header]); len(revisions[header]) == 0 {
				delete(revisions, header)
			}
		}
		source = next.edited()
	}
	return source, nil
}

// reviseOnce makes revisions until one edits something, and returns those that are left.
func (e *editor) reviseOnce(header blockHeader, pending []revision) []revision {
	resources, before := e.blocksWith(header), len(e.splices)+len(e.additions)
	for i, edit := range pending {
		again := false
		for _, resource := range resources {
			again = edit(resource) || again
		}
		if len(e.splices)+len(e.additions) == before {
			continue
		}
		if again {
			return pending[i:]
		}
		return pending[i+1:]
	}
	return nil
}

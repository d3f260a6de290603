package patch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
)

// A text is a source and edits to it, at offsets that the parser reported.
type text struct {
	source  []byte
	splices []splice
}

type splice struct {
	start, end  int
	replacement string
}

func (t *text) replace(at hcl.Range, replacement string) {
	t.splices = append(t.splices, splice{at.Start.Byte, at.End.Byte, replacement})
}

func (t *text) insert(offset int, inserted string) {
	t.splices = append(t.splices, splice{offset, offset, inserted})
}

// result drops an edit inside another one, such as a rewritten call in an argument that is replaced.
func (t *text) result() []byte {
	slices.SortStableFunc(t.splices, func(a, b splice) int {
		return cmp.Or(a.start-b.start, min(a.end-a.start, 1)-min(b.end-b.start, 1), b.end-a.end)
	})
	var result []byte
	done := 0
	for _, next := range t.splices {
		if next.start >= done {
			result = append(append(result, t.source[done:next.start]...), next.replacement...)
			done = next.end
		}
	}
	return append(result, t.source[done:]...)
}

// An editor changes one file, in either syntax. hclwrite renders and formats what is added, but its own editing is not
// used: it respaces the whole file, and can neither edit JSON nor change part of an expression.
type editor struct {
	text

	file *module.File
	// additions has the new items of each block, by the offset of its closing brace.
	additions map[int]*addition
	// templates has the strings of a JSON file that were read as templates, by their place.
	templates map[hcl.Range]*text
	// revisions has the edits that follow all others.
	revisions map[blockHeader][]revision
}

type addition struct {
	to    block
	items []string
}

func newEditor(file *module.File) *editor {
	return &editor{
		text: text{source: file.Source}, file: file, additions: map[int]*addition{}, templates: map[hcl.Range]*text{},
		revisions: map[blockHeader][]revision{},
	}
}

// argument writes an argument, given a value that is in the file's syntax already.
func (e *editor) argument(name, value string) string {
	if e.file.JSON {
		return quoteJSON(name) + ": " + value
	}
	return name + " = " + value
}

func (e *editor) nestedBlock(blockType string, items []string) string {
	if e.file.JSON {
		return quoteJSON(blockType) + ": {" + strings.Join(items, ", ") + "}"
	}
	if len(items) == 0 {
		return blockType + " {}"
	}
	return blockType + " {\n  " + strings.Join(items, "\n  ") + "\n}"
}

// expression writes a native expression in the file's syntax.
func (e *editor) expression(native string) string {
	if e.file.JSON {
		return quoteJSON("${" + native + "}")
	}
	return native
}

// keyword writes a bare word or reference in the file's syntax.
func (e *editor) keyword(native string) string {
	if e.file.JSON {
		return quoteJSON(native)
	}
	return native
}

func (e *editor) references(natives []string) string {
	return strings.Join(lists.Map(natives, e.keyword), ", ")
}

// editList adds references at the start of a list, where no comma or comment can be in the way, and removes elements.
func (e *editor) editList(list hcl.Expression, added []string, remove func(hcl.Expression) bool) {
	elements, _ := hcl.ExprList(list)
	if !slices.ContainsFunc(elements, remove) && len(added) == 0 {
		return
	}
	if e.file.JSON {
		var written []string
		if len(added) > 0 {
			written = append(written, e.references(added))
		}
		for _, kept := range slices.DeleteFunc(elements, remove) {
			written = append(written, string(kept.Range().SliceBytes(e.source)))
		}
		e.replace(list.Range(), "["+strings.Join(written, ", ")+"]")
		return
	}

	switch open := list.Range().Start; {
	case len(added) == 0:
	case len(elements) > 0 && e.lineBeginsBetween(open, elements[0].Range().Start):
		lineStart, indent := e.lineOf(elements[0].Range().Start.Byte)
		e.insert(lineStart, e.lines(indent+strings.Join(added, ",\n"+indent)+",\n"))
	case slices.ContainsFunc(elements, func(element hcl.Expression) bool { return !remove(element) }):
		e.insert(open.Byte+1, e.references(added)+", ")
	default:
		e.insert(open.Byte+1, e.references(added))
	}
	for _, element := range elements {
		if remove(element) {
			e.removeElement(element.Range(), list.Range().End.Byte)
		}
	}
}

// lineBeginsBetween reports whether the line of a place begins after an earlier place, and not inside a comment.
func (e *editor) lineBeginsBetween(earlier, place hcl.Pos) bool {
	lineStart, _ := e.lineOf(place.Byte)
	tokens, _ := hclsyntax.LexExpression(e.source[earlier.Byte:place.Byte], "", earlier)
	return lineStart > earlier.Byte && !slices.ContainsFunc(tokens, func(token hclsyntax.Token) bool {
		return token.Range.Start.Byte < lineStart && lineStart < token.Range.End.Byte
	})
}

// removeElement removes an element of a native list with the comma after it, and keeps the comments between them.
func (e *editor) removeElement(element hcl.Range, listEnd int) {
	tokens, _ := hclsyntax.LexExpression(e.source[element.End.Byte:listEnd], "", element.End)
	next := tokens[slices.IndexFunc(tokens, func(token hclsyntax.Token) bool {
		return token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline
	})]
	switch {
	case next.Type != hclsyntax.TokenComma:
	case next.Range.Start.Byte == element.End.Byte:
		element.End = next.Range.End
	default:
		e.replace(next.Range, "")
	}
	e.remove(element)
}

// remove deletes part of a native file, and its line if nothing else is on it.
func (e *editor) remove(at hcl.Range) {
	start, end := at.Start.Byte, at.End.Byte
	lineStart, indent := e.lineOf(start)
	rest, _, _ := bytes.Cut(e.source[end:], []byte("\n"))
	if lineStart+len(indent) == start && len(bytes.TrimSpace(rest)) == 0 {
		start, end = lineStart, end+len(rest)+1
	}
	e.splices = append(e.splices, splice{start: start, end: end})
}

func (e *editor) lineOf(offset int) (start int, indent string) {
	start = bytes.LastIndexByte(e.source[:offset], '\n') + 1
	line := e.source[start:offset]
	return start, string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// lines gives new text the file's line endings.
func (e *editor) lines(added string) string {
	if first, _, _ := bytes.Cut(e.source, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		return strings.ReplaceAll(added, "\n", "\r\n")
	}
	return added
}

func (e *editor) appendItems(to block, items []string) {
	end := to.closingBrace()
	if to.native == nil {
		before := bytes.TrimRight(e.source[:end], " \t\r\n")
		separator := ", "
		if bytes.HasSuffix(before, []byte("{")) {
			separator = ""
		}
		e.insert(len(before), separator+strings.Join(items, ", "))
		return
	}

	_, outer := e.lineOf(to.native.TypeRange.Start.Byte)
	inner := "\n" + outer + "  "
	added := strings.ReplaceAll("\n"+strings.Join(items, "\n"), "\n", inner)
	if lineStart, indent := e.lineOf(end); lineStart+len(indent) == end {
		// The blank line keeps the formatter from realigning the author's arguments.
		if len(to.native.Body.Attributes)+len(to.native.Body.Blocks) == 0 {
			added = added[1:]
		}
		e.insert(lineStart, e.lines(added+"\n"))
		return
	}
	// A block on one line can have only one argument, so it is spread over several.
	if len(to.native.Body.Attributes) > 0 {
		e.insert(to.native.OpenBraceRange.End.Byte, e.lines(inner))
	}
	e.insert(end, e.lines(added+"\n"+outer))
}

// edited returns the source with the edits that were made so far.
func (e *editor) edited() []byte {
	for _, end := range slices.Sorted(maps.Keys(e.additions)) {
		e.appendItems(e.additions[end].to, e.additions[end].items)
	}
	for at, template := range e.templates {
		if len(template.splices) > 0 {
			e.replace(at, quoteJSON(string(template.result())))
		}
	}
	return e.result()
}

// finish returns the file's new content, or nil if nothing has changed.
func (e *editor) finish() ([]byte, error) {
	result, err := e.revised()
	if err != nil || bytes.Equal(result, e.source) {
		return nil, err
	}

	const notice = record.EditedMark + " Run guard patch -diff to see how, or guard patch -undo to restore it."
	if e.file.JSON {
		// The last object of the file is a body, also where the file is an array of bodies.
		end := len(bytes.TrimRight(result[:bytes.LastIndexByte(result, '}')], " \t\r\n"))
		comment := `, "//": ` + quoteJSON(notice)
		if result[end-1] == '{' {
			comment = comment[len(", "):]
		}
		result = slices.Insert(result, end, []byte(comment)...)
	} else {
		result = append(result, e.lines("\n# "+notice+"\n")...)
	}
	if !e.file.JSON && bytes.Equal(hclwrite.Format(e.source), e.source) {
		result = hclwrite.Format(result)
	}
	// The source lacks the file's byte order mark.
	return slices.Concat(e.file.Content[:len(e.file.Content)-len(e.source)], result), nil
}

func quoteJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

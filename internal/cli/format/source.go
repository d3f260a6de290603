package format

import (
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

const (
	// mask stands for a literal, which could be a secret.
	mask = "..."
	// A generated file can be one very long line.
	maxLineLength = 200
)

// errNoSource is also the error for a file with a syntax error, in which a value can pass for a name.
var errNoSource = errors.New("the file is not valid configuration")

// A source is a configuration file as it may be printed.
type source struct {
	// lines have their literals masked and their comments removed.
	lines  []string
	blocks []block
}

// A block is a top-level block of a file.
type block struct {
	// header reads like module "eks".
	header     string
	start, end hcl.Pos
}

func newBlock(kind string, labels []string, start, end hcl.Pos) block {
	return block{header: strings.Join(append([]string{kind}, diag.Quoted(labels)...), " "), start: start, end: end}
}

func readSource(name string) (source, error) {
	isJSON := module.IsJSON(name)
	if kind := module.KindOf(name); kind != module.ConfigKind && kind != module.TestKind {
		return source{}, errNoSource
	}
	content, err := module.ReadRegularFile(".", name)
	if err != nil || safehcl.CheckConfig(content, isJSON) != nil {
		return source{}, errNoSource
	}
	if isJSON {
		return maskJSON(content)
	}
	return maskNative(content)
}

// line returns nothing for a line that is blank once its comments are removed.
func (s source) line(number int) string {
	if number > len(s.lines) {
		return ""
	}
	line := []rune(strings.TrimRight(strings.TrimPrefix(s.lines[number-1], "\uFEFF"), " \t\r"))
	if len(line) > maxLineLength {
		return string(line[:maxLineLength]) + " " + mask
	}
	return string(line)
}

func (s source) blockAt(at hcl.Pos) string {
	before := func(a, b hcl.Pos) bool { return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column }
	for _, candidate := range s.blocks {
		if !before(at, candidate.start) && before(at, candidate.end) {
			return candidate.header
		}
	}
	return ""
}

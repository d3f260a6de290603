package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A sourceFile has the parts of a file that have a name. One that cannot be parsed has none.
type sourceFile struct {
	// path is absolute, and has no links.
	path  string
	named []namedPart
}

// A namedPart is a block, an argument or an attribute of an object. It comes after the parts that contain it.
type namedPart struct {
	name       string
	start, end hcl.Pos
}

// namesAround goes by lines and columns, as a finding in YAML has no offset.
func (f *sourceFile) namesAround(at hcl.Pos) []string {
	isBefore := func(a, b hcl.Pos) bool { return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column }
	var names []string
	for _, part := range f.named {
		if !isBefore(at, part.start) && isBefore(at, part.end) {
			names = append(names, part.name)
		}
	}
	return names
}

// Places says where findings are by name and not by line, so that an edit elsewhere in a file moves none.
type Places struct {
	files  host.Files
	dir    string
	byName map[string]*sourceFile
}

// NewPlaces takes the root module that the names of files start from.
func NewPlaces(files host.Files, dir string) *Places {
	return &Places{files, dir, map[string]*sourceFile{}}
}

// Around returns the names of the blocks, arguments and attributes that contain a finding.
func (p *Places) Around(found diag.Diagnostic) []string {
	return p.fileOf(found).namesAround(found.Range.Start)
}

func (p *Places) fileOf(found diag.Diagnostic) *sourceFile {
	name := found.Range.Filename
	if p.byName[name] == nil {
		// The entries of an unreadable file still differ by address.
		content, _ := module.ReadRegularFrom(p.files, cmp.Or(found.StoredAt[name], module.Absolute(p.dir, name)))
		p.byName[name] = parseSource(resolve(p.dir, name), content)
	}
	return p.byName[name]
}

func parseSource(path string, content []byte) *sourceFile {
	f := &sourceFile{path: path}
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	switch {
	case json.Valid(content):
		if safehcl.CheckConfig(content, true) == nil {
			expr, _ := hcljson.ParseExpression(content, path) // It is valid.
			f.addHCL(module.LiteralSyntax(expr))
		}
	case slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)):
		var root yaml.Node
		if yaml.Unmarshal(content, &root) == nil {
			f.addYAML(&root)
		}
	default:
		if parsed, err := module.ParseFile(path, content); err == nil && !parsed.JSON {
			f.addHCL(parsed.Body.(*hclsyntax.Body))
		}
	}
	return f
}

func (f *sourceFile) addHCL(root hclsyntax.Node) {
	add := func(name string, at hcl.Range) { f.named = append(f.named, namedPart{name, at.Start, at.End}) }
	module.Walk(root, func(node hclsyntax.Node, _ []hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.Block:
			add(strings.Join(append([]string{node.Type}, node.Labels...), "."), node.Range())
		case *hclsyntax.Attribute:
			add(node.Name, node.Range())
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				add(keyName(item), hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
			}
		}
	})
}

// keyName is empty for a key that is computed.
func keyName(item hclsyntax.ObjectConsItem) string {
	expr := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped
	if quoted, isQuoted := expr.(*hclsyntax.TemplateExpr); isQuoted && quoted.IsStringLiteral() {
		expr = quoted.Parts[0]
	}
	if plain, isPlain := expr.(*hclsyntax.LiteralValueExpr); isPlain && plain.Val.Type() == cty.String {
		return plain.Val.AsString()
	}
	return hcl.ExprAsKeyword(item.KeyExpr)
}

// addYAML returns a position just after the start of the node's last part, as YAML does not say where a node ends.
func (f *sourceFile) addYAML(node *yaml.Node) hcl.Pos {
	end := hcl.Pos{Line: node.Line, Column: node.Column + 1}
	for i, part := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 0 {
			end = f.addYAML(part)
			continue
		}
		key, position := node.Content[i-1], len(f.named)
		f.named = append(f.named, namedPart{name: key.Value, start: hcl.Pos{Line: key.Line, Column: key.Column}})
		end = f.addYAML(part)
		f.named[position].end = end
	}
	return end
}

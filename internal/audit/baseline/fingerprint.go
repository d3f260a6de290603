package baseline

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

const fingerprintDigits = 16

var quotedName = regexp.MustCompile(`"[^"]*"`)

// places finds out where the findings of one root module are, in terms that outlast an edit elsewhere.
type places struct {
	// root is the root module's folder, and base the baseline's.
	root, base string
	files      map[string]*sourceFile
}

// entryOf identifies a finding by its address, the names that its summary quotes, and the blocks, arguments and keys
// around it. It takes no line, no value and no other wording, as those change while the mistake stays.
// What it takes is part of the stored format.
func (p *places) entryOf(d diag.Diagnostic) entry {
	path := resolve(p.root, d.Range.Filename)
	parts := slices.Concat([]string{d.Address}, quotedName.FindAllString(d.Summary, -1))
	if d.Range.Filename != "" {
		if p.files[path] == nil {
			p.files[path] = readSource(path)
		}
		parts = append(parts, p.files[path].namesAround(d.Range.Start)...)
	}
	if relative, err := filepath.Rel(p.base, path); err == nil {
		path = relative
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return entry{filepath.ToSlash(path), d.Code, hex.EncodeToString(sum[:])[:fingerprintDigits]}
}

// A sourceFile has the parts of a file that have a name. One that cannot be parsed has none.
type sourceFile struct{ named []namedPart }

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

func readSource(path string) *sourceFile {
	f := &sourceFile{}
	content, _ := module.ReadRegularFile("", path) // The entries of an unreadable file still differ by their addresses.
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

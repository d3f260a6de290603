package inputs

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A document is a file that the configuration reads with the function file.
type document struct {
	// name is absolute, or relative to the root module.
	name      string
	inPackage bool
	// usedAsText is set where the file's text goes elsewhere too, so that any key in it could matter.
	usedAsText bool
	// decoded has the result of each decoding function, by its name.
	decoded map[string]*value
}

// file returns the text of the file at a path, if the path is static. It can be another one for each instance of a block.
func (f frame) file(pathExpr hclsyntax.Expression) *value {
	if f.static == nil {
		return unknown
	}
	names, instances := map[string]cty.Value{}, []*eval.Instance{f.static.With(nil)}
	for b := f.bound; b != nil; b = b.outer {
		if _, shadowed := names[b.name]; shadowed {
			continue
		}
		if names[b.name] = cty.DynamicVal; b.value.kind == constant {
			names[b.name] = cty.StringVal(b.value.text)
		}
		if b.repeated != nil && slices.ContainsFunc(pathExpr.Variables(), isEach) {
			instances = f.static.Instances(b.repeated).Instances
			delete(names, b.name)
		}
	}
	var files []*value
	for _, instance := range instances {
		files = append(files, f.fileAt(instance.With(names).Evaluate(pathExpr).Value.Value))
	}
	return anyOf(files...)
}

func isEach(traversal hcl.Traversal) bool { return traversal.RootName() == "each" }

func (f frame) fileAt(path cty.Value) *value {
	if path.IsMarked() || !path.IsKnown() || path.IsNull() || path.Type() != cty.String {
		return unknown
	}

	absolute := module.Absolute(f.tree.WorkDir, path.AsString())
	if f.documents[absolute] == nil {
		// A downloaded module can be given the path of one of the user's files.
		inDataDir, err := filepath.Rel(f.tree.DataDir(), absolute)
		f.documents[absolute] = &document{
			name:      filepath.ToSlash(filepath.Clean(path.AsString())),
			inPackage: err == nil && filepath.IsLocal(inDataDir),
			decoded:   map[string]*value{},
		}
	}
	return &value{kind: fileText, document: f.documents[absolute]}
}

// decodeAny applies jsondecode or yamldecode to a value that can be the text of one of several files.
func (f frame) decodeAny(text *value, function string) *value {
	var results []*value
	for _, option := range text.alternatives() {
		if option.kind == fileText {
			results = append(results, f.decode(option.document, function))
		} else {
			option.use()
			results = append(results, unknown)
		}
	}
	return anyOf(results...)
}

func (f frame) decode(doc *document, function string) *value {
	if doc.decoded[function] == nil {
		from := frame{scope: f.newScope(nil), origin: origin{document: doc, inPackage: doc.inPackage, inValuesFile: true}}
		switch content, err := module.ReadRegularFile(f.tree.WorkDir, doc.name); {
		case err != nil:
			// The configuration may test whether the file exists, or a step before the plan may write it.
			doc.decoded[function] = unknown
		case function == "jsondecode":
			doc.decoded[function] = from.decodeJSON(content)
		default:
			doc.decoded[function] = from.decodeYAML(content)
		}
	}
	if f.inTry && doc.decoded[function].kind == undecodable {
		return unknown
	}
	return doc.decoded[function]
}

func (f frame) decodeJSON(content []byte) *value {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	if safehcl.CheckConfig(content, true) != nil {
		return unknown
	}
	expr, diags := hcljson.ParseExpression(content, f.document.name)
	if diags.HasErrors() {
		return f.document.undecodable(diags[0].Summary, diags[0].Subject.Start.Line)
	}
	return f.evaluate(module.LiteralSyntax(expr))
}

func (f frame) decodeYAML(content []byte) *value {
	var root yaml.Node
	if err := yaml.Unmarshal(content, &root); err != nil {
		// The rest of the parser's message can quote the file.
		line := 1
		_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line)
		return f.document.undecodable("Invalid YAML", line)
	}
	if len(root.Content) == 0 {
		return unknown
	}
	return (&yamlReader{frame: f, anchored: map[*yaml.Node]*value{}}).read(root.Content[0])
}

func (d *document) undecodable(summary string, line int) *value {
	at := d.rangeAt(line, 1, 0)
	problem := diag.Errorf(module.CodeUnreadable, "Guard cannot read %s\n%s. Correct the file.", diag.Place(at), summary)
	problem.Range, problem.HideSource = at, true
	return &value{kind: undecodable, problem: &problem}
}

func (d *document) rangeAt(line, column, length int) hcl.Range {
	return hcl.Range{
		Filename: d.name, Start: hcl.Pos{Line: line, Column: column}, End: hcl.Pos{Line: line, Column: column + length},
	}
}

type yamlReader struct {
	frame

	// anchored has the nodes that an alias can repeat. They are shared, and never expanded.
	anchored map[*yaml.Node]*value
}

func (r *yamlReader) read(node *yaml.Node) *value {
	result := unknown
	switch node.Kind {
	case yaml.AliasNode:
		return anyOf(r.anchored[node.Alias])
	case yaml.SequenceNode:
		result = &value{kind: sequence}
		for _, element := range node.Content {
			result.elements = append(result.elements, r.read(element))
		}
	case yaml.MappingNode:
		result = r.readMapping(node)
	}
	if node.Anchor != "" {
		r.anchored[node] = result
	}
	return result
}

func (r *yamlReader) readMapping(node *yaml.Node) *value {
	object := newMapping()
	var inherited []*value
	for i := 0; i+1 < len(node.Content); i += 2 {
		name, anchorsBefore := node.Content[i], len(r.anchored)
		switch element := r.read(node.Content[i+1]); {
		case name.Tag == "!!merge" && element.kind == sequence:
			inherited = append(inherited, element.elements...)
		case name.Tag == "!!merge":
			inherited = append(inherited, element)
		case name.Kind == yaml.ScalarNode:
			text := cty.NormalizeString(name.Value)
			written := r.keyAt(text, r.document.rangeAt(name.Line, name.Column, len([]rune(text))), r.origin, object)
			// A key can be there only to hold an anchor for the rest of the file.
			written.used = written.used || len(r.anchored) > anchorsBefore
			object.fields[text] = field{keys: []*key{&written.key}, value: element}
		default:
			element.use()
		}
	}
	if len(inherited) == 0 {
		return object
	}
	return merge(append(inherited, object))
}

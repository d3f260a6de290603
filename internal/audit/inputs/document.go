package inputs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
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
	// computed is set, and name is empty, where guard cannot work out the path.
	computed *computedPath
}

// A computedPath is what is known of a path that guard cannot work out. Either part can be empty.
type computedPath struct {
	// dir is the absolute path of a folder that the file is in or below.
	dir, suffix string
	isDecoded   bool
}

// mayBeReadElsewhere reports whether a document, which can be nil, is also read where its keys cannot be followed.
func (t *tracer) mayBeReadElsewhere(doc *document) bool {
	if doc == nil {
		return false
	}
	return doc.usedAsText || slices.ContainsFunc(t.computedFiles, func(other *document) bool {
		path := other.computed
		// Text from a path of which nothing is known is a key or a script, far more often than it is this document.
		if !path.isDecoded && (!other.usedAsText || path.dir+path.suffix == "") {
			return false
		}
		return strings.HasSuffix(doc.name, path.suffix) &&
			(path.dir == "" || module.IsBelow(path.dir, module.Absolute(t.pass.Tree.WorkDir, doc.name)))
	})
}

// file returns the text of the file at a path, if the path is static. Each instance of a block can have its own.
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
		files = append(files, f.fileAt(instance.With(names).Evaluate(pathExpr).Value.Value, pathExpr))
	}
	return anyOf(files...)
}

func isEach(traversal hcl.Traversal) bool { return traversal.RootName() == "each" }

func (f frame) computedFile(path cty.Value, pathExpr hclsyntax.Expression) *value {
	computed := &computedPath{}
	if path, _ := path.Unmark(); !path.IsKnown() && path.Type() == cty.String {
		if dir, _ := filepath.Split(path.Range().StringPrefix()); dir != "" {
			computed.dir = module.Absolute(f.pass.Tree.WorkDir, dir)
		}
	}
	if template, isTemplate := pathExpr.(*hclsyntax.TemplateExpr); isTemplate && len(template.Parts) > 0 {
		if last, isLiteral := template.Parts[len(template.Parts)-1].(*hclsyntax.LiteralValueExpr); isLiteral {
			_, computed.suffix = filepath.Split(literal(last.Val).text)
		}
	}
	doc := &document{computed: computed}
	f.computedFiles = append(f.computedFiles, doc)
	return &value{kind: fileText, document: doc}
}

func (f frame) fileAt(path cty.Value, pathExpr hclsyntax.Expression) *value {
	if path.IsMarked() || !path.IsKnown() {
		return f.computedFile(path, pathExpr)
	}
	if path.IsNull() || path.Type() != cty.String {
		return unknown
	}

	absolute := module.Absolute(f.pass.Tree.WorkDir, path.AsString())
	if f.documents[absolute] == nil {
		// A downloaded module can be given the path of one of the user's files.
		f.documents[absolute] = &document{
			name:      filepath.ToSlash(filepath.Clean(path.AsString())),
			inPackage: module.IsBelow(f.pass.Tree.DataDir(), absolute),
			decoded:   map[string]*value{},
		}
	}
	return &value{kind: fileText, document: f.documents[absolute]}
}

// decodeAny applies jsondecode or yamldecode to a value that can be the text of one of several files.
func (f frame) decodeAny(text *value, function string) *value {
	var results []*value
	for _, option := range text.alternatives() {
		result := unknown
		switch {
		case option.kind != fileText:
			// Only a string can be decoded. So try(jsondecode(x), x) passes an object on, and reads none of it.
			option.glanceDeep()
		case option.document.computed != nil:
			option.document.computed.isDecoded = true
		default:
			result = f.decodeIfReached(option.document, function)
		}
		results = append(results, result)
	}
	return anyOf(results...)
}

// decodeIfReached is decode, but finds no fault with a file where the engine may not mind one.
func (f frame) decodeIfReached(doc *document, function string) *value {
	decoded := f.decode(doc, function)
	if decoded.kind != undecodable {
		return decoded
	}
	// A conditional may choose the function by the name of the file.
	if f.inTry || f.inBranch && f.decode(doc, "yamldecode").kind != undecodable {
		return unknown
	}
	return decoded
}

func (f frame) decode(doc *document, function string) *value {
	if doc.decoded[function] == nil {
		from := f.newScope(nil).frame()
		from.origin = origin{document: doc, inPackage: doc.inPackage, inValuesFile: true}
		switch content, err := f.pass.Tree.ReadFile(doc.name); {
		case err != nil:
			// The configuration may test whether the file exists, or a step before the plan may write it.
			doc.decoded[function] = unknown
		case !f.mayParse(doc, content):
			doc.decoded[function] = unknown
		case function == "jsondecode":
			doc.decoded[function] = from.decodeJSON(content)
		case json.Valid(content):
			// Both functions must give the same keys, so that a read through one counts for the other.
			doc.decoded[function] = f.decode(doc, "jsondecode")
		default:
			doc.decoded[function] = from.decodeYAML(content)
		}
	}
	return doc.decoded[function]
}

// mayParse takes a document from the limit that all share, and reports whether there was room. Keys are followed
// through syntax, which is many times the size of the text.
func (t *tracer) mayParse(doc *document, content []byte) bool {
	pieces := limits.Pieces(content)
	if t.parsedPieces+pieces > limits.MaxPieces {
		t.pass.Undecided(diag.Diagnostic{
			Summary: "Guard cannot follow the keys of " + doc.name,
			Detail:  fmt.Sprintf("With the files before it, it is %v.", limits.ErrPieces),
		})
		return false
	}
	t.parsedPieces += pieces
	return true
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
	problem := diag.Errorf(module.CodeUnreadable, "Guard cannot read %s\n%s. Correct the file.",
		diag.Place(at), summary)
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
		result = &value{kind: sequence, elements: lists.Map(node.Content, r.read)}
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
			written.isNull = node.Content[i+1].Tag == "!!null"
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

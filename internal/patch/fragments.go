package patch

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A fragment is native syntax that the engine evaluates: a top-level block, or a string in a JSON file.
type fragment struct {
	*text

	node hclsyntax.Node
	// inJSON is the string's place in its file. It is zero for native syntax, whose ranges are the file's own.
	inJSON hcl.Range
}

// place returns where a part of the fragment is in its file.
func (f fragment) place(part hcl.Range) hcl.Range {
	if f.inJSON.Filename != "" {
		return f.inJSON
	}
	return part
}

// fragments returns all in the editor's file that can have an expression.
func (e *editor) fragments() []fragment {
	var found []fragment
	if body, isNative := e.file.Body.(*hclsyntax.Body); isNative {
		for _, block := range body.Blocks {
			if !hasNoExpressions(block.Type) {
				found = append(found, fragment{text: &e.text, node: block})
			}
		}
		return found
	}
	// The file has been parsed before, as a body.
	whole, _ := hcljson.ParseExpression(e.source, e.file.Name)
	return e.jsonFragments(whole, nil)
}

func hasNoExpressions(blockType string) bool {
	return blockType == "moved" || blockType == "removed" || blockType == "terraform"
}

// jsonFragments takes the keys that lead to the value.
func (e *editor) jsonFragments(value hcl.Expression, keys []string) []fragment {
	var found []fragment
	elements, _ := hcl.ExprList(value)
	for _, element := range elements {
		found = append(found, e.jsonFragments(element, keys)...)
	}
	pairs, _ := hcl.ExprMap(value)
	for _, pair := range pairs {
		if path := append(slices.Clip(keys), module.PlainString(pair.Key)); !isPlainText(path) {
			found = slices.Concat(found, e.jsonFragments(pair.Key, path), e.jsonFragments(pair.Value, path))
		}
	}
	if len(elements)+len(pairs) > 0 || !strings.Contains(module.PlainString(value), "{") {
		return found
	}

	at := value.Range()
	if e.templates[at] == nil {
		e.templates[at] = &text{source: []byte(module.PlainString(value))}
	}
	if template, diags := hclsyntax.ParseTemplate(e.templates[at].source, "", hcl.InitialPos); !diags.HasErrors() {
		found = append(found, fragment{text: e.templates[at], node: template, inJSON: at})
	}
	return found
}

// isPlainText reports whether the strings below some keys of a JSON file are not templates.
func isPlainText(keys []string) bool {
	last := keys[len(keys)-1]
	return hasNoExpressions(keys[0]) || last == "//" ||
		len(keys) == 3 &&
			(keys[0] == "variable" && last != "validation" || keys[0] == "output" && last == "description")
}

package module

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// jsonComment is the name of a property that a JSON body ignores.
const jsonComment = "//"

func (r bodyReader) readJSONBody(written hcl.Body) Body {
	body := Body{Arguments: map[string]*Argument{}}
	attributes, _ := written.JustAttributes()
	for name, attribute := range attributes {
		r.addProperty(&body, name, attribute.NameRange, attribute.Expr)
	}
	slices.SortStableFunc(body.Nested, func(a, b *Nested) int { return ComparePlaces(a.Range, b.Range) })
	return body
}

func (r bodyReader) readJSONObject(object hcl.Expression) Body {
	body := Body{Arguments: map[string]*Argument{}}
	for _, pair := range jsonPairs(object) {
		r.addProperty(&body, PlainString(pair.Key), pair.Key.Range(), pair.Value)
	}
	return body
}

// addProperty adds the argument or the nested blocks that one property stands for.
func (r bodyReader) addProperty(body *Body, name string, nameAt hcl.Range, value hcl.Expression) {
	if name == jsonComment {
		return
	}
	labels, isBlock := languageBlocks[r.path+"."+name]
	switch {
	case name == "dynamic" && hasProviderSchema(r.path):
		for _, pair := range jsonPairs(value) {
			for _, object := range jsonObjects(pair.Value) {
				body.Nested = append(body.Nested, r.readJSONDynamic(PlainString(pair.Key), pair.Key.Range(), object))
			}
		}
	case isBlock || hasProviderSchema(r.path) && name != "for_each" && holdsBlockSyntax(value):
		r.isGuessing = r.isGuessing || !isBlock
		header := Nested{Type: name, Range: nameAt, IsGuess: r.isGuessing}
		body.Nested = append(body.Nested, r.readJSONBlocks(header, labels, value)...)
	default:
		body.Arguments[name] = r.argument(name, nameAt, value)
	}
}

// AsBlocks reads an argument of a JSON file as the nested blocks that a provider's schema says it is.
func (a *Argument) AsBlocks() []*Nested {
	return bodyReader{file: a.File, path: "resource.nested"}.readJSONBlocks(Nested{Type: a.Name, Range: a.NameRange}, 0, a.Expr)
}

// readJSONBlocks returns the blocks below a header that still lacks some labels.
func (r bodyReader) readJSONBlocks(header Nested, missingLabels int, value hcl.Expression) []*Nested {
	var blocks []*Nested
	if missingLabels == 0 {
		for _, object := range jsonObjects(value) {
			block := header
			block.Body = r.inside(header.Type).readJSONObject(object)
			blocks = append(blocks, &block)
		}
		return blocks
	}
	for _, pair := range jsonPairs(value) {
		labelled := header
		labelled.Labels = append(slices.Clip(header.Labels), PlainString(pair.Key))
		blocks = append(blocks, r.readJSONBlocks(labelled, missingLabels-1, pair.Value)...)
	}
	return blocks
}

func (r bodyReader) readJSONDynamic(blockType string, at hcl.Range, object hcl.Expression) *Nested {
	settings := map[string]hcl.KeyValuePair{}
	for _, pair := range jsonPairs(object) {
		settings[PlainString(pair.Key)] = pair
	}
	nested, inside := r.dynamic(blockType, at, settings)
	if content, given := settings["content"]; given {
		nested.Body = inside.readJSONObject(content.Value)
	}
	return nested
}

// holdsBlockSyntax reports whether a value has a dynamic block or a comment at any depth, which only a block can have.
func holdsBlockSyntax(value hcl.Expression) bool {
	return slices.ContainsFunc(jsonPairs(value), func(pair hcl.KeyValuePair) bool {
		name := PlainString(pair.Key)
		return name == jsonComment || name == "dynamic" && slices.ContainsFunc(jsonPairs(pair.Value), isDynamicBlock) ||
			holdsBlockSyntax(pair.Value)
	})
}

// isDynamicBlock tells a dynamic block from an attribute of an object that only happens to be named dynamic.
func isDynamicBlock(labelled hcl.KeyValuePair) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(jsonPairs(labelled.Value), func(pair hcl.KeyValuePair) bool {
			return PlainString(pair.Key) == name
		})
	}
	return has("for_each") && has("content")
}

// jsonObjects returns an object, or the objects in an array, which is how JSON repeats a block.
func jsonObjects(expr hcl.Expression) []hcl.Expression {
	if _, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		return []hcl.Expression{expr}
	}
	var objects []hcl.Expression
	elements, _ := hcl.ExprList(expr)
	for _, element := range elements {
		objects = append(objects, jsonObjects(element)...)
	}
	return objects
}

// jsonPairs returns the properties of all of jsonObjects.
func jsonPairs(expr hcl.Expression) []hcl.KeyValuePair {
	var all []hcl.KeyValuePair
	for _, object := range jsonObjects(expr) {
		pairs, _ := hcl.ExprMap(object)
		all = append(all, pairs...)
	}
	return all
}

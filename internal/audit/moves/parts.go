package moves

import (
	"strconv"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Part is a string, a number, a bool or an unknown in an instance's arguments.
type Part struct {
	*eval.Value

	Argument *module.Argument
}

// Parts are by their Path. They leave out nulls and empty collections.
type Parts map[string]Part

// PartsOf evaluates what an instance of a resource gives to its provider.
func PartsOf(instance *eval.Instance, block *module.Resource) Parts {
	all := Parts{}
	all.addBody(instance, &block.Body, "")
	return all
}

func (p Parts) addBody(context *eval.Instance, body *module.Body, path string) {
	isMeta := func(name string) bool { return path == "" && module.IsMetaArgument("resource", name) }
	for name, argument := range body.Arguments {
		if !isMeta(name) {
			p.add(Part{context.Argument(argument).Value, argument}, Path(path, name))
		}
	}
	yielded := map[string]int{}
	for _, nested := range body.Nested {
		if isMeta(nested.Type) {
			continue
		}
		blocks := Path(path, nested.Type)
		if dynamic := nested.Dynamic; dynamic != nil {
			if elements := context.Argument(dynamic.ForEach); !elements.IsKnown() {
				p[blocks] = Part{elements.Value, dynamic.ForEach}
			}
		}
		for _, inside := range context.Contexts(nested) {
			p.addBody(inside, &nested.Body, Path(blocks, strconv.Itoa(yielded[nested.Type])))
			yielded[nested.Type]++
		}
	}
}

func (p Parts) add(whole Part, path string) {
	plain, _ := whole.Unmark()
	if plain.IsKnown() && plain.IsNull() {
		return
	}
	if !plain.IsKnown() || !plain.CanIterateElements() {
		p[path] = whole
		return
	}
	elements, position := whole.Elements(), 0
	for key := range plain.Elements() {
		name := strconv.Itoa(position)
		if plain.Type().IsMapType() || plain.Type().IsObjectType() {
			name = key.AsString()
		}
		p.add(Part{elements[position], whole.Argument}, Path(path, name))
		position++
	}
}

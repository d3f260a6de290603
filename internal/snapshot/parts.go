package snapshot

import (
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// pathSeparator is in no name of an argument.
const pathSeparator = "\x00"

// Path leads to a part of the value at another path, by its name or its index. That of an argument is its name.
func Path(whole, part string) string {
	if whole == "" {
		return part
	}
	return whole + pathSeparator + part
}

// ArgumentOf returns the name that a Path begins with.
func ArgumentOf(path string) string {
	argument, _, _ := strings.Cut(path, pathSeparator)
	return argument
}

// IsAtOrBelow reports whether a Path is one of some others, or leads through one.
func IsAtOrBelow(path string, others map[string]bool) bool {
	for !others[path] {
		end := strings.LastIndex(path, pathSeparator)
		if end < 0 {
			return false
		}
		path = path[:end]
	}
	return true
}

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

// Parts returns the parts of the resource's arguments, or nil if its Source is missing.
func (r *Resource) Parts() Parts {
	instance, block := r.Source()
	if instance == nil {
		return nil
	}
	return PartsOf(instance, block)
}

// Text returns a known part as text, which is the same for 1 and "1", as a provider converts them. A part that is
// absent is known, and empty.
func (p Part) Text() (text string, isKnown bool) {
	if p.Value == nil {
		return "", true
	}
	return eval.Text(p.Value.Value)
}

// Arguments returns the names of the arguments and nested blocks that have any part.
func (p Parts) Arguments() map[string]bool {
	names := map[string]bool{}
	for path := range p {
		names[ArgumentOf(path)] = true
	}
	return names
}

// Provisioners returns the type and the known arguments of each provisioner, by their paths. The Source must exist.
func (r *Resource) Provisioners() map[string]string {
	instance, block := r.Source()
	known := map[string]string{}
	for n, provisioner := range block.Blocks("provisioner") {
		parts, place := Parts{}, strconv.Itoa(n)
		parts.addBody(instance, &provisioner.Body, place)
		known[place] = strings.Join(provisioner.Labels, " ")
		for path, part := range parts {
			if text, isKnown := part.Text(); isKnown {
				known[path] = text
			}
		}
	}
	return known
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

package eval

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Body returns all that an instance of a resource gives to its provider, as one object. It has an attribute for each
// Setting that the block writes, and none for the meta-arguments, such as count and lifecycle.
func (i *Instance) Body(body *module.Body) *Value { return i.bodyWithout(body, isMetaArgument) }

func isMetaArgument(name string) bool { return module.IsMetaArgument("resource", name) }

func (i *Instance) bodyWithout(body *module.Body, isLeftOut func(name string) bool) *Value {
	settings := map[string]*Value{}
	names := sortedKeys(body.Arguments)
	for _, nested := range body.Nested {
		names = append(names, nested.Type)
	}
	for _, name := range names {
		if settings[name] == nil && !isLeftOut(name) {
			settings[name] = i.Setting(body, name)
		}
	}
	return objectOf(settings)
}

// Setting returns the value of one argument, or the nested blocks of one type as a tuple of objects. It is null if the
// body has neither. If a dynamic block has an unknown for_each, the whole is unknown, and Members still sees the blocks
// beside it.
func (i *Instance) Setting(body *module.Body, name string) *Value {
	written := body.Blocks(name)
	if len(written) == 0 {
		return i.Argument(body.Arguments[name]).Value
	}
	var blocks, unknown []*Value
	for _, nested := range written {
		if nested.Dynamic != nil && nested.Dynamic.ForEach != nil {
			if _, elements := i.elementsOf(nested); !elements.IsKnown() {
				unknown = append(unknown, computed(cty.DynamicVal, elements.Value))
			}
		}
		for _, inside := range i.Contexts(nested) {
			blocks = append(blocks, inside.bodyWithout(&nested.Body, func(string) bool { return false }))
		}
	}
	if len(unknown) == 0 {
		return tupleOf(blocks)
	}
	whole := computed(cty.DynamicVal, unknown...)
	whole.regroups = append(blocks, unknown...)
	return whole
}

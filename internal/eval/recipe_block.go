package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// ofResource says which object an instance is. A managed one is known by its name, as it lasts from one version to
// the next. A data source is read anew in each plan, so it is known by what it asks, and of which provider.
func (r *Recipes) ofResource(resource resourceInstance) Recipe {
	if resource.symbol.Kind == addrs.Managed {
		name := resource.Scope.AddressOf(resource.name())
		if r.Object != nil {
			name = r.Object(name)
		}
		return combine("object " + name)
	}
	scope, provider := resource.Scope, resource.Scope.Module.Provider(resource.block.Provider)
	for scope.Module != provider.Module {
		scope = scope.Parent
	}
	recipe := combine(string(resource.symbol.Kind)+resource.typeName(),
		r.ofBody(resource.Instance, &resource.block.Body, "data"))
	if block := provider.Block; block != nil {
		return recipe.qualified("provider", r.ofBody(scope.Instances(block).Any(), &block.Body, "provider"))
	}
	return recipe
}

// madeAsResource marks a new value as a whole instance of a resource, which has all that its block sets.
func (v *Value) madeAsResource(resource resourceInstance) *Value {
	return v.madeBy(func(r *Recipes) Recipe {
		return r.ofResource(resource).qualified("whole", r.ofBody(resource.Instance, &resource.block.Body, "resource"))
	})
}

// madeAsAttribute marks a new copy of an attribute, unless that only repeats what the block sets it to.
func (v *Value) madeAsAttribute(resource resourceInstance, name string) *Value {
	if v.IsKnown() {
		return v
	}
	return v.madeBy(func(r *Recipes) Recipe {
		configured := resource.configured(name)
		if v.copyOf == configured || v.copyOf.copyOf == configured {
			return r.of(configured)
		}
		if resource.typeName() == "terraform_data" && name == "output" {
			return combine("output", r.ofResource(resource), r.of(resource.configured("input")))
		}
		return combine("attribute "+name, r.ofResource(resource), r.OfSetting(resource.Instance, &resource.block.Body, name))
	})
}

// madeAsInstances marks a new value as all that a block gives whose instances are not known. ofOne is what it takes
// from each.
func (v *Value) madeAsInstances(expansion *Expansion, ofOne func(*Instance) *Value) *Value {
	return v.madeBy(func(r *Recipes) Recipe {
		if expansion.Argument == nil {
			return Recipe{}
		}
		return combine("instances by "+expansion.Argument.Name, r.of(expansion.Value), r.of(ofOne(expansion.Any())))
	})
}

// OfKeys returns the recipe of the count or the for_each of a block whose instances are not known.
func (r *Recipes) OfKeys(expansion *Expansion) Recipe { return r.of(expansion.Value) }

// madeAsIterator marks a new value as each.key, each.value or count.index of any instance of a block.
func (v *Value) madeAsIterator(expansion *Expansion, name string) *Value {
	depth := 0
	for scope := expansion.scope; scope.Parent != nil; scope = scope.Parent {
		if !scope.Exists() {
			depth++
		}
	}
	return v.madeBy(func(r *Recipes) Recipe { return combine(fmt.Sprint(name, depth), r.of(expansion.Value)) })
}

type bodyInContext struct {
	context *Instance
	body    *module.Body
}

// ofBody leaves out the meta-arguments, and all that is not set. The path has the types of the blocks around the
// body, as in data.statement.condition.
func (r *Recipes) ofBody(context *Instance, body *module.Body, path string) Recipe {
	if recipe, isFound := r.bodies[bodyInContext{context, body}]; isFound {
		return recipe
	}
	if r.bodies == nil {
		r.bodies = map[bodyInContext]Recipe{}
	}
	// A cycle that leads back here finds this placeholder, and ends.
	r.bodies[bodyInContext{context, body}] = Recipe{}
	names := sortedKeys(body.Arguments)
	for _, nested := range body.Nested {
		names = append(names, nested.Type)
	}
	slices.Sort(names)
	var settings []Recipe
	for _, name := range slices.Compact(names) {
		if !strings.Contains(path, ".") && module.IsMetaArgument(path, name) {
			continue
		}
		if setting := r.ofSetting(context, body, path, name); setting.Compare(combine("blocks")) != Same {
			settings = append(settings, combine(name, setting))
		}
	}
	recipe := combine("body", settings...)
	r.bodies[bodyInContext{context, body}] = recipe
	return recipe
}

// OfSetting returns the recipe of an argument of a body, or of all its nested blocks of one type. Of a dynamic block
// whose elements are not known, that covers the content too. A null argument is the same as no blocks.
func (r *Recipes) OfSetting(context *Instance, body *module.Body, name string) Recipe {
	return r.ofSetting(context, body, "resource", name)
}

func (r *Recipes) ofSetting(context *Instance, body *module.Body, outer, name string) Recipe {
	path := outer + "." + name
	if argument := body.Arguments[name]; argument != nil {
		if value := context.Argument(argument); !value.IsNull() {
			return r.OfArgument(value.Value)
		}
	}
	var blocks []Recipe
	for _, nested := range body.Blocks(name) {
		for _, inside := range context.Contexts(nested) {
			blocks = append(blocks, r.ofBody(inside, &nested.Body, path))
		}
		if nested.Dynamic == nil {
			continue
		}
		if elements := context.Argument(nested.Dynamic.ForEach); !elements.IsKnown() {
			whole, level := r.of(elements.Value), " of block "+path
			iterator := objectOf(map[string]*Value{
				"key": standIn("key"+level, whole), "value": standIn("value"+level, whole),
			})
			inside := context.with(map[string]*Value{nested.Dynamic.Iterator: iterator}, nil)
			blocks = append(blocks, combine("dynamic", whole, r.ofBody(inside, &nested.Body, path)))
		}
	}
	return combine("blocks", blocks...)
}

// madeAsOutput marks a new value as what module.a[0].out.x reads of a call whose instances are not known.
func (v *Value) madeAsOutput(expansion *Expansion, called *module.Module, output string, read hcl.Traversal) *Value {
	if called.Config.Outputs[output] == nil {
		return v
	}
	return v.madeAsInstances(expansion, func(instance *Instance) *Value {
		parts := []*Value{instance.Module(called).Output(output)}
		for _, step := range read[2:] {
			switch step := step.(type) {
			case hcl.TraverseAttr:
				parts = append(parts, computed(cty.StringVal(step.Name)))
			case hcl.TraverseIndex:
				parts = append(parts, computed(step.Key))
			}
		}
		return tupleOf(parts)
	})
}

package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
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
	body, kind := r.ofBody(resource.Instance, &resource.block.Body, "data"), string(resource.symbol.Kind)+resource.typeName()
	recipe := combine(kind, body)
	if facts.IsDocument(resource.typeName()) {
		recipe = encoded(kind, body)
	}
	// An argument that is not known defers the read.
	recipe = recipe.needing(body)
	if block := provider.Block; block != nil {
		if resource.typeName() == "aws_default_tags" {
			recipe = recipe.qualified("tags", r.OfSetting(scope.Instances(block).Any(), &block.Body, "default_tags"))
		}
		return recipe.qualified("provider", r.ofBody(scope.Instances(block).Any(), &block.Body, "provider"))
	}
	return recipe
}

// withFate adds what becomes of an attribute, or of the whole object for the name "".
func (r *Recipes) withFate(recipe Recipe, resource resourceInstance, name string) Recipe {
	if r.Fate == nil || recipe.pending != nil {
		return recipe
	}
	attribute := Attribute{Instance: resource.Instance, Symbol: resource.symbol, Name: name}
	return recipe.meeting(r.Fate(attribute), attribute)
}

// madeAsResource marks a new value as a whole instance of a resource, which has all that its block sets.
func (v *Value) madeAsResource(resource resourceInstance) *Value {
	return v.madeBy(func(r *Recipes) Recipe {
		recipe := r.withFate(r.ofResource(resource), resource, "")
		recipe.isPendingInPart = true
		return recipe.qualified("whole", r.ofBody(resource.Instance, &resource.block.Body, "resource"))
	})
}

// madeAsAttribute marks a new copy of an attribute, unless that only repeats what the block sets it to.
func (v *Value) madeAsAttribute(resource resourceInstance, name string) *Value {
	if v.IsKnown() {
		return v
	}
	return v.madeBy(func(r *Recipes) Recipe {
		configured, object := resource.configured(name), r.ofResource(resource)
		if v.copyOf == configured || v.copyOf.copyOf == configured {
			return r.of(configured)
		}
		written := resource.argumentBehind(name)
		setting := r.OfSetting(resource.Instance, &resource.block.Body, written)
		recipe := combine("attribute "+name, object, setting)
		switch isIgnored, inPart := resource.block.IgnoresChanges(written); {
		case inPart:
			recipe = combine("attribute "+name, object).qualified("ignored in part", setting)
		case isIgnored:
			recipe = combine("attribute "+name, object)
		case resource.symbol.Kind == addrs.Data && facts.IsDocument(resource.typeName()):
			recipe = encoded("attribute "+name, object)
		}
		// What the block sets stays known, even while the read is deferred.
		if recipe.pending = nil; configured.IsNull() {
			recipe = recipe.needing(object)
		}
		return r.withFate(recipe, resource, name)
	})
}

// madeAsUninstalled marks a new value as the outputs of a module call that is not installed.
func (v *Value) madeAsUninstalled(scope *Scope, call *module.Call) *Value {
	return v.madeBy(func(r *Recipes) Recipe { return r.OfCall(scope, call) })
}

// OfCall returns the recipe of a module block, for a module that guard does not have. Any difference in the block may
// change all that the module makes.
func (r *Recipes) OfCall(scope *Scope, call *module.Call) Recipe {
	address, expansion := scope.AddressOf(call.Symbol().String()), scope.Instances(&call.Block)
	if r.Object != nil {
		address = r.Object(address)
	}
	settings := []Recipe{r.of(expansion.Value)}
	for _, instance := range expansion.Possible() {
		for _, name := range sortedKeys(call.Arguments) {
			if argument := call.Arguments[name]; argument.Evaluated || name == "source" || name == "version" {
				settings = append(settings, combine(name, r.of(instance.Argument(argument).Value)))
			} else {
				settings = append(settings, combine(name+argument.Code()))
			}
		}
	}
	return combine("module "+address).qualified("given", settings...)
}

// madeAsOutputOf marks a new value as a part of an output of another root module. path tells the parts apart.
func (v *Value) madeAsOutputOf(outputs *Outputs, name, path string) *Value {
	return v.madeBy(func(r *Recipes) Recipe {
		recipe := combine("output " + name + path).qualified("of " + outputs.Root)
		// A plan reads the state, in which nothing is pending.
		if r.FateOfOutput != nil && r.FateOfOutput(outputs, name) != Kept {
			return recipe.qualified("may change")
		}
		return recipe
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
		if !strings.Contains(path, ".") && module.IsMetaArgument(path, name) || path == "provider" && facts.IsInertSetting(name) {
			continue
		}
		if setting := r.ofSetting(context, body, path, name); setting.Compare(combine("blocks")) != Same {
			settings = append(settings, spell(name, setting))
		}
	}
	recipe := spell("body", settings...)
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
			blocks = append(blocks, combine("dynamic", whole, r.ofBody(inside, &nested.Body, path)).pickedFrom(whole))
		}
	}
	return spell("blocks", blocks...)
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

package change

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Without a plan, the values that a provider decides are not at hand. So an object that refers to another gets a
// stand-in for the attribute, which is equal where two objects refer to the same one.

// oldObject describes an instance by its arguments. A reference is to where the moved blocks lead its target.
func (c *comparison) oldObject(one *snapshot.Resource) *moves.Object {
	object := objectOf(one, c.arrival[one.Address])
	for path, part := range unknownParts(one, object) {
		if target, name := referredBy(part); target != nil {
			object.Values[path] = moves.StandIn(c.arrival[target.String()], name)
		}
	}
	return object
}

func (c *comparison) newObject(one *snapshot.Resource) *moves.Object {
	object := objectOf(one, one.At)
	for path, part := range unknownParts(one, object) {
		target, name := referredBy(part)
		if slices.ContainsFunc(part.Causes(), func(cause eval.Cause) bool { return cause.Kind == eval.Failed }) {
			// An expression that fails equals nothing.
			object.Values[path] = moves.StandIn(one.At, path)
		} else if target == nil {
			object.Unknown = append(object.Unknown, path)
		} else if c.At(target.String()).Actions.Create() {
			object.Unknown = append(object.Unknown, path)
			object.References = append(object.References,
				moves.Reference{Argument: snapshot.ArgumentOf(path), To: target, Attribute: name})
		} else {
			object.Values[path] = moves.StandIn(target, name)
		}
	}
	return object
}

func objectOf(one *snapshot.Resource, at addrs.Address) *moves.Object {
	return &moves.Object{
		Address: at, Provider: one.Provider, Configuration: one.ProviderBlock().Account,
		Values: map[string]string{}, Provisioners: one.Provisioners(),
	}
}

// unknownParts gives an object the known parts of its instance, and returns the others. A plan may know those, and
// tell two objects apart by them, so the object also gets what each is made from, unless it is a plain reference.
func unknownParts(one *snapshot.Resource, object *moves.Object) snapshot.Parts {
	parts, unknown := one.Parts(), snapshot.Parts{}
	object.Configured = parts.Arguments()
	for path, part := range parts {
		if text, isKnown := part.Text(); isKnown {
			object.Values[path] = text
			continue
		}
		unknown[path] = part
		if target, _ := referredBy(part); target == nil || len(literalsIn(part)) > 0 {
			object.Values[snapshot.Path(path, "made from")] = moves.Described(ingredientsOf(part))
		}
	}
	return unknown
}

// ingredientsOf lists the literals and the causes of an unknown part, in words that a move of resources leaves alone.
func ingredientsOf(part snapshot.Part) string {
	ingredients := literalsIn(part)
	for _, cause := range part.Causes() {
		if target, name := attributeOf(cause); target != nil {
			ingredients[target.Type()+"."+name] = true
		} else if cause.Address != nil && cause.Address.Last().Kind == addrs.Data {
			ingredients[cause.Address.Last().String()+"."+cause.Part] = true
		} else {
			ingredients[cause.Subject] = true
		}
	}
	return "made from " + strings.Join(slices.Sorted(maps.Keys(ingredients)), ", ")
}

// referredBy returns the one attribute of a managed resource that makes a part unknown. The address is nil otherwise.
// The name has the literals that are joined to the attribute, so that it is equal only for equal values.
func referredBy(part snapshot.Part) (target addrs.Address, name string) {
	causes := part.Causes()
	if len(causes) != 1 {
		return nil, ""
	}
	target, name = attributeOf(causes[0])
	return target, strings.Join(append([]string{name}, slices.Sorted(maps.Keys(literalsIn(part)))...), " ")
}

// attributeOf returns a nil address unless the cause is an attribute of a managed resource.
func attributeOf(cause eval.Cause) (target addrs.Address, name string) {
	if cause.Address == nil || cause.Address.Last().Kind != addrs.Managed || cause.Part == "" {
		return nil, ""
	}
	return cause.Address, cause.Part
}

// literalsIn returns the text of each literal that is in a value, and not only in a condition.
func literalsIn(part snapshot.Part) map[string]bool {
	literals := map[string]bool{}
	for _, source := range part.Contents() {
		// A constructor has the text of the references in it too.
		text := literalOf(source, part.Argument.File)
		if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
			literals[text] = true
		}
	}
	// These are the usual fallbacks of a reference to a resource that can be switched off.
	delete(literals, `""`)
	delete(literals, "null")
	return literals
}

package compare

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// oldObject describes an instance by its arguments. A reference is to where the moved blocks lead its target.
func (t *transition) oldObject(one instance) *moves.Object {
	object := objectOf(one, t.arrival[one.at.String()])
	for path, part := range unknownParts(one, object) {
		if target, name := referredBy(part); target != nil {
			object.Values[path] = moves.StandIn(t.arrival[target.String()], name)
		}
	}
	return object
}

func (t *transition) newObject(one instance, isAdded set) *moves.Object {
	object := objectOf(one, one.at)
	for path, part := range unknownParts(one, object) {
		target, name := referredBy(part)
		if slices.ContainsFunc(part.Causes(), func(cause eval.Cause) bool { return cause.Kind == eval.Failed }) {
			// An expression that fails equals nothing.
			object.Values[path] = moves.StandIn(one.at, path)
		} else if target == nil {
			object.Unknown = append(object.Unknown, path)
		} else if isAdded[target.String()] {
			object.Unknown = append(object.Unknown, path)
			object.References = append(object.References,
				moves.Reference{Argument: moves.ArgumentOf(path), To: target, Attribute: name})
		} else {
			object.Values[path] = moves.StandIn(target, name)
		}
	}
	return object
}

func objectOf(one instance, at addrs.Address) *moves.Object {
	provider := one.block.Provider
	return &moves.Object{
		Address: at, Values: map[string]string{}, Configured: one.parts().Arguments(),
		Provisioners:  moves.ProvisionersOf(one.Instance, one.block),
		Provider:      providerName(one.Scope.Module.Config, provider.Local),
		Configuration: configurationOf(one.Scope.Module, provider),
	}
}

// unknownParts gives an object the known parts of its instance, and returns the others. A plan may know those, and
// tell two objects apart by them, so the object also gets what each is made from, unless it is a plain reference.
func unknownParts(one instance, object *moves.Object) moves.Parts {
	unknown := moves.Parts{}
	for path, part := range one.parts() {
		if text, isKnown := textOfPart(part.Value); isKnown {
			object.Values[path] = text
			continue
		}
		unknown[path] = part
		if target, _ := referredBy(part); target == nil || len(literalsIn(part)) > 0 {
			object.Values[moves.Path(path, "made from")] = moves.Described(ingredientsOf(part))
		}
	}
	return unknown
}

// ingredientsOf lists the literals and the causes of an unknown part, in words that a move of resources leaves alone.
func ingredientsOf(part moves.Part) string {
	ingredients := literalsIn(part)
	for _, cause := range part.Causes() {
		if target, name := attributeOf(cause); target != nil {
			ingredients[target.Type()+"."+name] = true
		} else if _, data, isData := strings.Cut("."+cause.Subject, ".data."); isData {
			ingredients[data] = true
		} else {
			ingredients[cause.Subject] = true
		}
	}
	return "made from " + strings.Join(onlyIn(ingredients, nil), ", ")
}

// configurationOf names the provider block that a module means by a name.
func configurationOf(mod *module.Module, name module.ProviderName) string {
	found := mod.Provider(name)
	return found.Module.Address + "/" + found.Name.Alias
}

// referredBy returns the one attribute of a managed resource that makes a part unknown. The address is nil otherwise.
// The name has the literals that are joined to the attribute, so that it is equal only for equal values.
func referredBy(part moves.Part) (target addrs.Address, name string) {
	causes := part.Causes()
	if len(causes) != 1 {
		return nil, ""
	}
	target, name = attributeOf(causes[0])
	return target, strings.Join(append([]string{name}, onlyIn(literalsIn(part), nil)...), " ")
}

// attributeOf returns a nil address unless the cause is an attribute of a managed resource.
func attributeOf(cause eval.Cause) (target addrs.Address, name string) {
	if cause.Attribute != nil {
		return cause.Attribute.Owner(), cause.Attribute.Name
	}
	// One that its provider decides has only its address.
	target, _ = addrs.Cut(cause.Subject)
	name, isAttribute := strings.CutPrefix(cause.Subject, target.String()+".")
	if !isAttribute || target == nil || target.Last().Kind != addrs.Managed {
		return nil, ""
	}
	return target, name
}

package moves

import (
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/plan/kinds"
)

// NameArguments returns the arguments that can give an object of a type its name.
func NameArguments(typeName string) []string {
	kind := kinds.Of(typeName)
	return slices.Concat(kind.Name, []string{kind.Prefix, "name", "name_prefix"})
}

// uniqueArguments returns the arguments that tell an object from all others. It has none unless it is known what
// the object's name is or, for a setting, what it belongs to.
func uniqueArguments(object *Object) []string {
	kind := kinds.Of(object.Address.Type())
	needed := kind.Name
	if len(needed) == 0 {
		needed = kind.Parent
	}
	isUnknown := func(argument string) bool {
		return object.Values[argument] == "" &&
			!slices.ContainsFunc(object.References, func(r Reference) bool { return r.Argument == argument })
	}
	if len(needed) == 0 || slices.ContainsFunc(needed, isUnknown) {
		return nil
	}
	var arguments []string
	for _, path := range kind.Unique() {
		argument, _, _ := strings.Cut(path, ".")
		arguments = append(arguments, argument)
	}
	if kind.Scope == kinds.Region {
		arguments = append(arguments, "region")
	}
	return arguments
}

// namesDiffer reports whether a new object has a name, and an old one has another.
func namesDiffer(old, added *Object) bool {
	return slices.ContainsFunc(NameArguments(old.Address.Type()), func(name string) bool {
		return added.Values[name] != "" && old.Values[name] != "" && added.Values[name] != old.Values[name]
	})
}

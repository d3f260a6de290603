package moves

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A role is what a value says of the object that has it. Most say nothing: any two keys of 4096 bits are equal.
type role int

const (
	noRole role = iota
	// naming is the role of a name, a path or the tag Name.
	naming
	// describing is the role of the input or the triggers of a utility resource, which has no name.
	describing
)

// namePaths returns where an object of a type can have its name. Kubernetes has it in the block metadata.
func namePaths(typeName string) []string {
	return append(facts.LabelArguments(typeName), snapshot.Path("tags", "Name"), snapshot.Path(snapshot.Path("metadata", "0"), "name"))
}

// identity returns the paths of the known values that can identify an object, each with its role.
func (o *Object) identity() map[string]role {
	if o.roles != nil {
		return o.roles
	}
	o.roles = map[string]role{}
	typeName := o.Address.Type()
	names := namePaths(typeName)
	for path, value := range o.Values {
		argument := snapshot.ArgumentOf(path)
		switch {
		case isBlank(value) || isStandIn(value) || value == "/":
		case argument == "keepers" && isCounterOrDate(value):
			// That says when to make a new secret, and not whose it is.
		case slices.Contains(names, path):
			o.roles[path] = naming
		case facts.IsUtilityInput(typeName, argument):
			o.roles[path] = describing
		}
	}
	return o.roles
}

var versionOrTime = regexp.MustCompile(`^([vV]\d[\d.]*|\d[\d-]*T[\d:.+-]+Z?)$`)

// isCounterOrDate reports whether a text is such as 3, v2, 2024-05-01 or 2024-05-01T00:00:00Z.
func isCounterOrDate(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsLetter) || versionOrTime.MatchString(text)
}

// mayIdentify reports whether a path of the configuration leads to an identifying value or to a reference. It does
// for tags.Name and for tags as a whole, and not for tags.Team.
func (o *Object) mayIdentify(path string) bool {
	for identifying := range o.identity() {
		if snapshot.IsAtOrBelow(identifying, map[string]bool{path: true}) {
			return true
		}
	}
	return o.refersIn(snapshot.ArgumentOf(path))
}

// differing returns a path at which two objects have different values of a role, or "" if there is none.
func differing(old, added *Object, wanted role) string {
	for path, has := range added.identity() {
		if has == wanted && old.identity()[path] == wanted && old.Values[path] != added.Values[path] {
			return path
		}
	}
	return ""
}

// nameHasChanged reports whether an old object has a name, and a new one has another or one that is not known yet.
// A name that the provider makes up is no change, and neither is a copy of an attribute of another new object, since
// the pair of that object tells what it will be.
func nameHasChanged(old, added *Object) bool {
	if differing(old, added, naming) != "" {
		return true
	}
	for path, has := range old.identity() {
		argument := snapshot.ArgumentOf(path)
		if has == naming && added.Configured[argument] && added.isUnknownAt(path) && !added.refersIn(argument) {
			return true
		}
	}
	return false
}

// isPrecious reports whether an object holds data or a secret, so that it must never reach another owner.
func (o *Object) isPrecious() bool {
	return o.HasSecret || facts.IsPrecious(o.Address.Type())
}

// uniqueArguments returns the arguments that tell an object from all others in the cloud. It has none unless it is
// known what the object's name is or, for a setting, what it belongs to.
func uniqueArguments(object *Object) []string {
	kind := facts.Of(object.Address.Type())
	needed := kind.Name
	if len(needed) == 0 {
		needed = kind.Parent
	}
	isUnknown := func(argument string) bool { return object.Values[argument] == "" && !object.refersIn(argument) }
	if len(needed) == 0 || slices.ContainsFunc(needed, isUnknown) {
		return nil
	}
	var arguments []string
	for _, path := range kind.Unique() {
		argument, _, _ := strings.Cut(path, ".")
		arguments = append(arguments, argument)
	}
	if kind.Scope == facts.Region {
		arguments = append(arguments, "region")
	}
	return arguments
}

package moves

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// An Object is an instance of a managed resource: as it exists, or as it is about to be made.
type Object struct {
	// Address is, for one that exists, where the moved blocks of the configuration lead it.
	Address addrs.Address
	// Provider is the provider's source. Configuration names its block, and is empty where that is not known.
	Provider, Configuration string
	// Values has each string, number and bool by its Path. They can be secrets.
	Values map[string]string
	// FromState is set where Values has the attributes that the provider decided, and so needs no StandIn.
	FromState bool
	// Unknown has the paths of a new object at and below which nothing is known.
	Unknown []string
	// References are the unknown parts of a new object that will be copies of other objects' attributes.
	References []Reference
	// Configured has the arguments of a new object that its block sets. The provider decides the others.
	Configured map[string]bool
	// HasSecret is set for an old object with a sensitive value.
	HasSecret bool
	// Provisioners has what snapshot.Resource.Provisioners returns. It is nil where they are not known, as for an object in the state.
	Provisioners map[string]string

	// roles is the result of identity.
	roles map[string]role
}

func (o *Object) refersIn(argument string) bool {
	return slices.ContainsFunc(o.References, func(r Reference) bool { return r.Argument == argument })
}

func (o *Object) isUnknownAt(path string) bool {
	return slices.ContainsFunc(o.Unknown, func(unknown string) bool {
		return snapshot.IsAtOrBelow(path, map[string]bool{unknown: true})
	})
}

// A Reference says that an argument will hold, at any depth, an attribute of another new object.
type Reference struct {
	Argument  string
	To        addrs.Address
	Attribute string
}

// separator is in no value that a user would write. It begins a stand-in, and divides the parts of a signature.
const separator = "\x00"

// StandIn returns a text for an attribute of an object whose value is not at hand, for use in Values.
func StandIn(at addrs.Address, attribute string) string {
	return separator + at.String() + "." + attribute
}

// Described returns a text for use in Values, for a value of which only a description is at hand. Two such values can
// be equal, but they identify nothing.
func Described(description string) string { return separator + description }

// attribute returns what a reference to an attribute gave. It is blank if that was no single value.
func (o *Object) attribute(name string) string {
	if o.FromState {
		return o.Values[name]
	}
	return cmp.Or(o.Values[name], StandIn(o.Address, name))
}

// kind is equal for objects that one can be moved to the other.
func (o *Object) kind() string { return o.Provider + " " + o.Address.Type() }

// isBlank reports whether a value is one that providers store for an argument that is not set.
func isBlank(value string) bool { return value == "" || value == "false" || value == "0" }

// A fact is a value that an object of some kind has in an argument, at any depth.
type fact struct{ kind, argument, value string }

// A demand is what a new object asks of an old one that is to be taken for it.
type demand struct {
	*Object

	// counts says which arguments are compared.
	counts  func(argument string) bool
	unknown map[string]bool
	// known are the values that count, and referred those of the references to paired objects.
	known, referred []fact
	// identifying are those of both that can identify the object.
	identifying []fact
	// loose are the references to objects that are not paired.
	loose []Reference
}

func (d *demand) identifyingArguments() []string {
	arguments := make([]string, len(d.identifying))
	for i, identifying := range d.identifying {
		arguments[i] = identifying.argument
	}
	return arguments
}

// identitySignature is equal for demands with the same identifying values.
func (d *demand) identitySignature() string {
	parts := make([]string, len(d.identifying))
	for i, identifying := range d.identifying {
		parts[i] = identifying.argument + "=" + identifying.value
	}
	slices.Sort(parts)
	return d.kind() + " " + strings.Join(parts, separator+separator)
}

// signature is equal for demands that the same objects meet.
func (d *demand) signature() string {
	var parts []string
	for path, value := range d.Values {
		if d.counts(snapshot.ArgumentOf(path)) && !isBlank(value) {
			parts = append(parts, strconv.Itoa(len(path))+"="+path+value)
		}
	}
	for path := range d.unknown {
		parts = append(parts, "?"+path)
	}
	for _, referred := range d.referred {
		parts = append(parts, ">"+referred.argument+"="+referred.value)
	}
	for _, loose := range d.loose {
		parts = append(parts, "~"+loose.Argument+"="+loose.To.Type()+"."+loose.Attribute)
	}
	slices.Sort(parts)
	return d.kind() + " " + d.Configuration + " " + strings.Join(parts, separator+separator)
}

// agreesWith reports whether the two objects have the same values, wherever those of the new one count and are known.
func (d *demand) agreesWith(old *Object) bool {
	isElsewhere := old.Configuration != "" && d.Configuration != "" && old.Configuration != d.Configuration
	if old.kind() != d.kind() || isElsewhere {
		return false
	}
	for path, value := range d.Values {
		if !isBlank(value) && old.Values[path] != value && d.counts(snapshot.ArgumentOf(path)) {
			return false
		}
	}
	for path, value := range old.Values {
		if !isBlank(value) && d.Values[path] != value && d.counts(snapshot.ArgumentOf(path)) && !snapshot.IsAtOrBelow(path, d.unknown) {
			return false
		}
	}
	return true
}

// has reports whether any value in an argument passes a test.
func (o *Object) has(argument string, test func(value string) bool) bool {
	for path, value := range o.Values {
		if snapshot.ArgumentOf(path) == argument && test(value) {
			return true
		}
	}
	return false
}

func isStandIn(value string) bool { return strings.HasPrefix(value, separator) }

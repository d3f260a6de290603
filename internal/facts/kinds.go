// Package facts has the tables of what guard knows about resource types: which arguments name an object, where that
// name must be unique, whether the object holds data, which types undo each other, and where zones and ranges are.
//
// The rows are model-compiled from the sources that each cloud's file names. To cover another type, add a row.
package facts

import (
	"maps"
	"slices"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A Scope is where two objects with equal names and parents collide.
type Scope int

const (
	// Global is everywhere. It also serves where a parent, such as a project or an ID, is unique everywhere.
	Global Scope = iota
	// Account is one AWS account or Azure subscription.
	Account
	// Region is one region of an AWS account.
	Region
)

// A Clash is what becomes of a second object with the same name and parent.
type Clash int

const (
	// Allowed is for a type of which guard knows no unique name.
	Allowed Clash = iota
	// Refused means that the cloud refuses to create it.
	Refused
	// Checked means that the provider refuses it if it finds the first. Two that are created at once can both succeed,
	// and then share one object.
	Checked
	// Shared means that the cloud can answer with the first object, so that both resources manage that one.
	Shared
	// Overwritten is for a type that owns the whole of one setting of its parent. Each of two undoes the other.
	Overwritten
)

// A Kind is one resource type.
type Kind struct {
	Type string
	// Name has the arguments that name an object, and Parent those that say what it is in. No two objects in a scope
	// have all of these equal. A setting has only a parent. An argument in a nested block has a dot in its path.
	Name, Parent []string
	Scope        Scope
	Clash        Clash
	IgnoresCase  bool
	// Prefix is the argument with which the provider makes up a unique name, if there is one.
	Prefix string
	// NamedLike is another type whose names this one shares.
	NamedLike string
	// IDIsName is set where other resources can refer to the object by either.
	IDIsName bool
	// CheckedIn is a region in which a clash is Checked, and SharedIf a bool argument that makes it Shared.
	CheckedIn, SharedIf string
	// HoldsData is set where destroying the object loses something that the configuration cannot bring back.
	// LosesData has the exceptions.
	HoldsData bool
	// Rivals are the separate resources that an argument of this type undoes.
	Rivals []Rival
}

// A Rival is a type that adds to a collection of which another resource, its owner, sets the whole.
type Rival struct {
	// Inline is the owner's argument or nested block.
	Inline string
	Type   string
	// Refers has the arguments by which the rival names its parent, and To the attributes of the owner that they equal.
	Refers, To []string
	// If and Is limit the rivals to those where an argument has a value.
	If, Is string
	// Adds is the rival's argument, if any, that does no harm where Inline lists its value too.
	Adds string
}

var byType = sync.OnceValue(func() map[string]Kind {
	table := map[string]Kind{}
	for _, kind := range slices.Concat(aws(), google(), azure(), utilities()) {
		table[kind.Type] = kind
	}
	return table
})

// Of returns the row of a managed resource type. A type without a row gets the zero Kind, which claims nothing.
func Of(resourceType string) Kind { return byType()[resourceType] }

// All returns the rows, sorted by type.
func All() []Kind { return lists.Map(slices.Sorted(maps.Keys(byType())), Of) }

// Unique returns the arguments that together tell an object from all others in its scope, or none.
func (k Kind) Unique() []string { return slices.Concat(k.Name, k.Parent) }

// The functions below keep a row to one line.

func unique(clash Clash, resourceType string, scope Scope, name string, parent ...string) Kind {
	return Kind{Type: resourceType, Clash: clash, Scope: scope, Name: []string{name}, Parent: parent}
}

func setting(resourceType string, scope Scope, parent ...string) Kind {
	return Kind{Type: resourceType, Clash: Overwritten, Scope: scope, Parent: parent}
}

func unnamed(resourceType string) Kind { return Kind{Type: resourceType} }

func (k Kind) data() Kind {
	k.HoldsData = true
	return k
}

func (k Kind) anyCase() Kind {
	k.IgnoresCase = true
	return k
}

// prefixed is for a type that has an argument such as name_prefix.
func (k Kind) prefixed() Kind {
	k.Prefix = k.Name[0] + "_prefix"
	return k
}

func (k Kind) like(other string) Kind {
	k.NamedLike = other
	return k
}

func (k Kind) idIsName() Kind {
	k.IDIsName = true
	return k
}

func (k Kind) checkedIn(region string) Kind {
	k.CheckedIn = region
	return k
}

func (k Kind) sharedIf(argument string) Kind {
	k.SharedIf = argument
	return k
}

func (k Kind) against(rivals ...Rival) Kind {
	k.Rivals = rivals
	return k
}

// byID is a rival that has the ID of its owner in one argument.
func byID(inline, rivalType, refers string) Rival {
	return Rival{Inline: inline, Type: rivalType, Refers: []string{refers}, To: []string{"id"}}
}

func (r Rival) where(argument, value string) Rival {
	r.If, r.Is = argument, value
	return r
}

func (r Rival) adding(argument string) Rival {
	r.Adds = argument
	return r
}

// Identifiers returns the attributes by which other resources refer to one of a type.
func Identifiers(resourceType string) []string {
	identifiers := []string{"id", "arn", "self_link", "name"}
	further := map[string]string{
		"aws_sqs_queue": "url", "aws_kms_key": "key_id", "aws_route53_zone": "zone_id", "google_project": "project_id",
	}
	switch kind := Of(resourceType); {
	case kind.IDIsName:
		return append(identifiers, kind.Name...)
	case further[resourceType] != "":
		return append(identifiers, further[resourceType])
	case kind.Clash == Overwritten:
		// The arn of a topic's policy is that of the topic.
		return []string{"id"}
	}
	return identifiers
}

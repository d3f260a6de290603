package facts

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"
)

// An Effect is what a provider plans for an object when one part of it changes.
type Effect int

const (
	// Undecided means that the provider planned nothing that tells.
	Undecided Effect = iota
	// Updates means that each change that was tried was planned in place.
	Updates
	// Replaces means that each change that was tried forced a replacement.
	Replaces
	// ReplacesSometimes means that it depends on the values, as for a disk that can grow but not shrink.
	ReplacesSometimes
)

// And returns what two observations of one part amount to.
func (e Effect) And(other Effect) Effect {
	switch {
	case e == Undecided:
		return other
	case other == Undecided || other == e:
		return e
	}
	return ReplacesSometimes
}

// A Direction is a kind of change to a value.
type Direction int

const (
	// Raised is from a number to a greater one, or from false to true. Lowered is the reverse.
	Raised Direction = iota
	Lowered
	// FromNull is for an argument that gets a value, and ToNull for one that loses it.
	FromNull
	ToNull
	// Otherwise is any other change, such as from one string to another, or to a value that is unknown.
	Otherwise
)

// DirectionOf takes two values of one type, without marks, that differ.
func DirectionOf(before, after cty.Value) Direction {
	switch {
	case !before.IsKnown() || !after.IsKnown():
		return Otherwise
	case before.IsNull():
		return FromNull
	case after.IsNull():
		return ToNull
	case before.Type() == cty.Bool && after.Type() == cty.Bool:
		if after.True() {
			return Raised
		}
		return Lowered
	case before.Type() == cty.Number && after.Type() == cty.Number:
		if after.GreaterThan(before).True() {
			return Raised
		}
		return Lowered
	}
	return Otherwise
}

// A TypeBehaviour is how a provider plans changes to the objects of one resource type. It is shared, so do not change it.
type TypeBehaviour struct {
	// ProviderVersion is the release that was asked.
	ProviderVersion string
	// IsAnswered is false if the provider refused every plan. The parts then have only what the schema says.
	IsAnswered bool
	// IsLegacy is set for a type that is written with the older plugin SDK. That mostly takes "", 0, false and an empty
	// collection for null, so a change between those is usually none, unless the part has a Default.
	IsLegacy bool
	// Parts has the top-level attributes and blocks.
	Parts map[string]*Part
}

// A Part is an attribute or a nested block.
type Part struct {
	// Effect is that of changing an attribute, or of adding or removing a block.
	Effect Effect
	// ByDirection tells more where Effect is ReplacesSometimes. EffectOf reads it.
	ByDirection [Otherwise + 1]Effect
	// IsSet says that the order of the elements or blocks means nothing.
	IsBlock, IsSet bool
	// IsComputed says that the provider fills it in, so that leaving it out keeps what is there, or else gives Default.
	IsComputed  bool
	IsReadOnly  bool
	IsWriteOnly bool
	// UnknownAfterUpdate says that an update in place of some other argument can make it unknown or change it, as with
	// the latest_version of a launch template.
	UnknownAfterUpdate bool
	// IsIgnored says that changing it plans nothing by itself, as with the timeouts of the older SDK. It only goes along
	// with an update of something else.
	IsIgnored bool
	// IsAbridged is set for a block whose parts the catalog leaves out. A few schemas, such as that of a web ACL, nest
	// hundreds of thousands.
	IsAbridged bool
	// Default is what a plan gives an argument that is left out. It is cty.NilVal if that is null or unknown.
	Default cty.Value
	// Type is that of an attribute. It is cty.NilType for a block.
	Type cty.Type
	// Parts has those of a block. An argument that holds objects has them too, such as the ingress of a security group,
	// which can be written as blocks. Its Effect is then that of adding or removing one object.
	Parts map[string]*Part
}

// Part returns an attribute or a nested block by its names with no indexes, as in Part("root_block_device", "encrypted").
// It is nil if the schema lacks it, or if t is nil. Everything inside an abridged block is undecided, and of any type.
func (t *TypeBehaviour) Part(path ...string) *Part {
	if t == nil || len(path) == 0 {
		return nil
	}
	part := t.Parts[path[0]]
	for _, name := range path[1:] {
		if part == nil {
			return nil
		}
		if part.IsAbridged {
			return &Part{Type: cty.DynamicPseudoType}
		}
		part = part.Parts[name]
	}
	return part
}

// EffectOf returns the effect of one change, which can be more exact than Effect: a google_compute_disk is updated when
// its size rises, and replaced when it falls. The values are as for DirectionOf.
func (p *Part) EffectOf(before, after cty.Value) Effect {
	if !before.IsWhollyKnown() || !after.IsWhollyKnown() {
		return p.Effect
	}
	return cmp.Or(p.ByDirection[DirectionOf(before, after)], p.Effect)
}

package eval

import (
	"iter"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// A Value is a cty value that remembers how it came about, part by part. Causes asks it why it is unknown, Sources
// where it is written, and Basis what it rests on.
//
// It is one of three things: a structure, whose parts find gives; a copy of another value; or the result of an
// operation on its inputs. The cty value never changes, and can have the marks of this package.
type Value struct {
	cty.Value

	// find returns a part of a structure, or nil. An unknown value can have it too: a resource is unknown as a whole,
	// for lack of its schema, and still has attributes that are known.
	find func(at slot) *Value
	// copyOf is the same value at an earlier step, or before a conversion.
	copyOf *Value
	// original, if it is set, is the answer of Original.
	original *Value
	inputs   []*Value
	// guards chose the value, or decided which parts it has, but are not in it. The guard of var.a ? 1 : 2 is var.a.
	guards []*Value

	// step is set where the value gets a name.
	step *Step
	// written is set for a literal and for a constructor. constant says that all inside it is literal too.
	written  *hcl.Range
	constant bool
	basis    Basis
	// builtBy is set for text in which the inputs can be told apart.
	builtBy textOperation
	// cause is set for a value that is unknown in itself, and not through its inputs.
	cause *Cause
	// outputsOf is set for the object that holds the outputs of a module instance.
	outputsOf *Scope
	// otherRoot is the same for the outputs of another root module.
	otherRoot *Outputs
	// key is set, in a dialect, for an attribute whose name is written out.
	key *writtenKey
	// attribute is set for an attribute of a resource that is unknown.
	attribute *Attribute
	// regroups has the values whose members this one holds, in some order. sort([a.id, b.id]) is unknown as a whole, and
	// this is how Members can still tell that it has those two IDs.
	regroups []*Value
	// made says how a value that is not wholly known is made, for its Recipe.
	made *making

	// These are worked out when they are first needed.
	parts     *partTable
	positions map[string]slot
	outline   *Value
	size      int
	causes    causeSummary
	// isPlain is set once the parts are known to have no marks.
	isPlain bool
	// isKnownInFull is the answer of IsWhollyKnown, and isSettled says that it has been worked out.
	isKnownInFull, isSettled bool
	// wholeBasis is the answer of Basis, and hasWholeBasis says that it has been worked out.
	wholeBasis    Basis
	hasWholeBasis bool
}

// A slot is where a part is: under a name in a map or an object, or at a position in anything else.
type slot struct {
	name     string
	position int
}

// A partTable has the parts of a value that have been asked for, and can be nil. Most values are asked for one or two,
// and the smallest map is larger than a Value.
type partTable struct {
	few  []placedPart
	more map[slot]*Value
}

type placedPart struct {
	at   slot
	part *Value
}

func (t *partTable) get(at slot) *Value {
	if t == nil {
		return nil
	}
	for _, placed := range t.few {
		if placed.at == at {
			return placed.part
		}
	}
	return t.more[at]
}

func (t *partTable) with(at slot, part *Value) *partTable {
	const few = 8
	switch {
	case t == nil:
		return &partTable{few: []placedPart{{at, part}}}
	case len(t.few) < few:
		t.few = append(t.few, placedPart{at, part})
	case t.more == nil:
		t.more = map[slot]*Value{at: part}
	default:
		t.more[at] = part
	}
	return t
}

func named(name string) slot { return slot{name: name, position: -1} }

func (s slot) isNamed() bool { return s.position < 0 }

func isKeyed(ty cty.Type) bool { return ty.IsMapType() || ty.IsObjectType() }

func isOrdered(ty cty.Type) bool { return ty.IsListType() || ty.IsTupleType() }

func computed(value cty.Value, inputs ...*Value) *Value { return &Value{Value: value, inputs: inputs} }

func tupleOf(elements []*Value) *Value {
	values := make([]cty.Value, len(elements))
	size := 1
	for i, element := range elements {
		values[i], size = element.Value, size+element.measure()
	}
	return &Value{Value: cty.TupleVal(values), find: byPosition(elements), size: size}
}

func byPosition(elements []*Value) func(slot) *Value {
	return func(at slot) *Value {
		if at.isNamed() || at.position >= len(elements) {
			return nil
		}
		return elements[at.position]
	}
}

func objectOf(attributes map[string]*Value) *Value {
	values := make(map[string]cty.Value, len(attributes))
	size := 1
	for name, attribute := range attributes {
		values[name], size = attribute.Value, size+attribute.measure()
	}
	return &Value{Value: cty.ObjectVal(values), find: func(at slot) *Value { return attributes[at.name] }, size: size}
}

// as returns a copy that has another cty value: the same after a conversion, or with other marks.
func (v *Value) as(value cty.Value, guards ...*Value) *Value {
	return &Value{Value: value, copyOf: v, guards: guards}
}

// through returns a copy that has passed a step.
func (v *Value) through(step *Step) *Value {
	return &Value{Value: v.Value, copyOf: v, original: v.Original(), step: step}
}

// IsWhollyKnown is that of cty. It remembers its answer, since it is asked again at every step of a value's history.
func (v *Value) IsWhollyKnown() bool {
	if !v.isSettled {
		v.isKnownInFull = v.IsKnown() &&
			(v.constant || v.copyOf != nil && v.copyOf.IsWhollyKnown() || v.Value.IsWhollyKnown())
		v.isSettled = true
	}
	return v.isKnownInFull
}

// plain returns the cty value without its own marks. Its parts keep theirs.
func (v *Value) plain() cty.Value {
	value, _ := v.Unmark()
	return value
}

// hasParts reports whether the value is a known collection or structure.
func (v *Value) hasParts() bool { return v.IsKnown() && !v.IsNull() && v.plain().CanIterateElements() }

// isUnknownResource reports whether the value is a resource, of which attributes can be read although it is unknown.
func (v *Value) isUnknownResource() bool {
	for ; v != nil && !v.IsKnown(); v = v.copyOf {
		if v.find != nil {
			return true
		}
	}
	return false
}

// has reports whether a known map, object, list or tuple has a part at a slot.
func (v *Value) has(at slot) bool {
	switch ty := v.Type(); {
	case !v.IsKnown() || v.IsNull():
		return false
	case ty.IsObjectType():
		return at.isNamed() && ty.HasAttribute(at.name)
	case ty.IsMapType():
		return at.isNamed() && v.plain().HasIndex(cty.StringVal(at.name)).True()
	default:
		return isOrdered(ty) && !at.isNamed() && at.position < v.plain().LengthInt()
	}
}

// at returns the part at a slot that the value has. The part lacks the marks of the whole.
func (v *Value) at(place slot) *Value {
	if part := v.parts.get(place); part != nil {
		return part
	}
	switch whole := v.plain(); {
	case !whole.IsKnown():
		return v.resourceAttribute(place.name)
	case whole.Type().IsObjectType():
		return v.part(place, whole.GetAttr(place.name))
	case place.isNamed():
		return v.part(place, whole.Index(cty.StringVal(place.name)))
	default:
		return v.part(place, whole.Index(cty.NumberIntVal(int64(place.position))))
	}
}

// resourceAttribute returns an attribute of a resource, which can have passed through variables with types.
func (v *Value) resourceAttribute(name string) *Value {
	want := cty.DynamicPseudoType
	if v.Type().IsObjectType() {
		want = v.Type().AttributeType(name)
	}
	part := v.part(named(name), cty.UnknownVal(want))
	if part.copyOf != nil {
		converted, err := convert.Convert(part.copyOf.Value, want)
		// A conversion on the way can have put a default in the place of a null.
		if err == nil && (!converted.IsNull() || v.find != nil || v.copyOf.Type().Equals(v.Type())) || want == cty.DynamicPseudoType {
			part.Value = converted
		}
	}
	return part
}

// part gives a part of the cty value the history of that part alone, where that can be told.
func (v *Value) part(at slot, value cty.Value) *Value {
	if part := v.parts.get(at); part != nil {
		return part
	}
	part := &Value{Value: value, step: v.step, guards: v.guards, basis: v.basis}
	part.isPlain = v.isPlain
	part.isSettled, part.isKnownInFull = v.isKnownInFull, v.isKnownInFull
	if v.find != nil {
		part.copyOf = v.find(at)
	} else if v.copyOf != nil {
		part.copyOf = v.copyOf.counterpart(v.Type(), at, value)
	}
	if part.copyOf == nil {
		part.inputs, part.written = v.inputs, v.written
		if v.copyOf != nil {
			part.inputs = []*Value{v.copyOf.holderOf(value)}
		}
	}
	v.passMaking(part, at)
	v.parts = v.parts.with(at, part)
	return part
}

// counterpart follows a part back through a conversion. v is the value before it was converted to a type, and at and
// value are a part of the result. A list that became a set has other positions, so there the element is found by its
// text. It returns nil for a part that v lacks, such as the default of an optional attribute.
func (v *Value) counterpart(converted cty.Type, at slot, value cty.Value) *Value {
	switch {
	case at.isNamed() && v.isResourceWith(at.name):
		return v.at(at)
	case !v.hasParts():
		return nil
	case v.Type().IsSetType() && v.Type().Equals(converted):
		return v.part(at, value)
	case v.Type().IsSetType() || converted.IsSetType():
		return v.elementEqualTo(value)
	case v.has(at):
		return v.at(at)
	}
	return nil
}

// holderOf returns what a part without a counterpart depends on. The default of an optional attribute is there because
// the object lacks that key, so it depends on the shape alone. Any other part may come from anywhere in the value.
func (v *Value) holderOf(part cty.Value) *Value {
	if isKeyed(v.Type()) && part.IsWhollyKnown() {
		return v.shape()
	}
	return v
}

// elementEqualTo finds a string among the elements. That is how an element is followed where positions change.
func (v *Value) elementEqualTo(value cty.Value) *Value {
	if v.positions == nil {
		v.positions = map[string]slot{}
		for at, element := range v.slots() {
			if text, isText := textOf(element.Value); isText {
				v.positions[text] = at
			}
		}
	}
	text, isText := textOf(value)
	if at, found := v.positions[text]; isText && found {
		return v.parts.get(at)
	}
	return nil
}

// textOf returns a known string, whatever its marks.
func textOf(value cty.Value) (text string, isText bool) {
	if value, _ = value.Unmark(); value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

// slots yields the parts of a value for which hasParts holds, in cty's order.
func (v *Value) slots() iter.Seq2[slot, *Value] {
	return func(yield func(slot, *Value) bool) {
		for at, element := range v.plainSlots() {
			if !yield(at, v.part(at, element)) {
				return
			}
		}
	}
}

// plainSlots is slots without the histories.
func (v *Value) plainSlots() iter.Seq2[slot, cty.Value] {
	return func(yield func(slot, cty.Value) bool) {
		keyed, position := isKeyed(v.Type()), 0
		for key, element := range v.plain().Elements() {
			at := slot{position: position}
			if position++; keyed {
				at = named(key.AsString())
			}
			if !yield(at, element) {
				return
			}
		}
	}
}

// Elements returns the parts of a known collection or structure, in cty's order, without the marks of the whole.
// Any other value has none.
func (v *Value) Elements() []*Value {
	if !v.hasParts() {
		return nil
	}
	elements := make([]*Value, 0, v.plain().LengthInt())
	for _, element := range v.slots() {
		elements = append(elements, element)
	}
	return elements
}

// keyOf returns the key that a for expression or a for_each gives with an element.
func (v *Value) keyOf(at slot, element *Value) *Value {
	switch {
	case v.Type().IsSetType():
		return element
	case at.isNamed():
		// A key is written on the line where its element begins, so the whole must not be a nearer source than that.
		return computed(cty.StringVal(at.name), element.shape(), computed(cty.True, v.shape()))
	}
	return computed(cty.NumberIntVal(int64(at.position)), v.shape())
}

// shape returns a stand-in for which keys and how many elements the value has, and whether it is null. length([a.id])
// takes the shape of the list as its input, and so does not seem to depend on the ID. The cty value of a shape means
// nothing, except that it is known if the keys and the length are.
func (v *Value) shape() *Value {
	if v.find == nil && v.copyOf == nil || !v.IsKnown() || v.Type().IsSetType() {
		return v
	}
	if v.outline == nil {
		v.outline = &Value{Value: cty.True, step: v.step, written: v.written, basis: v.basis, inputs: v.guards}
		if v.find == nil {
			v.outline.inputs, v.outline.guards = []*Value{v.copyOf.shape()}, v.guards
		}
	}
	return v.outline
}

// Leaves returns the strings, numbers and bools in a value, at any depth. They can be unknown or null.
func (v *Value) Leaves() (leaves []*Value) {
	if v.Type().IsPrimitiveType() {
		return []*Value{v}
	}
	for _, element := range v.Elements() {
		leaves = append(leaves, element.Leaves()...)
	}
	return leaves
}

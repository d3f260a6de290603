package inputs

import (
	"maps"
	"slices"
	"strconv"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// maxPositions bounds the elements that are traced one by one. Any more are traced together.
const maxPositions = 256

type kind int

const (
	// opaque is a scalar, or anything that the tracer cannot follow. It contains no key.
	opaque kind = iota
	// constant is a string or a whole number, which can select an attribute or an element.
	constant
	// mapping is an object or a map.
	mapping
	// sequence is a tuple or a list.
	sequence
	set
	// choice is any one of several values.
	choice
	// fileText is the result of the function file.
	fileText
	// undecodable is the result of decoding a file that does not parse.
	undecodable
)

// A value is what the tracer knows of an expression's result: which keys it can contain, and where.
// Values share their parts, so every walk must remember what it has visited.
type value struct {
	kind kind
	// text is that of a constant, and fields are those of a mapping.
	text   string
	fields map[string]field
	// elements are those of a sequence whose positions are known.
	elements []*value
	// rest stands for all the elements whose key or position is not known. It can be nil.
	rest *value
	// options are those of a choice. None of them is a choice itself.
	options []*value
	// document is set for fileText, and problem for undecodable.
	document *document
	problem  *diag.Diagnostic
	// declaredBy is the object type that gave a mapping its attributes, if one did.
	declaredBy *slot
	// asked has the names that are read from a mapping, whether it has them or not.
	asked map[string]bool

	used, glanced, exported bool
}

// A field is one attribute of a mapping.
type field struct {
	// keys are the places that the name comes from. There are several after a merge, and none for a computed name.
	keys  []*key
	value *value
	// maybe is set where the mapping can also lack the attribute.
	maybe bool
}

// unknown is shared by all audits, so nothing may write to it.
var unknown = &value{kind: opaque, used: true, glanced: true, exported: true}

// null is opaque too, but unlike unknown it is certain to have no attribute and no element. So it cannot excuse a read
// that the type beside it lacks, as in try(var.rule.filter, null)[*].
var null = &value{kind: opaque, used: true, glanced: true, exported: true}

func constantOf(text string) *value { return &value{kind: constant, text: text} }

func newMapping() *value { return &value{kind: mapping, fields: map[string]field{}} }

func listOf(elements ...*value) *value { return &value{kind: sequence, rest: anyOf(elements...)} }

// anyOf returns a value that can be any of the given ones. It skips nil.
func anyOf(values ...*value) *value {
	if len(values) == 1 && values[0] != nil {
		return values[0]
	}
	var options []*value
	for _, v := range values {
		if v != nil {
			options = append(options, v.alternatives()...)
		}
	}
	switch options = lists.Distinct(options); len(options) {
	case 0:
		return unknown
	case 1:
		return options[0]
	default:
		return &value{kind: choice, options: options}
	}
}

func (v *value) alternatives() []*value {
	if v.kind == choice {
		return v.options
	}
	return []*value{v}
}

// hasPositions reports whether the value is one sequence, with every element in a known position.
func (v *value) hasPositions() bool { return v.kind == sequence && v.rest == nil }

// parts returns the values directly inside this one, in a stable order.
func (v *value) parts() []*value {
	parts := slices.Concat(v.options, v.elements)
	for _, name := range slices.Sorted(maps.Keys(v.fields)) {
		parts = append(parts, v.fields[name].value)
	}
	if v.rest != nil {
		parts = append(parts, v.rest)
	}
	return parts
}

// use records that the whole value goes where any part of it could matter.
func (v *value) use() {
	if v.used {
		return
	}
	v.used = true
	if v.kind == fileText {
		v.document.usedAsText = true
	}
	for _, f := range v.fields {
		f.read()
	}
	for _, part := range v.parts() {
		part.use()
	}
}

// export records that the value is an output which this configuration does not read. Another caller of the module
// could read it, so the keys that the module itself writes or declares have a purpose.
func (v *value) export() {
	if v.exported {
		return
	}
	v.exported = true
	for _, f := range v.fields {
		for _, k := range f.keys {
			k.exported = true
			if k.written != nil {
				k.written.used = true
			}
		}
	}
	for _, part := range v.parts() {
		part.export()
	}
}

// glance records that a value's own keys are counted or listed, which reads none of them.
func (v *value) glance() {
	for _, option := range v.alternatives() {
		for _, f := range option.fields {
			for _, k := range f.keys {
				k.glanced = true
			}
		}
	}
}

// glanceDeep is glance for the keys at every depth.
func (v *value) glanceDeep() {
	if v.glanced {
		return
	}
	v.glanced = true
	v.glance()
	for _, part := range v.parts() {
		part.glanceDeep()
	}
}

// ask records that an attribute of a mapping is read by name.
func (v *value) ask(name string) {
	if v.asked == nil {
		v.asked = map[string]bool{}
		for _, f := range v.fields {
			for _, k := range f.keys {
				k.askedOf = append(k.askedOf, v)
			}
		}
	}
	v.asked[name] = true
}

func (f field) read() {
	for _, k := range f.keys {
		k.used = true
	}
}

// get reads an attribute, or an element by its position.
func (v *value) get(name string) *value {
	var results []*value
	position, isPosition := positionOf(name)
	for _, option := range v.alternatives() {
		f, exists := option.fields[name]
		if len(option.fields) > 0 && !isPosition {
			option.ask(name)
		}
		if element := option.rest; element != nil && element.declaredBy != nil && element.declaredBy.attributes[name] != nil {
			element.declaredBy.takenForKeys[name] = true
		}
		switch {
		case exists:
			f.read()
			results = append(results, f.value)
		case isPosition && position < len(option.elements):
			results = append(results, option.elements[position])
		case option.kind == undecodable:
			results = append(results, option)
		case option.rest == nil && option != null:
			results = append(results, unknown)
		}
		results = append(results, option.rest)
	}
	return anyOf(results...)
}

func positionOf(name string) (position int, isPosition bool) {
	if name == "" || name[0] < '0' || name[0] > '9' {
		return 0, false
	}
	position, err := strconv.Atoi(name)
	return position, err == nil
}

// index is get for a key that may not be known.
func (v *value) index(by *value) *value {
	if by.kind == constant {
		return v.get(by.text)
	}
	return joined(v.iterate()).value
}

// An entry is one step of an iteration.
type entry struct{ key, value *value }

// iterate reads the keys of a collection, but not those inside its elements. It returns at least one entry.
func (v *value) iterate() []entry {
	var entries []entry
	for _, option := range v.alternatives() {
		for _, name := range slices.Sorted(maps.Keys(option.fields)) {
			option.fields[name].read()
			entries = append(entries, entry{constantOf(name), option.fields[name].value})
		}
		for _, element := range option.elements {
			entries = append(entries, entry{unknown, element})
		}
		switch {
		case option.kind == set:
			entries = append(entries, entry{option.rest, option.rest})
		case option.rest != nil:
			entries = append(entries, entry{unknown, option.rest})
		case option.kind == undecodable:
			entries = append(entries, entry{unknown, option})
		case option.kind != mapping && option.kind != sequence && option != null:
			entries = append(entries, entry{unknown, unknown})
		}
	}
	if len(entries) == 0 {
		return []entry{{unknown, unknown}}
	}
	return entries
}

// joined returns one entry that stands for all.
func joined(entries []entry) entry {
	keys, values := []*value{unknown}, make([]*value, len(entries))
	for i, e := range entries {
		if values[i] = e.value; e.key.kind != constant {
			keys = append(keys, e.key)
		}
	}
	return entry{anyOf(keys...), anyOf(values...)}
}

package inputs

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A slot is one level of a variable's type, in one module call. It receives every value that can arrive there, and
// then gives the one value that the module sees.
type slot struct {
	*tracer

	module *module.Module
	// variable reads var.groups, and path var.groups[*].disks[*].
	variable, path string
	// kind is opaque for a type that keeps a value as it is, such as any or map(string).
	kind kind
	// attributes is not nil for an object type. element is set for a collection type, and elements for a tuple type.
	attributes map[string]*attribute
	element    *slot
	elements   []*slot

	// received has the values that have arrived. In an opaque slot, each has its copy.
	received map[*value]*value
	// kept has the copies of the outermost values that arrived in an opaque slot.
	kept []*value
	// dropped has the names that an object type has dropped.
	dropped []string
	// takenForKeys has the attributes of an object type that are read from the collection of such objects.
	takenForKeys map[string]bool
}

// address is that of the module, or of the root module's variable.
func (s *slot) address() string { return cmp.Or(s.module.Address, s.variable) }

// name reads "var.groups[*] in module.pool".
func (s *slot) name() string {
	if s.module.Address == "" {
		return s.path
	}
	return s.path + " in " + s.module.Address
}

func compareSlots(a, b *slot) int {
	return cmp.Or(cmp.Compare(a.address(), b.address()), cmp.Compare(a.path, b.path))
}

// An attribute is one that an object type declares.
type attribute struct {
	*slot

	// key continues all the keys that the attribute accepts.
	key      *key
	optional bool
}

// newSlot reads a type from its syntax, which has the places of its attributes and of their defaults.
func (s *scope) newSlot(variable, path string, typeExpr hcl.Expression) *slot {
	made := &slot{tracer: s.tracer, module: s.module, variable: variable, path: path}
	if typeExpr == nil {
		return made
	}
	call, diags := hcl.ExprCall(typeExpr)
	if diags.HasErrors() || len(call.Arguments) != 1 {
		return made
	}
	switch inner := call.Arguments[0]; call.Name {
	case "object":
		made.kind, made.attributes, made.takenForKeys = mapping, map[string]*attribute{}, map[string]bool{}
		pairs, _ := hcl.ExprMap(inner)
		for _, pair := range pairs {
			s.addAttribute(made, pair)
		}
	case "tuple":
		made.kind = sequence
		elements, _ := hcl.ExprList(inner)
		for i, element := range elements {
			made.elements = append(made.elements, s.newSlot(variable, path+"["+strconv.Itoa(i)+"]", element))
		}
	case "set":
		made.kind, made.element = set, s.newSlot(variable, path+"[*]", inner)
	case "list", "map":
		if element := s.newSlot(variable, path+"[*]", inner); element.kind != opaque {
			if made.kind, made.element = sequence, element; call.Name == "map" {
				made.kind = mapping
			}
		}
	}
	return made
}

func (s *scope) addAttribute(object *slot, pair hcl.KeyValuePair) {
	name := cty.NormalizeString(hcl.ExprAsKeyword(pair.Key))
	declaration := s.keyAt(name, pair.Key.Range(), origin{inPackage: s.inPackage, inType: true}, nil)
	added := &attribute{key: &key{written: declaration, arrivedIn: object}}
	declaration.next = append(declaration.next, added.key)

	arguments := []hcl.Expression{pair.Value}
	call, diags := hcl.ExprCall(pair.Value)
	if !diags.HasErrors() && call.Name == "optional" && len(call.Arguments) > 0 {
		added.optional, arguments = true, call.Arguments
	}
	added.slot = s.newSlot(object.variable, object.path+"."+name, arguments[0])
	if len(arguments) > 1 {
		added.receive(s.defaultValue(arguments[1]))
	}
	object.attributes[name] = added
}

// receive converts a value to the slot's type, and records which keys that accepts and which it drops.
func (s *slot) receive(v *value) {
	if _, seen := s.received[v]; seen || v.kind == opaque || v.kind == constant {
		return
	}
	if s.received == nil {
		s.received = map[*value]*value{}
	}
	if s.kind == opaque {
		s.kept = append(s.kept, s.copy(v))
		return
	}
	s.received[v] = nil

	switch {
	case v.kind == choice:
		for _, option := range v.options {
			s.receive(option)
		}
	case v.kind == undecodable:
		s.pass.CannotRead(*v.problem)
	case v.kind == fileText || (v.kind == mapping) != (s.kind == mapping):
		v.use()
	case s.attributes != nil:
		s.receiveObject(v)
	case s.element != nil:
		s.element.receive(v.index(unknown))
	case v.hasPositions() && len(v.elements) == len(s.elements):
		for i, element := range v.elements {
			s.elements[i].receive(element)
		}
	default:
		v.use()
	}
}

func (s *slot) receiveObject(object *value) {
	for _, name := range slices.Sorted(maps.Keys(object.fields)) {
		given, declared := object.fields[name], s.attributes[name]
		for _, k := range given.keys {
			if declared == nil {
				k.drops = append(k.drops, drop{object, s})
			} else {
				k.next = append(k.next, declared.key)
			}
		}
		if declared != nil {
			declared.receive(given.value)
		} else {
			s.dropped = append(s.dropped, name)
		}
	}
	if object.rest != nil {
		// Any attribute of the type could be the one that gets it.
		object.rest.use()
	}
}

// copy returns a value of the same structure, in which each key is continued by a new one.
func (s *slot) copy(v *value) *value {
	if copied := s.received[v]; copied != nil {
		return copied
	}

	// A scalar is not kept: another run can give the variable another value.
	copied := unknown
	switch v.kind {
	case fileText:
		v.use()
	case undecodable:
		s.pass.CannotRead(*v.problem)
	case choice:
		copied = anyOf(lists.Map(v.options, s.copy)...)
	case mapping, sequence, set:
		copied = &value{kind: v.kind, fields: make(map[string]field, len(v.fields)), elements: lists.Map(v.elements, s.copy)}
		for name, f := range v.fields {
			next := &key{arrivedIn: s, object: copied}
			for _, k := range f.keys {
				k.next = append(k.next, next)
			}
			copied.fields[name] = field{keys: []*key{next}, value: s.copy(f.value), maybe: f.maybe}
		}
		if v.rest != nil {
			copied.rest = s.copy(v.rest)
		}
	}
	s.received[v] = copied
	return copied
}

// result returns what the module sees, once all values have been received.
func (s *slot) result() *value {
	if s.kind == opaque {
		return anyOf(append(s.kept, unknown)...)
	}
	converted := &value{kind: s.kind, fields: make(map[string]field, len(s.attributes))}
	if s.attributes != nil {
		converted.declaredBy = s
	}
	for name, declared := range s.attributes {
		converted.fields[name] = field{keys: []*key{declared.key}, value: declared.result(), maybe: declared.optional}
	}
	converted.elements = lists.Map(s.elements, (*slot).result)
	if s.element != nil {
		converted.rest = s.element.result()
	}
	return converted
}

package finding

import (
	"iter"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A Path leads from a value to one of its parts. Siblings share memory, so clone one before keeping it.
type Path []step

type step struct {
	kind  stepKind
	name  string
	index int
	// hidden is set for a key that no message may show.
	hidden bool
}

type stepKind int

const (
	attributeStep stepKind = iota
	keyStep
	indexStep
	memberStep
)

// Attribute continues the path to an object's attribute.
func (p Path) Attribute(name string) Path { return append(p, step{kind: attributeStep, name: name}) }

// Key continues the path to a map's element.
func (p Path) Key(key string) Path { return append(p, step{kind: keyStep, name: key}) }

// Index continues the path to an element of a list or a tuple.
func (p Path) Index(index int) Path { return append(p, step{kind: indexStep, index: index}) }

// Member continues the path to any element of a set, whose only key is its value.
func (p Path) Member() Path { return append(p, step{kind: memberStep}) }

// Hiding returns the path with its last key left out of its text, if hides says so.
func (p Path) Hiding(hides func(key string) bool) Path {
	if last := &p[len(p)-1]; hides != nil && (last.kind == attributeStep || last.kind == keyStep) {
		last.hidden = hides(last.name)
	}
	return p
}

// Located reports whether the path says more than "the value" or "one of its members".
func (p Path) Located() bool { return len(p) > 1 || len(p) == 1 && p[0].kind != memberStep }

// String writes the path as Terraform code would, to begin a sentence.
func (p Path) String() string {
	if len(p) == 0 {
		return "The value"
	}
	var text strings.Builder
	for _, step := range p {
		switch {
		case step.kind == memberStep || step.hidden:
			text.WriteString("[*]")
		case step.kind == indexStep:
			text.WriteString("[" + strconv.Itoa(step.index) + "]")
		case step.kind == keyStep || !IsIdentifier(step.name):
			text.WriteString("[" + strconv.Quote(step.name) + "]")
		case text.Len() == 0:
			text.WriteString(step.name)
		default:
			text.WriteString("." + step.name)
		}
	}
	return text.String()
}

// toCty returns a copy that can be kept. The key of a set's element is unknown, since it would be the value itself.
func (p Path) toCty() cty.Path {
	path := make(cty.Path, len(p))
	for i, step := range p {
		switch step.kind {
		case attributeStep:
			path[i] = cty.GetAttrStep{Name: step.name}
		case keyStep:
			path[i] = cty.IndexStep{Key: cty.StringVal(step.name)}
		case indexStep:
			path[i] = cty.IndexStep{Key: cty.NumberIntVal(int64(step.index))}
		case memberStep:
			path[i] = cty.IndexStep{Key: cty.DynamicVal}
		}
	}
	return path
}

// IsIdentifier is hclsyntax.ValidIdentifier, for where many names are asked about.
func IsIdentifier(name string) bool {
	// HCL runs its whole scanner to answer, so spare it the usual names.
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" || hclsyntax.ValidIdentifier(name)
}

// Parts yields the elements or attributes of a known collection, tuple or object, each with its path.
func Parts(at Path, value cty.Value) iter.Seq2[Path, cty.Value] {
	return func(yield func(Path, cty.Value) bool) {
		ty := value.Type()
		at := at.Member() // One step, rewritten for each part.
		last := &at[len(at)-1]
		for i, parts := 0, value.ElementIterator(); parts.Next(); i++ {
			key, part := parts.Element()
			switch {
			case ty.IsObjectType():
				*last = step{kind: attributeStep, name: key.AsString()}
			case ty.IsMapType():
				*last = step{kind: keyStep, name: key.AsString()}
			case !ty.IsSetType():
				*last = step{kind: indexStep, index: i}
			}
			if !yield(at, part) {
				return
			}
		}
	}
}

// Leaves calls visit on each string, number, bool and unknown in a value, at any depth. It skips nulls.
func Leaves(value cty.Value, visit func(Path, cty.Value)) { leaves(nil, value, visit) }

func leaves(at Path, value cty.Value, visit func(Path, cty.Value)) {
	switch {
	case value.IsNull():
	case !value.IsKnown() || value.Type().IsPrimitiveType():
		visit(at, value)
	default:
		for at, part := range Parts(at, value) {
			leaves(at, part, visit)
		}
	}
}

package eval

import "github.com/zclconf/go-cty/cty"

type mark string

// A value with any of these marks may be a secret.
const (
	// Sensitive marks a value that comes from a sensitive variable or output, or from the function sensitive.
	Sensitive mark = "sensitive"
	// Ephemeral marks a value that comes from an ephemeral variable, output or resource.
	Ephemeral mark = "ephemeral"
	// disputed marks a value that only some releases of the engines hide, such as one that a secret has chosen.
	disputed mark = "disputed"
	// BesideSensitive marks the result of a conditional whose condition or other branch is sensitive. Terraform 1.5
	// takes it for a plain value, and releases from 1.8 on for a sensitive one.
	BesideSensitive mark = "beside sensitive"
)

// withMarksOf returns a part with the marks of the wholes that it was taken from.
func (v *Value) withMarksOf(wholes ...*Value) *Value {
	for _, whole := range wholes {
		if whole.IsMarked() {
			v = v.as(v.WithSameMarks(whole.Value))
		}
	}
	return v
}

// withoutMark removes one mark from the value itself, and leaves those of its parts.
func withoutMark(value cty.Value, removed ...mark) cty.Value {
	value, marks := value.Unmark()
	for _, one := range removed {
		delete(marks, one)
	}
	return value.WithMarks(marks)
}

// disputedBy returns a value that was chosen with the help of others, and is in doubt if one of those is hidden.
func disputedBy(value cty.Value, choosers ...*Value) cty.Value {
	for _, chooser := range choosers {
		if chooser.IsMarked() {
			return value.Mark(disputed)
		}
	}
	return value
}

// chosenBy returns the result of a conditional, given its condition and the branches that are not the result.
func chosenBy(value cty.Value, choosers ...*Value) cty.Value {
	for _, chooser := range choosers {
		if chooser.HasMark(Sensitive) || chooser.HasMark(BesideSensitive) {
			value = value.Mark(BesideSensitive)
		}
		if chooser.HasMark(Ephemeral) {
			value = value.Mark(Ephemeral)
		}
	}
	return disputedBy(value, choosers...)
}

// ContainsMarked is that of cty. It remembers that the parts have no marks, as that takes a walk over all of them.
func (v *Value) ContainsMarked() bool {
	if v.IsMarked() {
		return true
	}
	v.isPlain = v.isPlain || v.constant || v.copyOf != nil && !v.copyOf.ContainsMarked() || !v.Value.ContainsMarked()
	return !v.isPlain
}

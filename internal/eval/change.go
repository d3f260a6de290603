package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A textOperation is a way to build text that leaves its inputs recognizable in the result.
type textOperation uint8

const (
	concatenation textOperation = iota + 1
	joining
	formatting
	lowering
	raising
)

var textFunctions = map[string]textOperation{"join": joining, "format": formatting, "lower": lowering, "upper": raising}

// mostPieces bounds how far text is taken apart, as each local value in a chain can double the number of pieces.
const mostPieces = 256

// Text returns a known string, number or bool as a template writes it, whatever its marks.
func Text(value cty.Value) (text string, isText bool) {
	value, _ = value.Unmark()
	if !value.IsKnown() || value.IsNull() || !value.Type().IsPrimitiveType() {
		return "", false
	}
	converted, err := safehcl.Convert(value, cty.String)
	if err != nil {
		return "", false
	}
	return textOf(converted)
}

// Inputs returns what a change of the value can come from: where its parts and the conditions that chose them are
// written, and the attributes of resources that it reads. It leaves out the constants of expressions that have other
// inputs, such as the 0 and the 8 of substr(var.name, 0, 8).
func (v *Value) Inputs() []Source {
	var inputs []Source
	passed := map[*Step]bool{}
	search([]*Value{v}, func(at *trail) []*Value {
		earlier := append(at.origins(), at.guards...)
		if at.constant {
			earlier = nil
		}
		if len(earlier) > 0 && at.written == nil {
			return earlier
		}
		input := Source{Steps: at.steps()}
		switch {
		case at.written != nil:
			input.Range = *at.written
		case len(input.Steps) > 0:
			input.Range = input.Steps[0].Range
		default:
			return nil
		}
		inputs = append(inputs, input)
		for i := 1; i < len(input.Steps); i++ {
			passed[input.Steps[i]] = true
		}
		return earlier
	})
	return slices.DeleteFunc(inputs, func(input Source) bool { return len(input.Steps) == 0 || passed[input.Steps[0]] })
}

// KeyInputs is Inputs for a count or a for_each. Of a map, only the keys decide which instances there are.
func (v *Value) KeyInputs() []Source { return v.shape().Inputs() }

// Suspects returns the pieces of a text that can account for its having been another. If "${a}-${b}" is "shop-prod"
// and was "shop-dev", that is b alone. Each piece has its history up to the whole. What cannot be taken apart, such
// as a hash, is one piece.
func (v *Value) Suspects(old string) []*Value {
	room := mostPieces
	pieces := v.pieces(&room)
	var suspects []*Value
	for _, one := range pieces {
		if one.explains(pieces, old) {
			suspects = append(suspects, one.Value)
		}
	}
	if len(suspects) > 0 {
		return suspects
	}

	// Several have changed. A piece at either end is cleared if the old text has it there, and its neighbour too:
	// "a" alone would also match the start of what was "ab".
	for len(pieces) > 2 && strings.HasPrefix(old, pieces[0].text+pieces[1].text) {
		old, pieces = old[len(pieces[0].text):], pieces[1:]
	}
	for last := len(pieces) - 1; last > 1 && strings.HasSuffix(old, pieces[last-1].text+pieces[last].text); last-- {
		old, pieces = old[:len(old)-len(pieces[last].text)], pieces[:last]
	}
	for _, one := range pieces {
		if !one.isLiteral || !strings.Contains(old, one.text) {
			suspects = append(suspects, one.Value)
		}
	}
	return suspects
}

// A piece is a stretch of a text, with the value that gave it.
type piece struct {
	*Value

	text string
	// origin is the same for all pieces that are copies of one value, and so change together.
	origin *Value
	// isLiteral is set for text that stands between the inputs, such as the "-" of "${a}-${b}".
	isLiteral bool
}

// explains reports whether all pieces would make the old text, if only this one and its copies were different.
func (p piece) explains(all []piece, old string) bool {
	copies, rest := 0, len(old)
	for _, other := range all {
		if other.origin == p.origin {
			copies++
		} else {
			rest -= len(other.text)
		}
	}
	if rest < 0 || rest%copies != 0 {
		return false
	}
	for _, other := range all {
		switch {
		case other.origin == p.origin:
			old = old[rest/copies:]
		case strings.HasPrefix(old, other.text):
			old = old[len(other.text):]
		default:
			return false
		}
	}
	return true
}

// pieces takes a text apart, while there is room for more pieces.
func (v *Value) pieces(room *int) []piece {
	text, _ := Text(v.Value)
	whole := []piece{{Value: v, text: text, origin: v}}
	parts := v.textParts()
	if *room -= max(len(parts)-1, 0); *room < 0 || len(parts) == 0 {
		return whole
	}
	var pieces []piece
	var joined strings.Builder
	for _, part := range parts {
		for _, one := range part.pieces(room) {
			one.isLiteral = one.isLiteral || v.builtBy != 0 && part.constant && part.step == nil
			switch v.builtBy {
			case lowering:
				one.text = strings.ToLower(one.text)
			case raising:
				one.text = strings.ToUpper(one.text)
			}
			one.Value = &Value{Value: one.Value.Value, copyOf: one.Value, step: v.step, guards: v.guards}
			pieces = append(pieces, one)
			joined.WriteString(one.text)
		}
	}
	// This catches whatever textParts takes too simply, such as a width in a format.
	if joined.String() != text {
		return whole
	}
	return pieces
}

// textParts returns the values whose texts, one after the other, should make this one. It is nil for other values.
func (v *Value) textParts() []*Value {
	var parts []*Value
	switch v.builtBy {
	case concatenation, lowering, raising:
		return v.inputs
	case joining:
		for _, list := range v.inputs[1:] {
			for _, element := range list.Elements() {
				parts = append(parts, v.inputs[0], element)
			}
		}
		return parts[min(1, len(parts)):]
	case formatting:
		format, arguments := v.inputs[0], v.inputs[1:]
		text, _ := Text(format.Value)
		for i, between := range strings.Split(strings.NewReplacer("%d", "%s", "%v", "%s").Replace(text), "%s") {
			if i > 0 && i <= len(arguments) {
				parts = append(parts, arguments[i-1])
			}
			if between != "" {
				parts = append(parts, computed(cty.StringVal(between), format))
			}
		}
		return parts
	}
	if v.copyOf != nil && len(v.inputs) == 0 {
		return []*Value{v.copyOf}
	}
	return nil
}

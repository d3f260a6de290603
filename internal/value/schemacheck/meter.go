package schemacheck

import (
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	// A step is about one subschema applied to one value.
	baseSteps     = 1_000_000
	stepsPerValue = 50
	bytesPerStep  = 64
	// Each violation holds a copy of its path, so deep values make steps dearer.
	levelsPerStep = 16
)

var errSteps = fmt.Errorf("the check takes more than the limit of %d steps and %d for each part of the value. "+
	"Look for subschemas that allOf, anyOf or oneOf apply to one value many times over", baseSteps, stepsPerValue)

// A meter bounds a validation: a few lines of $ref can double its work forty times over.
type meter struct{ left int }

func (m *meter) reset(size, depth int) {
	m.left = (baseSteps + stepsPerValue*size) / (1 + depth/levelsPerStep)
}

func (m *meter) exhausted() bool { return m.left < 0 }

func (m *meter) spend(steps int) bool {
	m.left -= steps
	return !m.exhausted()
}

// attach makes a subschema pay before it does its work. The library cannot be cancelled, but it
// tests a format before it applies any subschema, and goes no further where that fails.
func (m *meter) attach(s *jsonschema.Schema) {
	fixed, perPart, perText := 1+len(inPlace(s))+(len(s.Required)+len(s.DependentRequired))/8, 1+len(s.PatternProperties), 1
	if s.Pattern != nil {
		perText += len(s.Pattern.String()) / 16
	}
	// These two come before the format, so they move to a subschema that is paid for.
	if s.Enum != nil || s.Const != nil {
		if s.Enum != nil {
			fixed += comparingSteps(s.Enum.Values)
		}
		s.AllOf = append(s.AllOf, &jsonschema.Schema{Location: s.Location, DraftVersion: s.DraftVersion, Enum: s.Enum, Const: s.Const})
		s.Enum, s.Const = nil, nil
	}

	format := s.Format
	s.Format = &jsonschema.Format{Validate: func(value any) error {
		steps := fixed
		switch value := value.(type) {
		case map[string]any:
			steps += perPart * len(value)
		case []any:
			steps += len(value)
		case string:
			steps += perText * len(value) / bytesPerStep
		}
		switch {
		case !m.spend(steps):
			return errSteps
		case format != nil:
			return format.Validate(value)
		}
		return nil
	}}
	if format != nil {
		s.Format.Name = format.Name
	}
}

func comparingSteps(choices []any) int {
	const stringsPerStep = 64
	dear := 0
	for _, choice := range choices {
		if _, cheap := choice.(string); !cheap {
			dear++
		}
	}
	return dear + len(choices)/stringsPerStep
}

package schemacheck

import (
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// adapt changes a compiled subschema so that the library's errors say all that guard needs. It matches the same values.
// The subschemas that it adds are copies of blank, which comes from blankSchema.
func adapt(s *jsonschema.Schema, blank jsonschema.Schema) {
	// The compiler takes an empty schema for the constant true, whose keywords would never be read.
	blank.Location, blank.DraftVersion, blank.Bool = s.Location, s.DraftVersion, nil
	// The library checks nothing more once one of these two has failed, which would hide other problems.
	if s.Enum != nil || s.Const != nil {
		choices := blank
		choices.Enum, choices.Const = s.Enum, s.Const
		s.AllOf = append(s.AllOf, &choices)
		s.Enum, s.Const = nil, nil
	}
	locateNameErrors(s)
	markConditional(blank, "if", &s.Then)
	markConditional(blank, "if", &s.Else)
	markConditional(blank, "unevaluatedProperties", &s.UnevaluatedProperties)
	markConditional(blank, "unevaluatedItems", &s.UnevaluatedItems)
}

// conditionalMark separates the location of a subschema from one of its keywords. No address contains it.
const conditionalMark = "\x00"

// markConditional wraps a subschema that applies only if others match, or only if they do not.
// Its violations then come under one error, whose location gives the owner and the keyword.
func markConditional(wrapper jsonschema.Schema, keyword string, conditional **jsonschema.Schema) {
	if *conditional != nil {
		wrapper.Location += conditionalMark + keyword
		wrapper.AllOf = []*jsonschema.Schema{*conditional}
		*conditional = &wrapper
	}
}

// blankSchema returns a schema that accepts all and has no anchors. It has to come from the compiler, because a dynamic
// reference reads a private field of every schema on its way.
func blankSchema() (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(schemaURL, map[string]any{}); err != nil {
		return nil, err
	}
	return compiler.Compile(schemaURL)
}

// locateNameErrors takes over propertyNames. The library's own errors for it share their
// path with the values that it visits next, so they name a wrong place, and not always the same.
func locateNameErrors(s *jsonschema.Schema) {
	if s.PropertyNames != nil {
		s.Extensions = append(s.Extensions, propertyNames{s.PropertyNames})
		s.PropertyNames = nil
	}
}

type propertyNames struct{ schema *jsonschema.Schema }

func (p propertyNames) Validate(ctx *jsonschema.ValidatorContext, value any) {
	object, _ := value.(map[string]any)
	for name := range object {
		if cause := new(jsonschema.ValidationError); errors.As(ctx.Validate(p.schema, name, []string{name}), &cause) {
			ctx.AddErrors([]*jsonschema.ValidationError{cause}, &kind.PropertyNames{Property: name})
		}
	}
}

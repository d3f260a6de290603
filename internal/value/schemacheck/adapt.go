package schemacheck

import (
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// adapt changes a compiled subschema so that the library's errors say all that guard needs. It matches the same values.
func adapt(s *jsonschema.Schema) {
	// The library checks nothing more once one of these two has failed, which would hide other problems.
	if s.Enum != nil || s.Const != nil {
		s.AllOf = append(s.AllOf, &jsonschema.Schema{Location: s.Location, DraftVersion: s.DraftVersion, Enum: s.Enum, Const: s.Const})
		s.Enum, s.Const = nil, nil
	}
	locateNameErrors(s)
	markConditional(s, "if", &s.Then)
	markConditional(s, "if", &s.Else)
	markConditional(s, "unevaluatedProperties", &s.UnevaluatedProperties)
	markConditional(s, "unevaluatedItems", &s.UnevaluatedItems)
}

// conditionalMark separates the location of a subschema from one of its keywords. No address contains it.
const conditionalMark = "\x00"

// markConditional wraps a subschema that applies only if others match, or only if they do not.
// Its violations then come under one error, whose location gives the owner and the keyword.
func markConditional(owner *jsonschema.Schema, keyword string, conditional **jsonschema.Schema) {
	if *conditional != nil {
		*conditional = &jsonschema.Schema{
			Location:     owner.Location + conditionalMark + keyword,
			DraftVersion: owner.DraftVersion,
			AllOf:        []*jsonschema.Schema{*conditional},
		}
	}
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

package schemacheck

import (
	"errors"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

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

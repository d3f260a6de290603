package schemacheck

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/zclconf/go-cty/cty"
)

// looksAtUnknown reports whether an unknown part of a value could change what the schemas say.
// Where none can, any stand-in gives the right result. It counts every branch as taken, so it errs towards true.
func looksAtUnknown(value cty.Value, schemas ...*jsonschema.Schema) bool {
	if len(schemas) == 0 || value.IsWhollyKnown() {
		return false
	}
	schemas = reachable(schemas, inPlace)
	if slices.ContainsFunc(schemas, looksAtAll) {
		return true
	}
	// The order and the length of a set depend on its unknown elements.
	if !value.IsKnown() || value.Type().IsSetType() {
		return slices.ContainsFunc(schemas, func(schema *jsonschema.Schema) bool {
			return looksAtContent(schema, value.Type()) || looksAtType(schema, value)
		})
	}

	index := 0
	for key, part := range value.Elements() {
		var applied []*jsonschema.Schema
		for _, schema := range schemas {
			if key.Type() == cty.String {
				applied = append(applied, forAttribute(schema, key.AsString())...)
			} else {
				applied = append(applied, forElement(schema, index)...)
			}
		}
		if looksAtUnknown(part, applied...) {
			return true
		}
		index++
	}
	return false
}

func looksAtAll(s *jsonschema.Schema) bool {
	return s.Enum != nil || s.Const != nil || s.UniqueItems || isDynamic(s)
}

func isDynamic(s *jsonschema.Schema) bool { return s.DynamicRef != nil || s.RecursiveRef != nil }

func looksAtType(s *jsonschema.Schema, value cty.Value) bool {
	if s.Types == nil {
		return false
	}
	allowed := s.Types.ToStrings()
	name := typeName(standIn(value.Type()))
	fits := slices.Contains(allowed, name)
	return value.Type() == cty.DynamicPseudoType ||
		name == "number" && !fits && slices.Contains(allowed, "integer") ||
		value.Range().CouldBeNull() && (!fits || !slices.Contains(allowed, "null"))
}

func looksAtContent(s *jsonschema.Schema, ty cty.Type) bool {
	looks := map[string]bool{
		"string": s.MinLength != nil || s.MaxLength != nil || s.Pattern != nil || s.Format != nil,
		"number": s.Minimum != nil || s.Maximum != nil || s.ExclusiveMinimum != nil || s.ExclusiveMaximum != nil || s.MultipleOf != nil,
		"array":  s.MinItems != nil || s.MaxItems != nil || s.PrefixItems != nil || s.Items != nil || len(forElement(s, 0)) > 0,
		"object": s.MinProperties != nil || s.MaxProperties != nil || s.AdditionalProperties != nil || s.UnevaluatedProperties != nil ||
			len(s.Required)+len(s.Properties)+len(s.PatternProperties)+len(s.Extensions)+
				len(s.Dependencies)+len(s.DependentRequired)+len(s.DependentSchemas) > 0,
	}
	if ty == cty.DynamicPseudoType {
		return looks["string"] || looks["number"] || looks["array"] || looks["object"]
	}
	return looks[typeName(standIn(ty))]
}

func typeName(document any) string {
	switch document.(type) {
	case nil:
		return "null"
	case string:
		return "string"
	case bool:
		return "boolean"
	case map[string]any:
		return "object"
	case []any:
		return "array"
	default:
		return "number"
	}
}

func forAttribute(s *jsonschema.Schema, name string) []*jsonschema.Schema {
	applied := appendSchemas(nil, s.Properties[name])
	for pattern, schema := range s.PatternProperties {
		if pattern.MatchString(name) {
			applied = append(applied, schema)
		}
	}
	if len(applied) == 0 {
		return appendSchemas(nil, s.AdditionalProperties, s.UnevaluatedProperties)
	}
	return applied
}

func forElement(s *jsonschema.Schema, index int) []*jsonschema.Schema {
	positional := s.PrefixItems
	if older, isPositional := s.Items.([]*jsonschema.Schema); isPositional {
		positional = older
	}
	if index < len(positional) {
		return appendSchemas(nil, s.Contains, positional[index])
	}
	each, _ := s.Items.(*jsonschema.Schema)
	return appendSchemas(nil, s.Contains, each, s.Items2020, s.AdditionalItems, s.UnevaluatedItems)
}

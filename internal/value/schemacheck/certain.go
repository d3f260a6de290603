package schemacheck

import (
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/zclconf/go-cty/cty"
)

// certainPart takes the violations that were found with stand-ins for the unknown parts of a value.
// It returns those that every real value would have too, or nil.
func (s *Schema) certainPart(violation *jsonschema.ValidationError, root cty.Value) *jsonschema.ValidationError {
	if violation == nil || !s.certainlyApplies(violation, root) {
		return nil
	}
	value, found := partAt(root, violation.InstanceLocation)
	if !found {
		return nil
	}
	if value.IsWhollyKnown() {
		return violation
	}

	pruned := *violation
	pruned.Causes = nil
	for _, cause := range violation.Causes {
		if certain := s.certainPart(cause, root); certain != nil {
			pruned.Causes = append(pruned.Causes, certain)
		}
	}
	everyAlternativeFails := len(pruned.Causes) > 0 && len(pruned.Causes) == len(violation.Causes)
	// The length of a set depends on its unknown elements.
	shapeIsKnown := value.IsKnown() && !value.Type().IsSetType()
	owner := s.byLocation[violation.SchemaURL]

	var certain bool
	switch violation.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		certain = len(pruned.Causes) > 0
	case *kind.AnyOf, *kind.OneOf:
		certain = everyAlternativeFails
	case *kind.FalseSchema, *kind.RefCycle:
		return violation
	case *kind.Type:
		certain = value.Type() != cty.DynamicPseudoType && value.Range().DefinitelyNotNull()
	case *kind.Required, *kind.Dependency, *kind.DependentRequired, *kind.AdditionalProperties, *kind.PropertyNames,
		*kind.MinProperties, *kind.MaxProperties, *kind.MinItems, *kind.MaxItems, *kind.AdditionalItems:
		if shapeIsKnown {
			return violation
		}
	case *kind.Not:
		certain = owner != nil && !looksAtUnknown(value, owner.Not)
	}
	switch {
	case owner != nil && !looksAtUnknown(value, owner):
		return violation
	case certain:
		return &pruned
	}
	return nil
}

// certainlyApplies reports whether the subschema behind a violation applies whatever the unknown parts are.
// That is in doubt only for the keywords that markConditional marks.
func (s *Schema) certainlyApplies(violation *jsonschema.ValidationError, root cty.Value) bool {
	location, keyword, marked := strings.Cut(violation.SchemaURL, conditionalMark)
	if !marked {
		return true
	}
	owner, at := s.byLocation[location], violation.InstanceLocation
	if keyword == "if" {
		value, found := partAt(root, at)
		return found && !looksAtUnknown(value, owner.If)
	}

	// A part is unevaluated if no other subschema that matches has looked at it.
	parent, found := partAt(root, at[:len(at)-1])
	if !found {
		return false
	}
	others := reachable(inPlace(owner), inPlace)
	if !looksAtUnknown(parent, others...) && owner.Contains == nil && !isDynamic(owner) {
		return true
	}
	return keyword == "unevaluatedProperties" && !isDynamic(owner) && !slices.ContainsFunc(others, func(other *jsonschema.Schema) bool {
		return isDynamic(other) || other.AdditionalProperties != nil || len(forAttribute(other, at[len(at)-1])) > 0
	})
}

// partAt follows a location in the JSON form of a value.
// It finds nothing inside a set with unknown parts, since those decide the order of its elements.
func partAt(value cty.Value, location []string) (_ cty.Value, found bool) {
	for _, token := range location {
		index, _ := strconv.Atoi(token)
		switch ty := value.Type(); {
		case ty.IsObjectType():
			value = value.GetAttr(token)
		case ty.IsMapType():
			value = value.Index(cty.StringVal(token))
		case ty.IsSetType():
			// All parts of a known set are known, so the set can stand for them.
			return value, value.IsWhollyKnown()
		default:
			value = value.Index(cty.NumberIntVal(int64(index)))
		}
	}
	return value, true
}

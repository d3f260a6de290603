package schemacheck

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/zclconf/go-cty/cty"
)

// A pruner separates the violations in a partly unknown value that are certain from those that are not.
type pruner struct {
	*Schema

	value cty.Value
	// sets has the elements of the sets seen so far, by location, since cty sorts a set each time that it is read.
	sets map[string][]cty.Value
}

// certainPart takes the violations that were found with stand-ins for the unknown parts of a value.
// It returns those that every real value would have too, or nil.
func (p pruner) certainPart(violation *jsonschema.ValidationError) *jsonschema.ValidationError {
	if violation == nil || !p.certainlyApplies(violation) {
		return nil
	}
	value, found := p.partAt(violation.InstanceLocation)
	if !found {
		return nil
	}
	if value.IsWhollyKnown() {
		return violation
	}

	pruned := *violation
	pruned.Causes = nil
	for _, cause := range violation.Causes {
		if certain := p.certainPart(cause); certain != nil {
			pruned.Causes = append(pruned.Causes, certain)
		}
	}
	everyAlternativeFails := len(pruned.Causes) > 0 && len(pruned.Causes) == len(violation.Causes)
	// The length of a set depends on its unknown elements.
	shapeIsKnown := value.IsKnown() && !value.Type().IsSetType()
	owner := p.byLocation[violation.SchemaURL]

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
func (p pruner) certainlyApplies(violation *jsonschema.ValidationError) bool {
	location, keyword, marked := strings.Cut(violation.SchemaURL, conditionalMark)
	if !marked {
		return true
	}
	owner, at := p.byLocation[location], violation.InstanceLocation
	if keyword == "if" {
		value, found := p.partAt(at)
		return found && !looksAtUnknown(value, owner.If)
	}

	// A part is unevaluated if no other subschema that matches has looked at it.
	parent, found := p.partAt(at[:len(at)-1])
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
// The order of a set depends on its unknown parts, so it finds nothing in such a set if the schema looks at positions.
func (p pruner) partAt(location []string) (_ cty.Value, found bool) {
	value := p.value
	for i, token := range location {
		index, _ := strconv.Atoi(token)
		switch ty := value.Type(); {
		case ty.IsObjectType():
			value = value.GetAttr(token)
		case ty.IsMapType():
			value = value.Index(cty.StringVal(token))
		case ty.IsSetType():
			key := fmt.Sprintf("%q", location[:i])
			if _, seen := p.sets[key]; !seen {
				p.sets[key] = nil
				if !p.positional || value.IsWhollyKnown() {
					p.sets[key] = value.AsValueSlice()
				}
			}
			if p.sets[key] == nil {
				return cty.NilVal, false
			}
			value = p.sets[key][index]
		default:
			value = value.Index(cty.NumberIntVal(int64(index)))
		}
	}
	return value, true
}

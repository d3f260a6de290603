package schemacheck

import (
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// Alternatives nest, so the reasons why none matches are cut short.
const longestReasons = 1000

// A reporter turns the library's tree of errors into messages.
type reporter struct {
	found    *finding.Collector
	document any
	// ty is the type of the value that the document was made from.
	ty cty.Type
	// declared is nil where the document is itself a schema.
	declared map[string]func() []string
	// lead goes before each path.
	lead string
}

func (r reporter) report(violation *jsonschema.ValidationError) {
	if r.found.Stopped() {
		return
	}
	at := r.path(violation.InstanceLocation)
	switch cause := violation.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		r.reportCauses(violation)
	case *kind.PropertyNames:
		r.lead = "The name of "
		if r.declared == nil { // The library has checked a schema, and its path is unreliable.
			r.addf(nil, "The name %q is not valid where it stands.", cause.Property)
			return
		}
		r.reportCauses(violation)
	case *kind.RefCycle:
		r.found.Stop(errCycle)
	case *kind.Required:
		for _, name := range cause.Missing {
			at := at.Attribute(name)
			r.addf(at, "%s is required, but missing.", at)
		}
	case *kind.Dependency:
		r.missingBeside(at, cause.Prop, cause.Missing)
	case *kind.DependentRequired:
		r.missingBeside(at, cause.Prop, cause.Missing)
	case *kind.AdditionalProperties:
		r.undeclared(at, violation.SchemaURL, cause.Properties...)
	case *kind.FalseSchema:
		owner, unevaluated := strings.CutSuffix(violation.SchemaURL, "/unevaluatedProperties")
		if last := len(violation.InstanceLocation) - 1; unevaluated && last >= 0 {
			r.undeclared(at[:last], owner, violation.InstanceLocation[last])
		} else {
			r.addf(at, "%s%s is not allowed by the schema. Remove it.", r.lead, at)
		}
	case *kind.AnyOf:
		r.noAlternative(at, violation)
	case *kind.OneOf:
		if len(cause.Subschemas) == 0 {
			r.noAlternative(at, violation)
		} else {
			r.addf(at, "%s%s must match exactly one of the schema's alternatives, "+
				"but matches both %d and %d.", r.lead, at, cause.Subschemas[0]+1, cause.Subschemas[1]+1)
		}
	default:
		r.addf(at, "%s%s %s.", r.lead, at, demand(violation))
	}
}

func (r reporter) addf(at finding.Path, format string, args ...any) {
	r.found.Addf(CodeSchemaViolation, at, format, args...)
}

func (r reporter) reportCauses(violation *jsonschema.ValidationError) {
	for _, cause := range violation.Causes {
		r.report(cause)
	}
}

// path needs the document to tell an index from a key that is a number, and the type to tell a set from a list.
func (r reporter) path(location []string) (at finding.Path) {
	document, ty := r.document, r.ty
	for _, token := range location {
		array, _ := document.([]any)
		index, err := strconv.Atoi(token)
		switch {
		case ty.IsSetType():
			at, document = at.Member(), array[index]
		case err == nil && index >= 0 && index < len(array):
			at, document = at.Index(index), array[index]
		default:
			object, _ := document.(map[string]any)
			at, document = at.Attribute(token), object[token]
		}
		switch {
		case ty.IsCollectionType():
			ty = ty.ElementType()
		case ty.IsTupleType():
			ty = ty.TupleElementType(index)
		case ty.IsObjectType():
			ty = ty.AttributeType(token)
		}
	}
	return at
}

func (r reporter) missingBeside(at finding.Path, present string, missing []string) {
	for _, name := range missing {
		at := at.Attribute(name)
		r.addf(at, "%s is required where %q is set, but missing.", at, present)
	}
}

func (r reporter) undeclared(at finding.Path, location string, names ...string) {
	var declared []string
	if names := r.declared[location]; names != nil {
		declared = names()
	}
	for _, name := range names {
		hint := finding.Hint{Name: name, Candidates: declared, Otherwise: "Remove it."}
		if _, known := slices.BinarySearch(declared, name); known { // It is declared in a subschema that does not match.
			hint.Candidates = nil
		}
		at := at.Attribute(name)
		r.found.AddHinted(CodeSchemaViolation, at, hint, "%s is not in the schema.", at)
	}
}

// noAlternative sets aside the alternatives that are for another type. If one is left, that is the one the author meant.
func (r reporter) noAlternative(at finding.Path, violation *jsonschema.ValidationError) {
	var types kind.Type
	var near []*jsonschema.ValidationError
	for _, alternative := range violation.Causes {
		if other := otherType(alternative, len(violation.InstanceLocation)); other != nil {
			types.Got, types.Want = other.Got, append(types.Want, other.Want...)
		} else {
			near = append(near, alternative)
		}
	}
	switch len(near) {
	case 0:
		r.addf(at, "%s%s %s.", r.lead, at, typeDemand(&types))
	case 1:
		r.report(near[0])
	default:
		r.addf(at, "%s%s matches none of the schema's alternatives. Fix one of them:%s", r.lead, at, r.reasons(near))
	}
}

func (r reporter) reasons(alternatives []*jsonschema.ValidationError) (text string) {
	for i, alternative := range alternatives {
		inner := r
		inner.found = new(finding.Collector)
		inner.report(alternative)
		reasons, err := inner.found.Result()
		r.found.Stop(err)
		text += " (" + strconv.Itoa(i+1) + ") " + strings.Join(reasons.Messages(), " ")
		if len(text) > longestReasons {
			return strings.ToValidUTF8(text[:longestReasons], "") + "..."
		}
	}
	return text
}

func otherType(alternative *jsonschema.ValidationError, depth int) *kind.Type {
	switch cause := alternative.ErrorKind.(type) {
	case *kind.Type:
		if len(alternative.InstanceLocation) == depth {
			return cause
		}
	case *kind.Reference:
		if len(alternative.Causes) == 1 {
			return otherType(alternative.Causes[0], depth)
		}
	}
	return nil
}

package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
)

// A tracer finds which new resources the unknown IDs in a plan belong to.
type tracer struct {
	*source

	// lacksSource has the resources that cannot be traced, as their source is missing or disagrees with the plan.
	lacksSource map[*resource]bool
}

// fields is resource.fields, with a target in place of each unknown ID that can be traced.
func (t *tracer) fields(r *resource, path string) []field {
	planned := r.fields(path)
	if !slices.ContainsFunc(planned, isUnknown) || r.isData() {
		return planned
	}
	values, found := t.argument(r, path)
	traced := t.toFields(values)
	if !found || !fitsPlan(traced, planned) {
		t.lacksSource[r] = true
		return planned
	}
	// A value that the source shows as known, but the plan does not, depends on something that guard evaluates wrongly.
	if len(traced) > 0 && !slices.ContainsFunc(traced, func(f field) bool { return f.text == "" }) {
		return planned
	}
	return traced
}

func (t *tracer) field(r *resource, path string) field {
	if found := t.fields(r, path); len(found) == 1 {
		return found[0]
	}
	return field{unknown: true}
}

// fitsPlan reports whether all that the plan knows of an argument can be among the values from the source.
func fitsPlan(traced, planned []field) bool {
	texts := map[string]bool{}
	for _, f := range traced {
		if f.unknown {
			return true
		}
		texts[f.text] = true
	}
	return !slices.ContainsFunc(planned, func(f field) bool { return !f.unknown && !texts[f.text] })
}

// toFields returns the distinct values, sorted. It leaves out nulls and empty strings, as resource.fields does.
func (t *tracer) toFields(values []*eval.Value) []field {
	var fields []field
	for _, value := range values {
		switch plain, _ := value.Unmark(); {
		case !plain.IsKnown():
			target := t.identified(value)
			fields = append(fields, field{target: target, unknown: target == nil})
		case plain.IsNull() || plain.RawEquals(cty.StringVal("")):
			continue
		case plain.Type() == cty.String:
			fields = append(fields, field{text: plain.AsString()})
		default:
			fields = append(fields, field{unknown: true})
		}
	}
	slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.identity(), b.identity()) })
	return slices.Compact(fields)
}

// identified returns the resource whose ID or name an unknown value will be, or nil.
func (t *tracer) identified(value *eval.Value) *resource {
	for _, attribute := range value.CopyOf() {
		r := t.resourceOf(attribute)
		if r != nil && r.isChanged() && slices.Contains(identifiersOf(r), attribute.Name) {
			return r
		}
	}
	return nil
}

// identifiersOf returns the attributes by which other resources refer to one.
func identifiersOf(r *resource) []string {
	identifiers := []string{"id", "arn", "self_link", "name"}
	switch kind := facts.Of(r.typeName); {
	case kind.IDIsName:
		return append(identifiers, kind.Name...)
	case r.typeName == "aws_sqs_queue":
		return append(identifiers, "url")
	case r.typeName == "aws_kms_key":
		return append(identifiers, "key_id")
	case r.typeName == "aws_route53_zone":
		return append(identifiers, "zone_id")
	case r.typeName == "google_project":
		return append(identifiers, "project_id")
	case kind.Clash == facts.Overwritten:
		// The arn of a topic's policy is that of the topic.
		return []string{"id"}
	}
	return identifiers
}

// argument returns the members of an argument, whose path is its name, or that of a nested block and its own.
// It also reports whether the source is at hand, and agrees with the plan.
func (s *source) argument(r *resource, path string) (members []*eval.Value, found bool) {
	instance, block := s.instanceOf(r)
	if instance == nil {
		return nil, false
	}
	names := strings.Split(path, ".")
	recorded, nested := r.config.Arguments.get()[names[0]], block.Blocks(names[0])
	if len(nested) == 0 || len(names) == 1 {
		argument := block.Arguments[names[0]]
		return instance.Argument(argument).Members(names[1:]...), s.agreement.ofArgument(argument, recorded)
	}
	for _, one := range nested {
		instance.Walk(one, func(evaluated eval.Evaluated) {
			if len(evaluated.Path) > 1 {
				return
			}
			if evaluated.Repeats && !evaluated.IsKnown() {
				members = append(members, &eval.Value{Value: cty.DynamicVal})
			} else if !evaluated.Repeats && evaluated.Argument.Name == names[1] {
				members = append(members, evaluated.Members(names[2:]...)...)
			}
		})
	}
	return members, s.agreement.ofNested(nested, names[1], recorded)
}

// place returns where the source sets a path of a resource, or else the resource's block. It is zero without source.
func (s *source) place(r *resource, path string) hcl.Range {
	block := s.blockOf(r)
	if block == nil {
		return hcl.Range{}
	}
	name, inner, _ := strings.Cut(path, ".")
	nested := block.Blocks(name)
	switch {
	case len(nested) == 0:
		return block.RangeOf(name)
	case len(nested) == 1 && nested[0].Dynamic == nil && nested[0].Arguments[inner] != nil:
		return nested[0].Arguments[inner].Range
	}
	return nested[0].Range
}

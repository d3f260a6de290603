package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
)

// Neither a plan nor a configuration has the ID of a new resource. But the configuration shows whose ID an argument
// will hold, so two subnets can be known to be in one VPC that does not exist yet. This file follows such references.

// TracedFields is Fields, with a Target in place of each unknown ID that can be traced.
func (r *Resource) TracedFields(path string) []Field {
	own := r.Fields(path)
	if !slices.ContainsFunc(own, Field.IsUnknown) || r.IsData() {
		return own
	}
	values, found := r.members(path)
	traced := r.toFields(values)
	if !found || !canHold(traced, own) {
		r.LacksSource = true
		return own
	}
	// A value that the source shows as known, but a plan does not, depends on something that guard evaluates wrongly.
	if len(traced) > 0 && !slices.ContainsFunc(traced, func(f Field) bool { return f.Text == "" }) {
		return own
	}
	return traced
}

// TracedField is TracedFields for a path with one value. It is unknown for any other.
func (r *Resource) TracedField(path string) Field {
	if found := r.TracedFields(path); len(found) == 1 {
		return found[0]
	}
	return Field{Unknown: true}
}

// members returns what the configuration gives a path. It also reports whether that is at hand, and can be trusted.
func (r *Resource) members(path string) (members []*eval.Value, found bool) {
	instance, block := r.Source()
	if instance == nil {
		return nil, false
	}
	names := strings.Split(path, ".")
	return instance.Setting(&block.Body, names[0]).Members(names[1:]...), r.Agrees(path)
}

// Written returns the values that the configuration gives a path, each with its history. For an argument that is left
// to the provider block, that is the value there. It returns none if the Source is missing.
func (r *Resource) Written(path string) []*eval.Value {
	members, _ := r.members(path)
	if len(members) == 1 && members[0].IsNull() && facts.UnsetOf(r.Type(), path).IsInherited {
		instance, block := r.Source()
		return []*eval.Value{instance.Scope.ProviderSetting(block.Provider, path)}
	}
	return members
}

// canHold reports whether all that is known of an argument can be among the values that were traced.
func canHold(traced, own []Field) bool {
	texts := map[string]bool{}
	for _, f := range traced {
		if f.Unknown {
			return true
		}
		texts[f.Text] = true
	}
	return !slices.ContainsFunc(own, func(f Field) bool { return !f.Unknown && !texts[f.Text] })
}

// toFields returns the distinct values, sorted. It leaves out nulls and empty strings, as Fields does.
func (r *Resource) toFields(values []*eval.Value) []Field {
	var fields []Field
	for _, value := range values {
		switch plain, _ := value.Unmark(); {
		case !plain.IsKnown():
			target := r.identifiedBy(value)
			fields = append(fields, Field{Target: target, Unknown: target == nil})
		case plain.IsNull() || plain.RawEquals(cty.StringVal("")):
			continue
		case plain.Type() == cty.String:
			fields = append(fields, Field{Text: plain.AsString()})
		default:
			fields = append(fields, Field{Unknown: true})
		}
	}
	slices.SortFunc(fields, func(a, b Field) int { return cmp.Compare(a.Identity(), b.Identity()) })
	return slices.Compact(fields)
}

// identifiedBy returns the resource whose ID or name an unknown value will be, or nil.
func (r *Resource) identifiedBy(value *eval.Value) *Resource {
	for _, attribute := range value.CopyOf() {
		owner := r.owner(attribute)
		if owner != nil && (owner.IsChanged() || owner.isUnplanned) && slices.Contains(facts.Identifiers(owner.Type()), attribute.Name) {
			return owner
		}
	}
	return nil
}

package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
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
		if owner != nil && owner.IsChanged() && slices.Contains(facts.Identifiers(owner.Type()), attribute.Name) {
			return owner
		}
	}
	return nil
}

// A Presence says how much is known of an argument.
type Presence int

const (
	// Given has a value, which is known or can be told from others by where it will come from.
	Given Presence = iota
	// Unset is null, or is left to the provider.
	Unset
	// Unsure has a value that guard cannot compare, or may have one.
	Unsure
)

// NameAt returns a text that is equal for two arguments that will hold the same name. Names that are unknown are the
// same if they are copies of one attribute, such as the id of a random_pet.
func (r *Resource) NameAt(path string) (string, Presence) {
	switch own := r.Field(path); {
	case own.Text != "":
		return own.Text, Given
	case !own.Unknown || r.IsDeclared() && !r.Sets(path):
		return "", Unset
	}
	members, found := r.members(path)
	if !found || len(members) != 1 {
		return "", Unsure
	}
	if len(r.toFields(members)) == 0 {
		return "", Unset
	}
	for _, copied := range slices.Backward(members[0].CopyOf()) {
		if owner := r.owner(copied); owner != nil {
			return Field{Target: owner}.Identity() + "." + copied.Name, Given
		}
	}
	return "", Unsure
}

// Inline reports whether the configuration gives a value to an argument or a nested block, and lets it take effect.
// The values of a plan cannot tell, since they also have what the provider read back.
func (r *Resource) Inline(name string) Presence {
	instance, block := r.Source()
	if instance == nil {
		return Unsure
	}
	if ignoresChanges(block, name) {
		return Unset
	}
	nested := block.Blocks(name)
	isWritten := slices.ContainsFunc(nested, func(one *module.Nested) bool { return one.Dynamic == nil })
	if (isWritten || block.Arguments[name] != nil) != r.sets(name) {
		return Unsure
	}
	if isWritten {
		return Given
	}
	inline := Unset
	if value := instance.Argument(block.Arguments[name]); !value.IsKnown() && !value.IsAfterApply() {
		inline = Unsure
	} else if plain, _ := value.Unmark(); !plain.IsNull() && !plain.RawEquals(cty.StringVal("")) {
		return Given
	}
	for _, one := range nested {
		elements, _ := instance.Argument(one.Dynamic.ForEach).Unmark()
		if !elements.IsKnown() {
			inline = Unsure
		} else if !elements.IsNull() && elements.CanIterateElements() && elements.LengthInt() > 0 {
			return Given
		}
	}
	return inline
}

// ignoresChanges reports whether ignore_changes has an attribute, or any part of it.
func ignoresChanges(block *module.Resource, name string) bool {
	ignored := block.Argument("lifecycle", "ignore_changes")
	if ignored == nil {
		return false
	}
	entries, notAList := hcl.ExprList(ignored.Expr)
	// The only other value that the engines take is all.
	return notAList.HasErrors() || slices.ContainsFunc(entries, func(entry hcl.Expression) bool {
		traversal, diags := hcl.AbsTraversalForExpr(module.Unquoted(entry))
		return !diags.HasErrors() && traversal.RootName() == name
	})
}

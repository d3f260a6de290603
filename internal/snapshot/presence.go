package snapshot

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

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
	if isIgnored, _ := block.IgnoresChanges(name); isIgnored {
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

package change

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// A finding is what the comparison of two values that have no known parts says.
type finding int

const (
	same finding = iota
	// unsure is for values that may be equal, as "us-east-1" and the name of data.aws_region may.
	unsure
	// likely is for unknown values that are made differently, as lower(x.id) and md5(x.id) are.
	likely
	certain
)

func certainIf(holds bool) finding {
	if holds {
		return certain
	}
	return unsure
}

// unlessConverted is for values that differ, but that a provider's schema may make equal.
func (d *differ) unlessConverted() finding { return certainIf(d.isExact) }

// compareSimple takes two values of which at most one has known parts. One of them can be absent.
func (d *differ) compareSimple(at position, was, is *eval.Value) finding {
	if was == nil || is == nil {
		given := cmp.Or(was, is)
		switch text, isKnown := eval.Text(given.Value); {
		case !isKnown:
			plain, _ := given.Unmark()
			return certainIf(identifierIn(given) != nil || plain.Type() != cty.DynamicPseudoType && plain.Range().DefinitelyNotNull())
		case text == "" || text == "0" || text == "false":
			return d.compareBlank(at, text != "")
		}
		return certain
	}
	if !was.IsKnown() && !is.IsKnown() {
		return d.compareUnknown(was, is)
	}
	if !was.IsKnown() || !is.IsKnown() {
		return unsure
	}
	old, wasText := eval.Text(was.Value)
	current, isText := eval.Text(is.Value)
	switch old, current = d.SameText(old), d.SameText(current); {
	case !wasText || !isText || d.isExact && was.Type() != is.Type():
		return d.unlessConverted()
	case old == current:
		return same
	}
	return certainIf(d.one.After.Cloud == "" || !mayBeNormalized(old, current))
}

// compareBlank is for a value such as "", false or [] where the other side has none. A provider on the legacy SDK
// cannot tell the two apart. Any other tells false and 0 from none, and may take an empty text or list for it.
func (d *differ) compareBlank(at position, isZeroOrFalse bool) finding {
	if d.behaviour != nil && d.behaviour.IsLegacy && !at.isInside {
		return same
	}
	return certainIf(d.isExact || isZeroOrFalse)
}

// mayBeNormalized reports whether the provider of a cloud may take two texts for one value. Many do so with JSON in
// another layout, with "West Europe" and "westeurope", with a domain and its last dot, and with a link and its last part.
func mayBeNormalized(a, b string) bool {
	plain := func(text string) string {
		return strings.TrimSuffix(strings.ToLower(strings.Join(strings.Fields(inNormalForm(text)), "")), ".")
	}
	a, b = plain(a), plain(b)
	isLinkTo := func(link, name string) bool {
		return strings.Contains(link, "projects/") && strings.HasSuffix(link, "/"+name)
	}
	return a == b || isLinkTo(a, b) || isLinkTo(b, a)
}

// compareUnknown compares two values that neither side knows.
func (d *differ) compareUnknown(was, is *eval.Value) finding {
	old, current := d.oldRecipes.OfArgument(was), d.newRecipes.OfArgument(is)
	switch likeness := old.Compare(current); {
	case likeness == eval.Same && d.isExact && !was.Type().Equals(is.Type()) && identifierIn(is) == nil:
		return unsure
	case likeness == eval.Same:
		return same
	case likeness == eval.Unsure:
		return unsure
	case old.Contradicts(current) || d.identifyOthers(identifierIn(was), identifierIn(is)):
		return certain
	case was.IsAfterApply() && is.IsAfterApply() || maps.Equal(subjectsOf(was), subjectsOf(is)):
		return likely
	}
	// Two things that a plan reads are often one value, such as the name and the id of data.aws_region.
	return unsure
}

// identifierIn returns the id or the arn of a managed resource that an unknown value is a copy of, or nil.
func identifierIn(value *eval.Value) *eval.Attribute {
	for _, attribute := range slices.Backward(value.CopyOf()) {
		if attribute.Symbol.Kind == addrs.Managed && (attribute.Name == "id" || attribute.Name == "arn") {
			return &attribute
		}
	}
	return nil
}

// identifyOthers reports whether two identifiers are those of two objects. Those of two types can be equal, as a
// bucket's is to that of its policy.
func (c *comparison) identifyOthers(was, is *eval.Attribute) bool {
	return was != nil && is != nil && was.Symbol.Type() == is.Symbol.Type() && c.addressAfter(was.Owner().String()) != is.Owner().String() &&
		c.byAddress[is.Owner().String()] != nil && c.arrival[was.Owner().String()] != nil
}

// subjectsOf returns the addresses of all that makes a value unknown.
func subjectsOf(value *eval.Value) map[string]bool {
	subjects := map[string]bool{}
	for _, cause := range value.Causes() {
		subjects[cause.Subject] = true
	}
	return subjects
}

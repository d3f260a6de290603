package compare

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A longer default is left for the reader to look up.
const longestShown = 80

func (t typeComparison) compareDefaults(at input, before, after cty.Value, beforeType, afterType cty.Type) {
	if !isPrintable(before) || !isPrintable(after) || spell(before) == spell(after) {
		return
	}
	// "1" and 1 are one value of either type, and so are two orders of a set.
	sameAs := func(ty cty.Type) bool {
		one, oneErr := convert.Convert(before, ty)
		other, otherErr := convert.Convert(after, ty)
		return oneErr == nil && otherErr == nil && isPrintable(one) && isPrintable(other) && spell(one) == spell(other)
	}
	if sameAs(beforeType) && sameAs(afterType) {
		return
	}

	found := finding{
		code: CodeDefaultChanged, minor: isEmpty(before) && isEmpty(after),
		summary: fmt.Sprintf("The default of %q changed", at),
		detail:  "A caller that does not set it gets the new value. To keep the old one, set it.",
		use: func(c *caller) (hcl.Range, bool) {
			place, takes := c.takesDefault(at)
			return place, takes && !c.passedBefore(at, after)
		},
	}
	if t.secret {
		t.add(at, found)
		return
	}
	if parts := t.public.differingParts(at.String(), before, after); len(parts) == 1 {
		found.summary = fmt.Sprintf("The default of %q changed%s", parts[0].path, parts[0].values)
	} else {
		describe := func(part differingPart) string { return part.path + part.values }
		lines := diag.AbridgedOf(parts, mostListed, "", describe)
		found.summary += " in " + diag.Count(len(parts), "place")
		found.detail = "  " + strings.Join(lines, "\n  ") + "\n\n" + found.detail
	}
	t.add(at, found)
}

// A differingPart is a default, or a part of one. values continues a sentence about the change, and is empty unless
// both values are short and public.
type differingPart struct{ path, values string }

// differingParts looks into objects and maps whose changed keys are public, and into lists that cannot be shown whole.
// A key that is absent counts as null.
func (p *publicText) differingParts(path string, before, after cty.Value) []differingPart {
	from, to := spell(before), spell(after)
	if from == to {
		return nil
	}
	whole := differingPart{path: path}
	if max(len(from), len(to)) <= longestShown && p.covers(before) && p.covers(after) {
		whole.values = fmt.Sprintf(" from %s to %s", from, to)
	}
	var parts []differingPart
	isKeyed := func(value cty.Value) bool { return strings.HasPrefix(spell(value), "{") && !isEmpty(value) }
	isListed := func(value cty.Value) bool { return strings.HasPrefix(spell(value), "[") }
	if isKeyed(before) && isKeyed(after) {
		was, is := before.AsValueMap(), after.AsValueMap()
		for _, key := range slices.Sorted(slices.Values(slices.AppendSeq(onlyIn(was, is), maps.Keys(is)))) {
			inner := p.differingParts(pathTo(path, key), elementOf(was, key), elementOf(is, key))
			if len(inner) > 0 && !p.hasKey(key) {
				return []differingPart{whole}
			}
			parts = append(parts, inner...)
		}
		return parts
	}
	if isListed(before) && isListed(after) && before.LengthInt() == after.LengthInt() && whole.values == "" {
		is := after.AsValueSlice()
		for i, was := range before.AsValueSlice() {
			parts = append(parts, p.differingParts(fmt.Sprintf("%s[%d]", path, i), was, is[i])...)
		}
		return parts
	}
	return []differingPart{whole}
}

func pathTo(path, key string) string {
	if hclsyntax.ValidIdentifier(key) {
		return path + "." + key
	}
	return fmt.Sprintf("%s[%q]", path, key)
}

func elementOf(elements map[string]cty.Value, key string) cty.Value {
	if value, has := elements[key]; has {
		return value
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// literal evaluates an argument that can refer to nothing. It is unknown if that fails, and null for a nil argument.
func literal(argument *module.Argument) cty.Value {
	if argument == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	value, diags := module.LiteralSyntax(argument.Expr).Value(nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// textOf returns a string, or "" for any other value.
func textOf(value cty.Value) string {
	if value.Type() != cty.String || !value.IsKnown() || value.IsNull() {
		return ""
	}
	return value.AsString()
}

func isPrintable(value cty.Value) bool {
	return value.IsWhollyKnown() && limits.CheckResult(value) == nil
}

func isEmpty(value cty.Value) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}"}, spell(value))
}

// spell writes a value on one line. It leaves out null attributes, as a type adds those for its optional ones.
func spell(value cty.Value) string {
	ty := value.Type()
	switch {
	case value.IsNull():
		return "null"
	case ty == cty.String:
		return strconv.Quote(value.AsString())
	case ty == cty.Number:
		return value.AsBigFloat().Text('f', -1)
	case ty == cty.Bool:
		return strconv.FormatBool(value.True())
	}
	keyed := ty.IsObjectType() || ty.IsMapType()
	var parts []string
	for key, element := range value.Elements() {
		if !keyed {
			parts = append(parts, spell(element))
		} else if !element.IsNull() {
			parts = append(parts, key.AsString()+" = "+spell(element))
		}
	}
	if keyed {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// Members finds the strings in values that are not in a list of allowed strings.
func Members(values, allowed cty.Value) (finding.Result, error) {
	members, complete := knownStrings(allowed)
	choices := slices.Sorted(maps.Keys(members))
	remedy := "Use " + diag.Choices(diag.Quoted(choices)) + "."
	if len(choices) == 0 {
		remedy = "The list of allowed values is empty."
	}

	found := new(finding.Collector)
	finding.Leaves(values, func(at finding.Path, leaf cty.Value) {
		if !leaf.IsKnown() {
			found.Undecided()
			return
		}
		text, err := asText(leaf)
		switch {
		case err != nil:
			found.Stop(err)
		case members[text]:
		case !complete:
			found.Undecided()
		default:
			hint := finding.Hint{Name: text, Candidates: choices, Otherwise: remedy}
			found.AddHinted(CodeNotAllowed, at, hint, "%s is not allowed.", label(at, text))
		}
	})
	return found.Result()
}

// knownStrings returns the strings of a list, and whether no unknown could add to them.
func knownStrings(list cty.Value) (members map[string]bool, complete bool) {
	members, complete = map[string]bool{}, true
	finding.Leaves(list, func(_ finding.Path, leaf cty.Value) {
		if leaf.IsKnown() {
			members[leaf.AsString()] = true
		} else {
			complete = false
		}
	})
	return members, complete
}

// asText converts a known string, number or bool as Terraform does.
func asText(leaf cty.Value) (string, error) {
	if leaf.Type() == cty.Number {
		if err := limits.CheckNumber(leaf.AsBigFloat()); err != nil {
			return "", fmt.Errorf("a number is %w", err)
		}
	}
	text, err := convert.Convert(leaf, cty.String)
	if err != nil {
		return "", err
	}
	return text.AsString(), nil
}

// label quotes a value that is no secret, and gives its place.
func label(at finding.Path, text string) string {
	if at.Located() {
		return fmt.Sprintf("%q at %s", text, at)
	}
	return fmt.Sprintf("%q", text)
}

package function

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/rules"
)

func combinationSpec(howMany string, combination rules.Combination) *function.Spec {
	return rule("Checks that "+howMany+" set. The message names the inputs, and says which are set. "+
		"An input is unset if it is null, `\"\"`, `false` or an empty collection. `0` counts as set.",
		func(args []cty.Value) (finding.Result, error) {
			found, err := combination.Check(args[0])
			return found, blame(0, err)
		},
		subject("inputs", "An object or a map of the inputs, under the names that the message should use. Null passes."))
}

func checkMembersSpec() *function.Spec {
	return rule(
		"Finds the strings that are not among the allowed ones. "+
			"Each message suggests a similar string, or lists the allowed ones. "+
			"Messages quote both arguments, so do not pass secrets.",
		func(args []cty.Value) (finding.Result, error) { return rules.Members(args[0], args[1]) },
		subject("values", "A string, or a list, set or map of strings, at any depth. "+
			"Numbers and bools are compared as strings, and nulls are skipped."),
		function.Parameter{
			Name:         "allowed",
			Description:  "The allowed strings. The comparison is case-sensitive.",
			Type:         cty.List(cty.String),
			AllowUnknown: true,
		},
	)
}

func checkCIDRsSpec() *function.Spec {
	spec := rule("Finds malformed CIDR prefixes, host bits, overlaps, and prefixes outside the given ranges. "+
		"It accepts IPv4 and IPv6. "+
		"A prefix that overlaps several others is reported once, with the narrowest one that contains it. "+
		"Messages quote the prefixes.",
		func(args []cty.Value) (finding.Result, error) {
			var within rules.Ranges
			for i, network := range args[1:] {
				if err := within.Add(network); err != nil {
					return finding.Result{}, blame(i+1, err)
				}
			}
			return rules.CIDRs(args[0], within)
		},
		subject("cidrs", "A prefix, or a list, set or map of prefixes, at any depth. Nulls are skipped."))
	spec.VarParam = &function.Parameter{
		Name: "within",
		Description: "The allowed ranges. Each prefix must be inside one of them, unless there are none. " +
			"Nulls are skipped. Expand a list with `...`.",
		Type: cty.String, AllowNull: true, AllowUnknown: true,
	}
	return spec
}

func checkVersionSpec() *function.Spec {
	return rule(
		"Checks a version against a constraint in Terraform's syntax. "+
			"A pre-release meets only a constraint that names a pre-release of the same version. "+
			"That includes a vendor's suffix, as in `v1.29.3-eks-adc7111`: remove one with `split(\"-\", version)[0]`. "+
			"The message quotes both arguments, each of which may have up to 1,024 bytes.",
		func(args []cty.Value) (finding.Result, error) {
			found, err := rules.Version(args[0], args[1])
			return found, blame(1, err)
		},
		function.Parameter{
			Name:         "version",
			Description:  "A version such as `1.2.3` or `v1.2`. Null passes.",
			Type:         cty.String,
			AllowNull:    true,
			AllowUnknown: true,
		},
		function.Parameter{
			Name:         "constraint",
			Description:  "A constraint such as `~> 10.0` or `>= 1.2, < 2.0`.",
			Type:         cty.String,
			AllowUnknown: true,
		},
	)
}

func checkQuotingSpec() *function.Spec {
	return rule("Finds strings that a wrapper encoded wrongly for `-var` or `TF_VAR_`. "+
		"It reports strings in literal quotes, JSON that was encoded twice, a Python list or dict as text, and the text `null`. "+
		"Plain JSON, `None` and text that only contains quotes all pass. "+
		"Messages give the path and the likely cause. "+
		"Do not pass a value whose outer quotes are intended, such as an ETag or `'self'`.",
		func(args []cty.Value) (finding.Result, error) { return rules.Quoting(args[0]) },
		subject("value", "Any value, searched at every depth. To check several variables, pass an object: the messages use its keys."))
}

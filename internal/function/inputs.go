package function

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/rules"
)

func combinationSpec(howMany string, combination rules.Combination) *function.Spec {
	return rule("Checks that "+howMany+" set. A wrong combination gives one message, which names the inputs and those that are set. "+
		"An input is unset if it is null, `\"\"`, `false` or an empty collection; `0` is set.",
		func(args []cty.Value) (finding.Result, error) {
			found, err := combination.Check(args[0])
			return found, blame(0, err)
		},
		subject("inputs", "An object or a map of the inputs, under the names that the message should use. Null has no problems."))
}

func checkMembersSpec() *function.Spec {
	return rule("Finds the strings that are not among the allowed ones. Each message gives the nearest match, or else the choices. "+
		"It quotes both arguments, so pass no secret.",
		func(args []cty.Value) (finding.Result, error) { return rules.Members(args[0], args[1]) },
		subject("values", "A string, or a list, set or map of strings, at any depth. Numbers and bools count as their text, and nulls are skipped."),
		function.Parameter{Name: "allowed", Description: "The allowed strings. Case counts.", Type: cty.List(cty.String), AllowUnknown: true})
}

func checkCIDRsSpec() *function.Spec {
	spec := rule("Finds malformed CIDR prefixes, host bits, overlaps, and prefixes outside the given ranges. It takes IPv4 and IPv6 alike. "+
		"A prefix that overlaps several others is reported once, with the narrowest that holds it. Messages quote the prefixes.",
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
		Name:        "within",
		Description: "Ranges, one of which must hold each prefix. Nulls are skipped, and with no range a prefix may lie anywhere. Expand a list with `...`.",
		Type:        cty.String, AllowNull: true, AllowUnknown: true,
	}
	return spec
}

func checkVersionSpec() *function.Spec {
	return rule("Checks a version against a constraint in Terraform's syntax. "+
		"A pre-release meets only a constraint that names a pre-release of the same version. The message quotes both arguments, each of which may have up to 1,024 bytes.",
		func(args []cty.Value) (finding.Result, error) {
			found, err := rules.Version(args[0], args[1])
			return found, blame(1, err)
		},
		function.Parameter{Name: "version", Description: "A version such as `1.2.3` or `v1.2`. Null has no problems.", Type: cty.String, AllowNull: true, AllowUnknown: true},
		function.Parameter{Name: "constraint", Description: "A constraint such as `~> 10.0` or `>= 1.2, < 2.0`.", Type: cty.String, AllowUnknown: true})
}

func checkQuotingSpec() *function.Spec {
	return rule("Finds strings that a wrapper has encoded wrongly on their way through `-var` or `TF_VAR_`. "+
		"Those are strings wrapped in literal quotes, JSON encoded twice, and a Python list or dict as text. "+
		"Plain JSON passes, and so does text that merely holds quotes. Messages give the path and the likely cause, never the string. "+
		"Leave out a value whose outer quotes are meant, such as an ETag or `'self'`.",
		func(args []cty.Value) (finding.Result, error) { return rules.Quoting(args[0]) },
		subject("value", "Any value, searched at every depth. In an object of variables, the keys name them in the messages."))
}

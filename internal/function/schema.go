package function

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/schemacheck"
)

func checkSchemaSpec() *function.Spec {
	return rule(
		"Finds the violations of a JSON Schema in a value, such as decoded YAML or JSON. "+
			"Messages give paths such as `[0].size`, with `[*]` for an element of a set. They quote the schema. "+
			"Nothing is converted: `\"80\"` is not an integer.\n\n"+
			"It supports drafts 4, 6, 7, 2019-09 and, by default, 2020-12. "+
			"`format` is enforced, but a format that JSON Schema does not define is ignored. "+
			"`yamldecode` turns an unquoted date into a timestamp, so quote one that must have the format `date`.\n\n"+
			"A pattern that is valid RE2 means what it does in `regex`. "+
			"Any other, such as one with a lookahead, is read as ECMA-262. "+
			"One match of such a pattern may take up to 2 seconds.\n\n"+
			"A `$ref` is never fetched or read from disk. "+
			"Copy its target into `$defs`, and set the copy's `$id` to the address in the `$ref`.\n\n"+
			"A schema may contain up to 25,000 objects and booleans. The time that a check takes is not limited.",
		func(args []cty.Value) (finding.Result, error) {
			if !args[1].IsWhollyKnown() {
				return finding.Result{Undecided: true}, nil
			}
			schema, err := schemacheck.Parse(args[1])
			if err != nil {
				return finding.Result{}, blame(1, err)
			}
			return schema.Check(args[0])
		},
		subject("value", "The value to check. A null, here or in an attribute, is JSON's `null`: "+
			"the schema decides whether it is allowed."),
		function.Parameter{
			Name:             "schema",
			Description:      "The schema, as JSON text or as a decoded value.",
			Type:             cty.DynamicPseudoType,
			AllowUnknown:     true,
			AllowDynamicType: true,
		},
	)
}

package function

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/schemacheck"
)

func checkSchemaSpec() *function.Spec {
	return rule("Finds the violations of a JSON Schema in a value, such as decoded YAML or JSON. "+
		"Messages give paths such as `[0].size`, and quote what the schema asks for, never the value. Nothing is converted: `\"80\"` is not an integer.\n\n"+
		"It takes drafts 4, 6, 7, 2019-09 and, by default, 2020-12. `format` is asserted, and a format that JSON Schema does not define is ignored. "+
		"Patterns are in RE2 syntax, as for `regex`. No `$ref` is fetched or read from disk: put what it names in `$defs`. "+
		"A schema may hold up to 25,000 objects and booleans.",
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
		subject("value", "The value to check. Null is JSON's `null`, also as an attribute, and the schema decides whether it may be."),
		function.Parameter{Name: "schema", Description: "The schema, as JSON text or as a decoded value.", Type: cty.DynamicPseudoType, AllowUnknown: true, AllowDynamicType: true})
}

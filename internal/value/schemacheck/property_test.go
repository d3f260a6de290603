package schemacheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/valuegen"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/schemacheck"
)

func TestADynamicReferenceUnderACondition(t *testing.T) {
	t.Parallel()
	schema, err := schemacheck.Parse(cty.StringVal(`{
		"if": {"required": ["a"]}, "then": {"properties": {"a": {"$dynamicRef": "#t"}}},
		"$defs": {"d": {"$dynamicAnchor": "t", "type": "string"}}}`))
	acctest.Must(t, err)
	result, err := schema.Check(cty.ObjectVal(map[string]cty.Value{"a": cty.NumberIntVal(1)}))
	if got := result.Messages(); err != nil || len(got) != 1 || !strings.Contains(got[0], "a must be a string") {
		t.Errorf("got %q and %v", got, err)
	}
}

// generateKeywords returns the content of a schema's object. Each @ in a form is a subschema.
func generateKeywords(g valuegen.Generator, depth int, reference string) string {
	forms := []string{
		`"type": "string"`, `"type": ["object", "array"]`, `"enum": [1, "a", [1]]`, `"const": {"a": 1}`, `"required": ["a"]`,
		`"minItems": 2`, `"minLength": 2`, `"uniqueItems": true`, reference,
	}
	if depth > 0 {
		forms = append(forms, `"if": @, "then": @, "else": @`, `"not": @`, `"allOf": [@, @]`, `"anyOf": [@, @]`,
			`"oneOf": [@, @]`, `"properties": {"a": @}`, `"additionalProperties": @`, `"unevaluatedProperties": @`,
			`"propertyNames": @`, `"dependentSchemas": {"a": @}`, `"items": @`, `"prefixItems": [@]`, `"contains": @`,
			`"unevaluatedItems": @`)
	}
	g.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
	text := strings.Join(forms[:1+g.IntN(3)], ", ")
	for strings.Contains(text, "@") {
		subschema := valuegen.Pick(g, "false", "true")
		if g.IntN(6) > 0 {
			subschema = "{" + generateKeywords(g, depth-1, reference) + "}"
		}
		text = strings.Replace(text, "@", subschema, 1)
	}
	return text
}

func generateSchema(g valuegen.Generator) string {
	if g.IntN(3) == 0 {
		return fmt.Sprintf(`{"$schema": "https://json-schema.org/draft/2019-09/schema", "$recursiveAnchor": true, %s}`,
			generateKeywords(g, 3, `"patternProperties": {"b": {"$recursiveRef": "#"}}`))
	}
	return fmt.Sprintf(`{"$defs": {"d": {"$dynamicAnchor": "t", %s}}, %s}`,
		generateKeywords(g, 1, `"patternProperties": {"b": {"$dynamicRef": "#t"}}`),
		generateKeywords(g, 3, valuegen.Pick(g, `"$dynamicRef": "#t"`, `"$ref": "#t"`)))
}

func generateValue(g valuegen.Generator, depth int) cty.Value {
	if depth == 0 || g.IntN(4) == 0 {
		return valuegen.Pick(g, cty.NumberIntVal(1), cty.StringVal("a"), cty.StringVal("abc"), cty.NullVal(cty.String))
	}
	first, second := generateValue(g, depth-1), generateValue(g, depth-1)
	return valuegen.Pick(g, cty.TupleVal([]cty.Value{first, second}), cty.SetVal([]cty.Value{first}),
		cty.ObjectVal(map[string]cty.Value{"a": first, "b": second}), cty.MapVal(map[string]cty.Value{"b": first}))
}

func decodeJSON(t *testing.T, text string) any {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	acctest.Must(t, err)
	return document
}

// Guard changes the library's compiled schemas, so the unchanged library is the oracle.
func TestGeneratedSchemasAgreeWithTheLibrary(t *testing.T) {
	t.Parallel()
	for seed := range uint64(400) {
		g := valuegen.New(seed, 0)
		text := generateSchema(g)
		schema, err := schemacheck.Parse(cty.StringVal(text))
		acctest.Must(t, err)
		compiler := jsonschema.NewCompiler()
		acctest.Must(t, compiler.AddResource("guard:///oracle", decodeJSON(t, text)))
		oracle := compiler.MustCompile("guard:///oracle")

		for range 8 {
			value := generateValue(g, 3)
			encoded, err := ctyjson.Marshal(value, value.Type())
			acctest.Must(t, err)
			valid := oracle.Validate(decodeJSON(t, string(encoded))) == nil

			result, err := schema.Check(value)
			if err != nil || valid != (len(result.Messages()) == 0) {
				t.Fatalf("seed %d: %s against %s gives %q and %v", seed, encoded, text, result.Messages(), err)
			}
			obscured := g.Obscure(value)
			if result, err = schema.Check(obscured); err != nil || valid && len(result.Messages()) > 0 {
				t.Fatalf("seed %d: %#v against %s gives %q and %v", seed, obscured, text, result.Messages(), err)
			}
		}
	}
}

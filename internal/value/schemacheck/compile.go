package schemacheck

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// The compiler wants an address for the schema. This one is left out of every message.
const (
	baseURL   = "guard:///"
	schemaURL = baseURL + "schema"
)

func compile(text string) (*Schema, error) {
	document, err := decode(text)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.AssertFormat()
	compiler.UseRegexpEngine(compilePattern)
	addInternationalFormats(compiler)
	compiler.UseLoader(nil) // The default reads files.
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	root, err := compiler.Compile(schemaURL)
	if err != nil {
		return nil, compileError(err, document)
	}

	all := reachable(append(dynamicTargets(compiler, document, "#"), root), children)
	if err := checkReferences(all); err != nil {
		return nil, err
	}
	blank, err := blankSchema()
	if err != nil {
		return nil, err
	}
	s := &Schema{root: root, byLocation: make(map[string]*jsonschema.Schema, len(all)), declared: make(map[string]func() []string, len(all))}
	for _, subschema := range all {
		s.declared[subschema.Location] = sync.OnceValue(func() []string { return propertiesOf(subschema) })
		s.byLocation[subschema.Location] = subschema
		_, itemsByPosition := subschema.Items.([]*jsonschema.Schema)
		s.positional = s.positional || itemsByPosition || subschema.PrefixItems != nil
		adapt(subschema, *blank)
	}
	return s, nil
}

// dynamicTargets returns the subschemas that a $dynamicRef can reach, which the library keeps to itself.
func dynamicTargets(compiler *jsonschema.Compiler, document any, pointer string) (targets []*jsonschema.Schema) {
	switch document := document.(type) {
	case map[string]any:
		if _, anchored := document["$dynamicAnchor"].(string); anchored {
			// What does not compile is data, such as a default, and no target.
			if target, err := compiler.Compile(schemaURL + pointer); err == nil {
				targets = append(targets, target)
			}
		}
		for name, part := range document {
			token := strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
			targets = append(targets, dynamicTargets(compiler, part, pointer+"/"+url.PathEscape(token))...)
		}
	case []any:
		for i, part := range document {
			targets = append(targets, dynamicTargets(compiler, part, pointer+"/"+strconv.Itoa(i))...)
		}
	}
	return targets
}

func compileError(err error, document any) error {
	if load := new(jsonschema.LoadURLError); errors.As(err, &load) {
		return fmt.Errorf("the schema refers to %q, but guard fetches no $ref or $schema and reads none from disk. "+
			"Copy that schema into $defs, and set the copy's $id to this address", withoutSecrets(load.URL))
	}
	invalid, violation := new(jsonschema.SchemaValidationError), new(jsonschema.ValidationError)
	if errors.As(err, &invalid) && errors.As(invalid.Err, &violation) {
		heading := "the schema is not a valid JSON Schema"
		if place := relative(invalid.URL); len(place) > len("#") {
			heading, document = heading+" under "+place, nil
		}
		found := new(finding.Collector)
		reporter{found: found, document: document, ty: cty.DynamicPseudoType}.report(violation)
		result, err := found.Result()
		return cmp.Or(err, result.Err(heading, "Correct the schema"), errors.New(heading))
	}
	return errors.New("the schema cannot be used: " + relative(err.Error()))
}

func relative(text string) string {
	return strings.NewReplacer(schemaURL+"#", "#", baseURL, "").Replace(text)
}

func withoutSecrets(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return "another document"
	}
	parsed.User, parsed.RawQuery = nil, ""
	return relative(parsed.String())
}

// Package schemacheck compares a value with a JSON Schema. Its messages quote the schema, and never the value.
package schemacheck

import (
	"errors"
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A Schema is compiled, and safe for concurrent use.
type Schema struct {
	root *jsonschema.Schema
	// byLocation has each subschema, under the address that the library's errors give.
	byLocation map[string]*jsonschema.Schema
	// declared gives the sorted names of the properties of the subschema at a location.
	declared map[string]func() []string
	// positional is whether any subschema applies to an element by its position.
	positional bool
}

// Check finds the violations of the schema in a value.
func (s *Schema) Check(value cty.Value) (_ finding.Result, err error) {
	defer catchSlowPattern(&err)

	var read reader
	document := read.value(value)
	if read.err != nil {
		return finding.Result{}, fmt.Errorf("the value %w", read.err)
	}

	found := new(finding.Collector)
	violation, _ := errors.AsType[*jsonschema.ValidationError](s.root.Validate(document))
	if read.unknown && looksAtUnknown(value, s.root) {
		found.Undecided()
		violation = pruner{Schema: s, value: value, sets: map[string][]cty.Value{}}.certainPart(violation)
	}
	if violation != nil {
		reporter{found: found, document: document, ty: value.Type(), declared: s.declared}.report(violation)
	}
	return found.Result()
}

var compiled = cache.Cache[string, *Schema]{MaxSize: 4 * limits.MaxSourceBytes}

// Parse compiles a known schema, given as JSON text or as a decoded value. Equal schemas are compiled once.
func Parse(source cty.Value) (*Schema, error) {
	text, err := sourceText(source)
	if err != nil {
		return nil, err
	}
	return compiled.GetSized(text, len(text), func() (*Schema, error) { return compile(text) })
}

// Package schemacheck compares a value with a JSON Schema, in words that quote the schema and never the value.
package schemacheck

import (
	"errors"
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A Schema is compiled, and safe to share.
type Schema struct {
	root *jsonschema.Schema
	// declared gives the sorted names of the properties of the subschema at a location.
	declared map[string]func() []string

	// The meter is wired into the compiled schema, so validations take turns.
	lock  sync.Mutex
	meter meter
}

// Check finds the violations of the schema in a value.
func (s *Schema) Check(value cty.Value) *finding.List {
	found := new(finding.List)
	var read reader
	document := read.value(value, 0)
	if read.err != nil {
		found.Stop(fmt.Errorf("the value %w", read.err))
		return found
	}

	s.lock.Lock()
	defer s.lock.Unlock()
	s.meter.reset(read.size, read.depth)
	var violation *jsonschema.ValidationError
	switch {
	case read.unknown && s.looksAtUnknown(value, []*jsonschema.Schema{s.root}):
		found.Undecided()
	case errors.As(s.root.Validate(document), &violation) && !s.meter.exhausted():
		reporter{found: found, document: document, declared: s.declared}.report(violation)
	}
	if s.meter.exhausted() {
		found.Stop(errSteps)
	}
	return found
}

// cacheBytes bounds the text of the schemas that are remembered. A full cache starts afresh.
const cacheBytes = 4 * limits.MaxSourceBytes

var cache struct {
	sync.Mutex
	schemas map[string]func() (*Schema, error)
	bytes   int
}

// Parse compiles a known schema, given as JSON text or as a decoded value. It does so once, however often it is asked.
func Parse(source cty.Value) (*Schema, error) {
	text, err := sourceText(source)
	if err != nil {
		return nil, err
	}
	cache.Lock()
	compiled, cached := cache.schemas[text]
	if !cached {
		if cache.bytes += len(text); cache.schemas == nil || cache.bytes > cacheBytes {
			cache.schemas, cache.bytes = map[string]func() (*Schema, error){}, len(text)
		}
		compiled = sync.OnceValues(func() (*Schema, error) { return compile(text) })
		cache.schemas[text] = compiled
	}
	cache.Unlock()
	return compiled()
}

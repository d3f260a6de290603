package schemacheck

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

var errCycle = errors.New("the schema refers back to itself without moving on to a part of the value, so no check could end")

// inPlace returns the subschemas that apply to the same value as their parent.
func inPlace(s *jsonschema.Schema) []*jsonschema.Schema {
	all := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.DependentSchemas)))
	all = appendSchemas(all, s.Ref, s.Not, s.If, s.Then, s.Else)
	return appendSchemas(all, slices.Collect(maps.Values(s.Dependencies))...)
}

func children(s *jsonschema.Schema) []*jsonschema.Schema {
	all := slices.Concat(inPlace(s), slices.Collect(maps.Values(s.Properties)), slices.Collect(maps.Values(s.PatternProperties)))
	if s.DynamicRef != nil {
		all = append(all, s.DynamicRef.Ref)
	}
	return appendSchemas(all, s.RecursiveRef, s.PropertyNames, s.AdditionalProperties, s.UnevaluatedProperties,
		s.Contains, s.Items, s.AdditionalItems, s.PrefixItems, s.Items2020, s.UnevaluatedItems)
}

// appendSchemas takes the library's fields, each of which may hold a schema, several, or something else.
func appendSchemas(all []*jsonschema.Schema, fields ...any) []*jsonschema.Schema {
	for _, field := range fields {
		switch field := field.(type) {
		case *jsonschema.Schema:
			if field != nil {
				all = append(all, field)
			}
		case []*jsonschema.Schema:
			all = append(all, field...)
		}
	}
	return all
}

// reachable returns some schemas and all that they lead to, each once.
func reachable(from []*jsonschema.Schema, next func(*jsonschema.Schema) []*jsonschema.Schema) (all []*jsonschema.Schema) {
	seen := map[*jsonschema.Schema]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !seen[s] {
			seen[s] = true
			all, queue = append(all, s), append(queue, next(s)...)
		}
	}
	return all
}

// propertiesOf returns the sorted names that a schema declares. Unlike
// additionalProperties, unevaluatedProperties also sees those of the subschemas.
func propertiesOf(s *jsonschema.Schema) (names []string) {
	owners := []*jsonschema.Schema{s}
	if s.AdditionalProperties == nil {
		owners = reachable(owners, inPlace)
	}
	for _, owner := range owners {
		names = slices.AppendSeq(names, maps.Keys(owner.Properties))
	}
	slices.Sort(names)
	return names
}

// checkReferences refuses references that go round in a circle, or that nest deeper than text may.
// The library would take a circle for a failed match, which "not" turns into a pass.
func checkReferences(all []*jsonschema.Schema) error {
	const entered = -1
	heights := map[*jsonschema.Schema]int{}
	var circle *jsonschema.Schema
	var measure func(s *jsonschema.Schema) int
	measure = func(s *jsonschema.Schema) int {
		if heights[s] == entered && circle == nil {
			circle = s
		}
		if heights[s] == 0 {
			heights[s] = entered
			height := 1
			for _, next := range slices.SortedFunc(slices.Values(inPlace(s)), byLocation) {
				height = max(height, measure(next)+1)
			}
			heights[s] = height
		}
		return heights[s]
	}

	// Equal arguments must give the same error, so the order is fixed.
	for _, s := range slices.SortedFunc(slices.Values(all), byLocation) {
		if height := measure(s); circle != nil {
			return fmt.Errorf("%w. See %s", errCycle, relative(circle.Location))
		} else if height > limits.MaxDepth {
			return fmt.Errorf("the schema's references are %w", limits.ErrDepth)
		}
	}
	return nil
}

func byLocation(a, b *jsonschema.Schema) int { return strings.Compare(a.Location, b.Location) }

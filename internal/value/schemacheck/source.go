package schemacheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// The compiler searches a list for each subschema, which takes seconds at this number.
const maxSubschemas = 25_000

var errSubschemas = fmt.Errorf("the schema has more than the limit of %d objects and booleans", maxSubschemas)

func decode(text string) (any, error) {
	if err := checkLimits(text); err != nil {
		return nil, err
	}
	// The library's reader does not say where text is wrong, and Go's own message quotes a part of it.
	if syntax := new(json.SyntaxError); errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		before := text[:max(syntax.Offset-1, 0)]
		return nil, fmt.Errorf("the schema is not valid JSON at line %d, column %d. "+
			"For YAML, pass it through yamldecode; for a path, through file",
			strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	return normalized(document), err
}

// normalized puts a schema's strings and keys in the Unicode form that the engines give to every value.
// They have done so for its text already, but not for what JSON's escapes stand for.
func normalized(document any) any {
	switch document := document.(type) {
	case string:
		return cty.NormalizeString(document)
	case []any:
		for i, element := range document {
			document[i] = normalized(element)
		}
	case map[string]any:
		object := make(map[string]any, len(document))
		// Two keys can become one, and the same of them must win each time.
		for _, name := range slices.Sorted(maps.Keys(document)) {
			object[cty.NormalizeString(name)] = normalized(document[name])
		}
		return object
	}
	return document
}

// checkLimits reads as far as the text is JSON.
func checkLimits(text string) error {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	depth, subschemas := 0, 0
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('{'):
			depth++
			subschemas++
		case json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		case true, false:
			subschemas++
		}
		switch number, isNumber := token.(json.Number); {
		case depth > limits.MaxDepth:
			return fmt.Errorf("the schema is %w", limits.ErrDepth)
		case subschemas > maxSubschemas:
			return errSubschemas
		case isNumber && limits.CheckNumberText(number.String()) != nil:
			return fmt.Errorf("the schema contains a number %w", limits.ErrExponent)
		}
	}
	return nil
}

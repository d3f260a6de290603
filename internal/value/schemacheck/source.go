package schemacheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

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
		return nil, fmt.Errorf("the schema is not valid JSON at line %d, column %d. For YAML, pass it through yamldecode; for a path, through file",
			strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))
	}
	return jsonschema.UnmarshalJSON(strings.NewReader(text))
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
			return fmt.Errorf("the schema holds a number %w", limits.ErrExponent)
		}
	}
	return nil
}

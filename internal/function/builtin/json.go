package builtin

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// checkJSON refuses deep nesting and huge numbers.
func checkJSON(args []cty.Value) error {
	decoder := json.NewDecoder(strings.NewReader(args[0].AsString()))
	decoder.UseNumber()
	for depth := 0; ; {
		token, malformed := decoder.Token()
		if malformed != nil {
			return nil //nolint:nilerr // The text has ended, or the function reports what is wrong with it.
		}
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		if depth > limits.MaxDepth {
			return fmt.Errorf("the JSON is %w", limits.ErrDepth)
		}
		if number, isNumber := token.(json.Number); isNumber {
			if err := limits.CheckNumberText(string(number)); err != nil {
				return fmt.Errorf("a number is %w", err)
			}
		}
	}
}

func explainJSON(args []cty.Value, _ error) error {
	if syntaxError, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(args[0].AsString()), new(json.RawMessage))); ok {
		return fmt.Errorf("the text is not valid JSON at byte %d", syntaxError.Offset)
	}
	return errors.New("the JSON has an object with the same key twice, or a number out of range")
}

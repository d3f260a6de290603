package template

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// jsonDecodeCost refuses deep nesting and huge numbers. cty reads a value again for each level around it.
func jsonDecodeCost(budget *limits.Budget, args []cty.Value) error {
	text := args[0].AsString()
	if err := budget.Spend(64 + float64(len(text))/4); err != nil {
		return err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for depth := 0; ; {
		start := decoder.InputOffset()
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
		if err := budget.Spend(16 + float64(depth)*float64(decoder.InputOffset()-start)/limits.BytesPerStep); err != nil {
			return err
		}
	}
}

func explainJSON(args []cty.Value, _ error) error {
	if syntaxError, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(args[0].AsString()), new(json.RawMessage))); ok {
		return fmt.Errorf("the text is not valid JSON at byte %d", syntaxError.Offset)
	}
	return errors.New("the JSON has an object with the same key twice, or a number out of range")
}

func jsonEncodeCost(budget *limits.Budget, args []cty.Value) error {
	size, err := budget.Weigh(args[0])
	if err != nil {
		return err
	}
	return budget.Spend(size.Printing + 2*size.Steps)
}

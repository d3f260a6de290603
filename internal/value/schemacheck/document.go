package schemacheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A reader turns a value into the Go form of JSON that the validator takes.
type reader struct {
	unknown bool
	// err reads as the end of "the value ...".
	err error
}

func (r *reader) value(value cty.Value) any {
	switch ty := value.Type(); {
	case !value.IsKnown():
		r.unknown = true
		return standIn(ty)
	case value.IsNull():
		return nil
	case ty == cty.String:
		return value.AsString()
	case ty == cty.Bool:
		return value.True()
	case ty == cty.Number:
		return r.number(value.AsBigFloat())
	case ty.IsObjectType() || ty.IsMapType():
		object := make(map[string]any, value.LengthInt())
		for name, attribute := range value.Elements() {
			object[name.AsString()] = r.value(attribute)
		}
		return object
	default:
		array := make([]any, 0, value.LengthInt())
		for _, element := range value.Elements() {
			array = append(array, r.value(element))
		}
		return array
	}
}

func (r *reader) number(number *big.Float) any {
	if whole, accuracy := number.Int64(); accuracy == big.Exact {
		return whole
	}
	if err := limits.CheckNumber(number); err != nil {
		r.err = fmt.Errorf("contains a number %w", err)
	} else if number.IsInf() {
		r.err = errors.New("contains an infinite number, which JSON does not have")
	}
	if r.err != nil {
		return nil
	}
	return json.Number(number.Text('f', -1))
}

// standIn is some JSON value of a type's kind.
func standIn(ty cty.Type) any {
	switch {
	case ty == cty.DynamicPseudoType:
		return nil
	case ty == cty.String:
		return ""
	case ty == cty.Bool:
		return false
	case ty == cty.Number:
		return int64(0)
	case ty.IsObjectType() || ty.IsMapType():
		return map[string]any{}
	default:
		return []any{}
	}
}

func sourceText(source cty.Value) (string, error) {
	var text string
	if source.Type() == cty.String {
		text = source.AsString()
	} else {
		var read reader
		document := read.value(source)
		if read.err != nil {
			return "", fmt.Errorf("the schema %w", read.err)
		}
		text = encode(document)
	}
	if len(text) > limits.MaxSourceBytes {
		return "", fmt.Errorf("the schema is %w", limits.ErrSourceSize)
	}
	return text, nil
}

func encode(document any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(document) // It contains nothing but what JSON has.
	return strings.TrimSuffix(text.String(), "\n")
}

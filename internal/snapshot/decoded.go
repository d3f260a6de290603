package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// UnmarshalExactly is json.Unmarshal that keeps each number as it is written. As a float64, the IDs 9007199254740992
// and 9007199254740993 would be one.
func UnmarshalExactly[T any](content []byte, target *T) error {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	err := decoder.Decode(target)
	if err != nil || len(bytes.TrimSpace(content[decoder.InputOffset():])) > 0 {
		// A decoder reads a stream, so it has no error for text after the value, and no offset for a cut.
		return cmp.Or(json.Unmarshal(content, new(json.RawMessage)), err)
	}
	return nil
}

// A decoded is a value in a plan, as UnmarshalExactly returns it. The plan says which of its parts are unknown or
// sensitive in two more values of the same shape, which have true at those parts.
type decoded struct{ value, unknown, sensitive any }

func (d decoded) attribute(name string) decoded {
	return d.part(func(whole any) any {
		object, _ := whole.(map[string]any)
		return object[name]
	})
}

func (d decoded) element(index int) decoded {
	return d.part(func(whole any) any {
		if list, _ := whole.([]any); index < len(list) {
			return list[index]
		}
		return nil
	})
}

func (d decoded) part(of func(whole any) any) decoded {
	part := decoded{of(d.value), of(d.unknown), of(d.sensitive)}
	if d.sensitive == true {
		part.sensitive = true
	}
	return part
}

// toCty makes each list or set a tuple and each map an object, as a plan has no types.
func (d decoded) toCty() cty.Value {
	if d.sensitive == true {
		return decoded{value: d.value, unknown: d.unknown}.toCty().Mark(eval.Sensitive)
	}
	if d.unknown == true {
		return cty.DynamicVal
	}
	switch value := d.value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case json.Number:
		if limits.CheckNumberText(value.String()) != nil {
			return cty.UnknownVal(cty.Number)
		}
		number, err := cty.ParseNumberVal(value.String())
		if err != nil {
			return cty.UnknownVal(cty.Number)
		}
		return number
	case []any:
		elements := make([]cty.Value, len(value))
		for i := range value {
			elements[i] = d.element(i).toCty()
		}
		return cty.TupleVal(elements)
	case map[string]any:
		return d.toObject()
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

func (d decoded) toObject() cty.Value {
	known, _ := d.value.(map[string]any)
	unknown, _ := d.unknown.(map[string]any)
	attributes := make(map[string]cty.Value, len(known)+len(unknown))
	for name := range known {
		attributes[name] = d.attribute(name).toCty()
	}
	for name, isUnknown := range unknown {
		if isUnknown == true {
			attributes[name] = d.attribute(name).toCty()
		}
	}
	return cty.ObjectVal(attributes)
}

package static

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// maxInstances bounds count. A larger one is unknown.
const maxInstances = 100_000

// Instances returns the names each or count for every instance of a block. A block that is not repeated has one
// instance, with no names, unless it is not enabled. known is false where count, for_each or enabled is not static.
func (s *Scope) Instances(block *module.Block) (instances []Names, known bool) {
	switch {
	case block.Arguments["count"] != nil:
		return countInstances(s.Argument(block, "count", nil))
	case block.Arguments["for_each"] != nil:
		return eachInstances(s.Argument(block, "for_each", nil))
	}
	if enabled := block.Enabled(); enabled != nil {
		return enabledInstances(s.Value(enabled.Expr, nil))
	}
	return []Names{nil}, true
}

func enabledInstances(value cty.Value) (instances []Names, known bool) {
	value, _ = value.Unmark()
	switch value, err := convert.Convert(value, cty.Bool); {
	case err != nil || !value.IsKnown() || value.IsNull():
		return nil, false
	case value.True():
		return []Names{nil}, true
	default:
		return nil, true
	}
}

func countInstances(value cty.Value) (instances []Names, known bool) {
	var count int
	value, _ = value.Unmark()
	value, err := convert.Convert(value, cty.Number)
	if err != nil || gocty.FromCtyValue(value, &count) != nil || count > maxInstances {
		return nil, false
	}
	for index := range count {
		names := Names{"count": cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(int64(index))})}
		instances = append(instances, names)
	}
	return instances, true
}

func eachInstances(value cty.Value) (instances []Names, known bool) {
	if value.IsMarked() || !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return nil, false
	}
	for key, element := range value.Elements() {
		if !key.IsKnown() || key.Type() != cty.String {
			return nil, false
		}
		instances = append(instances, Names{"each": cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})})
	}
	return instances, true
}

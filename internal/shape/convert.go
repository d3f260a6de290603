package shape

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/safehcl"
)

func convertTo(value cty.Value, ty safehcl.Type) (cty.Value, error) {
	if ty.Defaults != nil {
		value = ty.Defaults.Apply(value)
	}
	return convert.Convert(value, ty.Constraint)
}

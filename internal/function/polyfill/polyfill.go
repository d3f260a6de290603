// Package polyfill holds the functions that one engine has and the other lacks.
package polyfill

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
)

// Specs returns the functions by name.
func Specs() map[string]*function.Spec {
	specs := map[string]*function.Spec{
		"assumeequal":        assumeEqualSpec,
		"assumenotnull":      assumeNotNullSpec,
		"assumestringprefix": assumeStringPrefixSpec,
		"base64gunzip":       builtin.Base64Gunzip,
		"cidrcontains":       builtin.CIDRContains,
		"convert":            convertSpec,
		"templatestring":     renderer{}.spec(),
		"urldecode":          builtin.URLDecode,
	}
	for _, kind := range []collectionKind{{"list", cty.List}, {"set", cty.Set}, {"map", cty.Map}} {
		name := "assume" + kind.name + "length"
		specs[name] = kind.spec("from `min` to `max`", minimum, maximum)
		specs[name+"min"] = kind.spec("at least `min`", minimum)
		specs[name+"max"] = kind.spec("at most `max`", maximum)
	}
	return specs
}

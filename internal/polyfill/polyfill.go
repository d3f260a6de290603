// Package polyfill holds the functions that one engine has and the other lacks.
package polyfill

import (
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/polyfill/builtin"
)

// Specs returns the functions by name.
func Specs() map[string]*function.Spec {
	return map[string]*function.Spec{
		"base64gunzip": builtin.Base64Gunzip,
		"cidrcontains": builtin.CIDRContains,
		"urldecode":    builtin.URLDecode,
	}
}

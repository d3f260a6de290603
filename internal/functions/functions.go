// Package functions holds guard's own functions, one function.Spec each.
package functions

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Specs returns the functions by name.
func Specs() map[string]*function.Spec {
	return map[string]*function.Spec{
		"after":   afterSpec,
		"defer":   deferSpec,
		"require": requireSpec,
	}
}

// anyValue is a parameter that takes all there is: any type, null and unknown.
func anyValue(name, description string) function.Parameter {
	return function.Parameter{
		Name:             name,
		Description:      description,
		Type:             cty.DynamicPseudoType,
		AllowNull:        true,
		AllowUnknown:     true,
		AllowDynamicType: true,
	}
}

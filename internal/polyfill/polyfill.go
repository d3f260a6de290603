// Package polyfill holds the functions that one engine has and the other lacks.
package polyfill

import (
	"net/url"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Specs returns the functions by name.
func Specs() map[string]*function.Spec {
	return map[string]*function.Spec{
		"urldecode": urlDecodeSpec,
	}
}

var urlDecodeSpec = &function.Spec{
	Description: "Decodes a URL-encoded string. It turns `%XX` into its byte and `+` into a space.",
	Params:      []function.Parameter{{Name: "str", Description: "The encoded text.", Type: cty.String}},
	Type:        function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		decoded, err := url.QueryUnescape(args[0].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(0, "a %% is not followed by two hexadecimal digits; write a literal one as %%25")
		}
		if !utf8.ValidString(decoded) {
			return cty.NilVal, function.NewArgErrorf(0, "the decoded bytes are not UTF-8 text")
		}
		return cty.StringVal(decoded), nil
	},
}

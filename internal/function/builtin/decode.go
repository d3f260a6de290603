package builtin

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// URLDecode is OpenTofu's urldecode.
var URLDecode = &function.Spec{
	Description: "Decodes a URL-encoded string, as OpenTofu's `urldecode` does. " +
		"It turns `%XX` into its byte and `+` into a space. Unlike in OpenTofu, a result that is not UTF-8 is an error.",
	Params: []function.Parameter{{Name: "str", Description: "The encoded text.", Type: cty.String}},
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		decoded, err := url.QueryUnescape(args[0].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(0, "a %% is not followed by two hexadecimal digits; write a literal one as %%25")
		}
		return decodedText([]byte(decoded))
	},
}

// Base64Gunzip is OpenTofu's base64gunzip.
var Base64Gunzip = &function.Spec{
	Description: "Decodes Base64 and decompresses the gzip data in it, as OpenTofu's `base64gunzip` does. " +
		"It undoes `base64gzip`. Unlike in OpenTofu, a result that is not UTF-8, or is larger than 32 MiB, is an error.",
	Params: []function.Parameter{
		{Name: "str", Description: "Gzip data in standard Base64, with padding. Line breaks are ignored.", Type: cty.String},
	},
	Type: function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		compressed, err := fromBase64(args[0])
		if err != nil {
			return cty.NilVal, err
		}
		reader, err := gzip.NewReader(bytes.NewReader(compressed))
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(0, "the decoded bytes do not begin with a gzip header; "+
				"for plain Base64, use base64decode")
		}
		plain, err := io.ReadAll(io.LimitReader(reader, limits.MaxResultBytes+1))
		switch {
		case len(plain) > limits.MaxResultBytes:
			return cty.NilVal, fmt.Errorf("the result is %w", limits.ErrResultSize)
		case errors.Is(err, io.ErrUnexpectedEOF):
			return cty.NilVal, function.NewArgErrorf(0, "the gzip data is cut off before its end")
		case errors.Is(err, gzip.ErrHeader):
			return cty.NilVal, function.NewArgErrorf(0, "the gzip data is followed by bytes that are not gzip")
		case err != nil:
			return cty.NilVal, function.NewArgErrorf(0, "the gzip data is corrupt")
		}
		return decodedText(plain)
	},
}

// fromBase64 decodes a function's first argument.
func fromBase64(encoded cty.Value) ([]byte, error) {
	decoded, err := base64.StdEncoding.DecodeString(encoded.AsString())
	if offset, corrupt := errors.AsType[base64.CorruptInputError](err); corrupt {
		return nil, function.NewArgErrorf(0, "the text is not standard, padded Base64, from byte %d on", int64(offset)+1)
	}
	return decoded, err
}

// decodedText refuses what the protocol cannot carry as a string.
func decodedText(decoded []byte) (cty.Value, error) {
	if !utf8.Valid(decoded) {
		return cty.NilVal, function.NewArgErrorf(0, "the decoded bytes are not UTF-8 text")
	}
	return cty.StringVal(string(decoded)), nil
}

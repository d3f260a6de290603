package builtin

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

func toBase64(data []byte) cty.Value { return cty.StringVal(base64.StdEncoding.EncodeToString(data)) }

// base64Decode stands in for that of go-cty-funcs, which logs the bytes when they are not text.
func base64Decode(args []cty.Value) (cty.Value, error) {
	decoded, err := fromBase64(args[0])
	if err != nil {
		return cty.NilVal, err
	}
	return decodedText(decoded)
}

func base64Gzip(args []cty.Value) (cty.Value, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := writer.Write([]byte(args[0].AsString()))
	// The flush adds an empty block, which OpenTofu's result has too.
	if err := errors.Join(err, writer.Flush(), writer.Close()); err != nil {
		return cty.NilVal, err
	}
	return toBase64(compressed.Bytes()), nil
}

func characterSet(name cty.Value) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(name.AsString())
	if err != nil || found == nil {
		return nil, function.NewArgErrorf(1, "it must be the IANA name of a supported encoding, such as UTF-16LE")
	}
	return found, nil
}

func textEncodeBase64(args []cty.Value) (cty.Value, error) {
	characters, err := characterSet(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := characters.NewEncoder().Bytes([]byte(args[0].AsString()))
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(0, "it has a character that the encoding lacks")
	}
	return toBase64(encoded), nil
}

func textDecodeBase64(args []cty.Value) (cty.Value, error) {
	characters, err := characterSet(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := fromBase64(args[0])
	if err != nil {
		return cty.NilVal, err
	}
	// A decoder marks what it cannot read with the replacement character.
	decoded, err := characters.NewDecoder().Bytes(encoded)
	if err != nil || bytes.ContainsRune(decoded, '\uFFFD') {
		return cty.NilVal, function.NewArgErrorf(0, "it has bytes that mean nothing in the encoding")
	}
	return cty.StringVal(string(decoded)), nil
}

package eval

import (
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

const (
	// maxReadBytes bounds what the functions of one root module read and decode, as the memory that the results take.
	maxReadBytes = 256 << 20
	// bytesPerPiece is about what a piece of a document takes once it is decoded.
	bytesPerPiece = 128
	// hashedPerByte makes a file that is only hashed cheaper, as it takes time and is not kept.
	hashedPerByte = 8
)

// A readingBudget has what functions have read from files and decoded from text. Each result is worked out and paid
// for once, and all instances that ask for it share it.
type readingBudget struct {
	files   host.Files
	taken   int
	results map[reading]readResult
}

// A reading is a function with its argument, such as filemd5 with a path, or yamldecode with a text.
type reading struct{ function, argument string }

type readResult struct {
	value cty.Value
	err   error
}

// once returns the result of some work, or a limit's error if its cost in bytes is past the budget. No reading may take
// more than half of what is left, so that large files leave room for small ones.
func (b *readingBudget) once(key reading, cost func() int, work func() (cty.Value, error)) (cty.Value, error) {
	result, done := b.results[key]
	if done {
		return result.value, result.err
	}
	result.err = limits.ErrResultSize
	if bytes := cost(); b.taken+2*bytes <= maxReadBytes {
		b.taken += bytes
		result.value, result.err = work()
	}
	if b.results == nil {
		b.results = map[reading]readResult{}
	}
	b.results[key] = result
	return result.value, result.err
}

// file returns what a function such as file or filesha256 makes of the file at an absolute path.
func (b *readingBudget) file(function, path string) (cty.Value, error) {
	if function == "templatefile" {
		function = "file"
	}
	cost := func() int {
		info, err := b.files.Stat(path)
		switch {
		case err != nil || info.Size() > limits.MaxResultBytes:
			return 0 // The reading says what is wrong.
		case function == "file" || function == "filebase64":
			return int(info.Size())
		}
		return int(info.Size()) / hashedPerByte
	}
	return b.once(reading{function, path}, cost, func() (cty.Value, error) {
		if info, err := b.files.Stat(path); err == nil && info.Size() > limits.MaxResultBytes {
			return cty.NilVal, limits.ErrResultSize
		}
		content, err := module.ReadRegularFrom(b.files, path)
		if err != nil {
			return cty.NilVal, err
		}
		if encoded, isBinary := encodeFile(function, content); isBinary {
			return cty.StringVal(encoded), nil
		}
		if !utf8.Valid(content) {
			return cty.NilVal, errNotText
		}
		return cty.StringVal(string(content)), nil
	})
}

// isDecoder reports whether a function parses a document.
func isDecoder(function string) bool {
	format, decodes := strings.CutSuffix(function, "decode")
	return decodes && (format == "json" || format == "yaml" || format == "csv")
}

// decode calls a function for which isDecoder holds, with a text that can be marked.
func (b *readingBudget) decode(function string, text cty.Value) (cty.Value, error) {
	plain, marks := text.Unmark()
	pieces := 0
	cost := func() int {
		if pieces = limits.Pieces(plain.AsString()); pieces > limits.MaxPieces {
			return 0
		}
		return pieces * bytesPerPiece
	}
	value, err := b.once(reading{function, plain.AsString()}, cost, func() (cty.Value, error) {
		if pieces > limits.MaxPieces {
			return cty.NilVal, limits.ErrPieces
		}
		return decodeOnce(function, plain)
	})
	if err != nil {
		return cty.NilVal, err
	}
	return value.WithMarks(marks), nil
}

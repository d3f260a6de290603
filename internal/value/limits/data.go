package limits

import (
	"fmt"
	"strings"
)

// A parser needs hundreds of bytes for each piece, so the size in bytes says little of what a text will cost.
const (
	// MaxPieces bounds a document in JSON, YAML or CSV.
	MaxPieces = 500_000
	// MaxSyntaxPieces bounds the variables files of one run, whose syntax is kept for the sake of its lines.
	MaxSyntaxPieces = MaxPieces / 2
)

// ErrPieces reads as the end of "the file is ...".
var ErrPieces = fmt.Errorf("larger than the limit of %d pieces of data", MaxPieces)

// Pieces estimates how many keys, values and brackets a text of data has, without parsing it. It counts the
// characters that separate or open them, and one more for every 32 bytes. So `a = [1, 2]` has three pieces.
func Pieces[Text string | []byte](text Text) int {
	pieces := len(text) / 32
	for i := range len(text) {
		if strings.IndexByte(",:=[{(\n", text[i]) >= 0 {
			pieces++
		}
	}
	return pieces
}

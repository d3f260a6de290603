package addrs

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// A Key tells the instances of a block apart. The zero Key is that of a block with neither count nor for_each.
type Key struct {
	// Text is each.key, or count.index in digits.
	Text           string
	Counted, Keyed bool
}

// IndexKey returns the key of an instance of a block with count.
func IndexKey(index int) Key { return Key{Text: strconv.Itoa(index), Counted: true} }

// NameKey returns the key of an instance of a block with for_each.
func NameKey(name string) Key { return Key{Text: name, Keyed: true} }

// String returns the key as an address has it, with its brackets.
func (k Key) String() string {
	switch {
	case k.Counted:
		return "[" + k.Text + "]"
	case k.Keyed && !strings.ContainsFunc(k.Text, needsEscape):
		return `["` + k.Text + `"]`
	case k.Keyed:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(k.Text)).Bytes()) + "]"
	}
	return ""
}

func needsEscape(r rune) bool { return strings.ContainsRune(`"\{`, r) || !unicode.IsPrint(r) }

// KeyOf returns the key that an index in an address stands for.
func KeyOf(index cty.Value) Key {
	switch index.Type() {
	case cty.String:
		return NameKey(index.AsString())
	case cty.Number:
		position, _ := index.AsBigFloat().Int64()
		return IndexKey(int(position))
	}
	return Key{}
}

// Keying returns the argument that gives an instance such a key: count, for_each, or "" for neither.
func (k Key) Keying() string {
	switch {
	case k.Counted:
		return "count"
	case k.Keyed:
		return "for_each"
	}
	return ""
}

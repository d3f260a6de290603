package varflag

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

var errUnknown = errors.New("a part of the value is unknown")

// Literal writes a value as HCL on one line. hclwrite would spread it over many, and leave a key named "for" bare.
func Literal(value cty.Value) (string, error) {
	var text strings.Builder
	err := write(&text, value)
	return text.String(), err
}

func write(text *strings.Builder, value cty.Value) error {
	switch ty := value.Type(); {
	case text.Len() > limits.MaxResultBytes:
		return fmt.Errorf("the value is %w", limits.ErrResultSize)
	case !value.IsKnown():
		return errUnknown
	case value.IsNull():
		text.WriteString("null")
	case ty == cty.Bool:
		text.WriteString(strconv.FormatBool(value.True()))
	case ty == cty.String:
		writeString(text, value.AsString())
	case ty == cty.Number:
		return writeNumber(text, value.AsBigFloat())
	case ty.IsMapType() || ty.IsObjectType():
		return writeParts(text, value, "{", "}")
	default:
		return writeParts(text, value, "[", "]")
	}
	return nil
}

func writeParts(text *strings.Builder, value cty.Value, opening, closing string) error {
	text.WriteString(opening)
	separator := ""
	for key, part := range value.Elements() {
		text.WriteString(separator)
		separator = ","
		if opening == "{" {
			writeString(text, key.AsString())
			text.WriteString(":")
		}
		if err := write(text, part); err != nil {
			return err
		}
	}
	text.WriteString(closing)
	return nil
}

func writeNumber(text *strings.Builder, number *big.Float) error {
	if number.IsInf() {
		return errors.New("the value holds an infinite number, for which there is no text")
	}
	if err := limits.CheckNumber(number); err != nil {
		return fmt.Errorf("the value is %w", err)
	}
	if whole, accuracy := number.Int64(); accuracy == big.Exact {
		text.WriteString(strconv.FormatInt(whole, 10))
	} else {
		text.WriteString(number.Text('f', -1))
	}
	return nil
}

func writeString(text *strings.Builder, s string) {
	text.WriteByte('"')
	escaped := false
	for i, r := range s {
		// The result is normalized, which would merge an accent into the last letter of an escape before it.
		if escaped = !unicode.IsPrint(r) || escaped && unicode.IsMark(r); escaped {
			text.WriteString(escape(r))
			continue
		}
		switch r {
		case '"', '\\':
			text.WriteByte('\\')
		case '$', '%':
			if strings.HasPrefix(s[i+1:], "{") {
				text.WriteRune(r)
			}
		}
		text.WriteRune(r)
	}
	text.WriteByte('"')
}

func escape(r rune) string {
	switch {
	case r == '\n':
		return `\n`
	case r == '\r':
		return `\r`
	case r == '\t':
		return `\t`
	case r > 0xFFFF:
		return fmt.Sprintf(`\U%08x`, r)
	default:
		return fmt.Sprintf(`\u%04x`, r)
	}
}

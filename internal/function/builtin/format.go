package builtin

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A verb is what matters to the size of one %-sequence of a format.
type verb struct {
	width, precision float64
	// argument counts from 0.
	argument int
	numeric  bool
}

var verbSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%%|%[-+#0 ]*([0-9]*)(?:\.([0-9]*))?(?:\[([0-9]+)\])?([a-zA-Z])`)
})

func parseVerbs(format string) []verb {
	var verbs []verb
	next := 0
	for _, match := range verbSyntax().FindAllStringSubmatch(format, -1) {
		if match[0] == "%%" {
			continue
		}
		parsed := verb{argument: next, numeric: strings.Contains("bdoxXeEfgG", match[4])}
		// What is missing reads as 0, and what is too long as infinity.
		parsed.width, _ = strconv.ParseFloat(match[1], 64)
		if parsed.numeric {
			parsed.precision, _ = strconv.ParseFloat(match[2], 64)
		}
		if position, err := strconv.Atoi(match[3]); err == nil {
			parsed.argument = position - 1
		}
		verbs, next = append(verbs, parsed), parsed.argument+1
	}
	return verbs
}

func checkFormatSize(args []cty.Value) error {
	return checkFormattedSize(args[0], 1, func(_, argument int) cty.Value { return args[1+argument] }, len(args)-1)
}

func checkFormatListSize(args []cty.Value) error {
	rows, columns := 1, make([][]cty.Value, len(args)-1)
	for i, arg := range args[1:] {
		if arg.IsKnown() && !arg.IsNull() && isSequence(arg.Type()) {
			columns[i] = arg.AsValueSlice()
			rows = max(rows, len(columns[i]))
		}
	}
	return checkFormattedSize(args[0], rows, func(row, argument int) cty.Value {
		if row < len(columns[argument]) {
			return columns[argument][row]
		}
		return args[1+argument]
	}, len(columns))
}

func checkFormattedSize(format cty.Value, rows int, valueAt func(row, argument int) cty.Value, arguments int) error {
	verbs, bytes := parseVerbs(format.AsString()), 0.0
	for row := range rows {
		for _, verb := range verbs {
			if verb.argument < 0 || verb.argument >= arguments {
				return nil // The function fails here.
			}
			size, err := formattedSize(verb, valueAt(row, verb.argument))
			if err != nil {
				return err
			}
			bytes += size
			if err := limits.CheckBytes(bytes); err != nil {
				return err
			}
		}
	}
	return nil
}

func formattedSize(verb verb, value cty.Value) (float64, error) {
	if verb.numeric {
		number, err := safehcl.Convert(value, cty.Number)
		if limits.Exceeded(err) {
			return 0, err
		}
		if err == nil {
			value = number
		}
	}
	var size limits.Total
	err := size.Add(value)
	return max(verb.width, verb.precision+float64(size.Bytes())), err
}

// explainFormat keeps the kind of the mistake. The library's text quotes pieces of the format.
func explainFormat(_ []cty.Value, err error) error {
	text := err.Error()
	switch {
	case strings.Contains(text, "null value cannot be formatted"):
		return errors.New("a null can be formatted only with %v")
	case strings.Contains(text, "unsupported value for"):
		return errors.New("an argument does not suit its verb, as a word or a fraction does not suit %d")
	case strings.Contains(text, "not enough arguments"):
		return errors.New("the format has more verbs than there are arguments")
	case strings.Contains(text, "too many arguments"):
		return errors.New("there are more arguments than the format uses")
	case strings.Contains(text, "inconsistent with argument"):
		return errors.New("the lists must all have the same length")
	}
	return errors.New("the format has a % that begins no valid verb; write a literal one as %%")
}

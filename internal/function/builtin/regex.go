package builtin

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// patternIn returns the regular expression of replace's second argument, if that is between slashes.
func patternIn(search string) (string, bool) {
	if len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		return search[1 : len(search)-1], true
	}
	return "", false
}

func replace(args []cty.Value) (cty.Value, error) {
	text, search, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	pattern, isPattern := patternIn(search)
	if !isPattern {
		return cty.StringVal(strings.ReplaceAll(text, search, replacement)), nil
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return cty.NilVal, function.NewArgError(1, invalidPattern(err))
	}
	return cty.StringVal(compiled.ReplaceAllString(text, replacement)), nil
}

func invalidPattern(err error) error {
	if syntaxError, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf("the regular expression is not valid: %s", syntaxError.Code)
	}
	return errors.New("the regular expression is not valid")
}

func explainRegex(args []cty.Value, err error) error {
	if _, invalid := regexp.Compile(args[0].AsString()); invalid != nil {
		return function.NewArgError(0, invalidPattern(invalid))
	}
	return err
}

func checkReplaceSize(args []cty.Value) error {
	text, search, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	pattern, isPattern := patternIn(search)
	if !isPattern {
		return limits.CheckBytes(float64(len(text)) + float64(strings.Count(text, search))*float64(len(replacement)-len(search)))
	}
	// A reference to a group stands for at most the whole match.
	added := func(matches, matchedBytes int) float64 {
		return float64(matches)*float64(len(replacement)) + float64(strings.Count(replacement, "$"))*float64(matchedBytes)
	}
	if added(len(text)+1, len(text)) <= limits.MaxResultBytes {
		return nil
	}
	compiled, invalid := regexp.Compile(pattern)
	if invalid != nil {
		return nil //nolint:nilerr // The function reports it.
	}
	matches := 0
	unmatched := compiled.ReplaceAllStringFunc(text, func(string) string {
		matches++
		return ""
	})
	return limits.CheckBytes(added(matches, len(text)-len(unmatched)))
}

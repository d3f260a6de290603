package schemacheck

import (
	"fmt"
	"regexp"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// patternTimeout bounds one match of an ECMA-262 pattern, which can backtrack for exponential time.
const patternTimeout = 2 * time.Second

// compilePattern reads a pattern as RE2 if it can, so that it means what it does in Terraform's regex function.
// Any other is ECMA-262, the syntax that JSON Schema specifies.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	backtracking, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		// Many schemas have escapes such as \- or \_, which ECMA-262 allows only outside its Unicode mode.
		backtracking, err = regexp2.Compile(pattern, regexp2.ECMAScript)
	}
	if err != nil {
		return nil, err
	}
	backtracking.MatchTimeout = patternTimeout
	return ecmaPattern{backtracking}, nil
}

type ecmaPattern struct{ *regexp2.Regexp }

// A slowPattern is the text of a pattern whose match was given up.
type slowPattern string

// MatchString panics with a slowPattern if it gives up. The library takes no error here, and false would pass a "not".
func (p ecmaPattern) MatchString(text string) bool {
	matches, err := p.Regexp.MatchString(text)
	if err != nil {
		panic(slowPattern(p.String()))
	}
	return matches
}

// catchSlowPattern is deferred, to turn that panic into an error.
func catchSlowPattern(err *error) {
	switch cause := recover().(type) {
	case nil:
	case slowPattern:
		*err = fmt.Errorf("matching the pattern %s went past the limit of %d seconds, or of memory for backtracking. "+
			"Simplify its repetitions, or write it in RE2 syntax, which needs no limit", cause, patternTimeout/time.Second)
	default:
		panic(cause)
	}
}

package template

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"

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

func replaceCost(budget *limits.Budget, args []cty.Value) error {
	text, search, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	pattern, isPattern := patternIn(search)
	if !isPattern {
		matches := float64(strings.Count(text, search))
		_ = budget.Spend(matches / 8)
		return limits.CheckBytes(float64(len(text)) + matches*float64(len(replacement)-len(search)))
	}
	found, err := rehearse(budget, pattern, text, len(text)+1)
	if err != nil {
		return err
	}
	// A reference to a group stands for at most the whole match.
	references := float64(strings.Count(replacement, "$"))
	if err := limits.CheckBytes(found.matches*float64(len(replacement)) + references*found.bytes); err != nil {
		return err
	}
	return budget.Spend(found.matches * references * (1 + found.groups/16))
}

func regexCost(budget *limits.Budget, args []cty.Value) error {
	_, err := rehearse(budget, args[0].AsString(), args[1].AsString(), 1)
	return err
}

func regexAllCost(budget *limits.Budget, args []cty.Value) error {
	found, err := rehearse(budget, args[0].AsString(), args[1].AsString(), len(args[1].AsString())+1)
	if err != nil {
		return err
	}
	return budget.Spend(4*found.matches*(1+found.groups) + found.bytes*found.groups/limits.BytesPerStep)
}

// A rehearsal has upper bounds for what a search will find.
type rehearsal struct{ matches, bytes, groups float64 }

// rehearse pays for a search by doing it through a reader that counts. One match takes linear time, but finding
// all can take quadratic time, as each search may read to the end of the text before it settles for a short match.
func rehearse(budget *limits.Budget, pattern, text string, mostMatches int) (rehearsal, error) {
	if err := budget.Spend(patternSteps(pattern)); err != nil {
		return rehearsal{}, err
	}
	parsed, invalid := syntax.Parse(pattern, syntax.Perl)
	if invalid != nil {
		return rehearsal{}, nil //nolint:nilerr // The function reports it.
	}
	instructions := programSize(parsed)
	if err := budget.Spend(8 * instructions); err != nil {
		return rehearsal{}, err
	}
	found := rehearsal{groups: float64(parsed.MaxCap())}
	stepsPerRune := 0.5 + instructions*(1+found.groups/32)/32
	length := float64(len(text) + 1)
	if worst := float64(mostMatches) * length * stepsPerRune; mostMatches == 1 || length < 16 {
		found.matches, found.bytes = float64(mostMatches), length
		return found, budget.Spend(worst)
	}

	// A later search begins one character early and skips it, so that ^ and \b see what comes before.
	first, firstErr := regexp.Compile(pattern)
	later, laterErr := regexp.Compile("(?s:.)(" + pattern + ")")
	if laterErr != nil {
		// The pattern ends inside a \Q.
		later, laterErr = regexp.Compile("(?s:.)(" + pattern + `\E)`)
	}
	if firstErr != nil || laterErr != nil {
		return found, fmt.Errorf("the regular expression is %w", limits.ErrDepth)
	}
	for position, search := 0, first; ; search = later {
		match := search.FindReaderSubmatchIndex(&countingReader{strings.NewReader(text[position:]), budget, stepsPerRune})
		if err := budget.Spend(2); err != nil || match == nil {
			return found, err
		}
		if search == later {
			match = match[2:]
		}
		found.matches++
		found.bytes += float64(match[1] - match[0])
		position += match[1]
		if match[0] < match[1] {
			_, width := utf8.DecodeLastRuneInString(text[:position])
			position -= width
		}
	}
}

var ignoresCase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?[msU]*i`) })

// patternSteps is the cost of parsing. A Unicode class is a long table, and
// where case is ignored, Go visits every character of a range beyond ASCII.
func patternSteps(pattern string) float64 {
	steps := 64 + 32*float64(len(pattern)) + 4000*float64(strings.Count(strings.ToLower(pattern), `\p`))
	wide := strings.Contains(pattern, `\x{`) || utf8.RuneCountInString(pattern) < len(pattern)
	if wide && steps < limits.MaxSteps && ignoresCase().MatchString(pattern) {
		return steps + 100_000*float64(strings.Count(pattern, "-"))
	}
	return steps
}

// programSize is about the number of instructions that an expression compiles to.
func programSize(expr *syntax.Regexp) float64 {
	size := 1.0
	if expr.Op == syntax.OpLiteral {
		size = float64(len(expr.Rune))
	}
	for _, sub := range expr.Sub {
		size += programSize(sub)
	}
	if expr.Op == syntax.OpRepeat {
		size *= float64(max(expr.Min, expr.Max, 1))
	}
	return size
}

// A countingReader pays for each character, and ends where the budget does.
type countingReader struct {
	text         io.RuneReader
	budget       *limits.Budget
	stepsPerRune float64
}

func (r *countingReader) ReadRune() (rune, int, error) {
	if err := r.budget.Spend(r.stepsPerRune); err != nil {
		return 0, 0, err
	}
	return r.text.ReadRune()
}

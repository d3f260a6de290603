// Package finding collects the problems that a rule finds in a value, and writes their paths.
package finding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// A Result is what a rule found in a value.
type Result struct {
	// Diagnostics has the problems that are certain, whatever the unknown parts turn out to be. They are sorted by
	// their text. Each has a code and a path, and its whole message is in its one-line summary.
	diag.Diagnostics

	// Undecided is whether an unknown part could add a problem.
	Undecided bool
}

// Err returns the problems as one error that lists them between a heading and a remedy, or nil if there are none.
// The remedy comes last because the engines add a full stop, which must not follow a question mark.
func (r Result) Err(heading, remedy string) error {
	if len(r.Diagnostics) == 0 {
		return nil
	}
	return errors.New(heading + ":\n  - " + strings.Join(r.Messages(), "\n  - ") + "\n" + remedy)
}

// Edit distance costs the product of two lengths. Past this sum of products, about a second's work, no name is suggested.
const suggestionBudget = 200_000_000

// A Collector builds a Result. Its zero value is empty.
type Collector struct {
	problems  []problem
	bytes     int
	undecided bool
	err       error
}

type problem struct {
	code diag.Code
	path cty.Path
	text string
	hint Hint
}

// A Hint ends a message with the candidates that a name may have been meant for.
type Hint struct {
	Name       string
	Candidates []string
	// Otherwise ends the message where no candidate is similar.
	Otherwise string
}

// Addf adds a problem that no value of the unknown parts can fix.
func (c *Collector) Addf(code diag.Code, at Path, format string, args ...any) {
	c.AddHinted(code, at, Hint{}, format, args...)
}

// AddHinted is Addf for a name that may be misspelled.
func (c *Collector) AddHinted(code diag.Code, at Path, hint Hint, format string, args ...any) {
	if c.Stopped() {
		return
	}
	text := fmt.Sprintf(format, args...)
	c.problems = append(c.problems, problem{code: code, path: at.toCty(), text: text, hint: hint})
	if c.bytes += len(text) + len(hint.Otherwise); c.bytes > limits.MaxResultBytes {
		c.Stop(fmt.Errorf("the list of problems is %w", limits.ErrResultSize))
	}
}

// Undecided records that an unknown value could add a problem.
func (c *Collector) Undecided() { c.undecided = true }

// Stop ends the search with an error in place of the problems.
func (c *Collector) Stop(err error) { c.err = cmp.Or(c.err, err) }

// Stopped reports whether the search has ended with an error.
func (c *Collector) Stopped() bool { return c.err != nil }

// Len is the number of problems added so far.
func (c *Collector) Len() int { return len(c.problems) }

// Result returns the problems, sorted and each once, or the error that stopped the search.
func (c *Collector) Result() (Result, error) {
	if c.err != nil {
		return Result{}, c.err
	}
	// Sorting first spends the budget on the same hints, in whatever order they were found.
	slices.SortFunc(c.problems, func(a, b problem) int { return strings.Compare(a.text, b.text) })
	budget := suggestionBudget
	found := make(diag.Diagnostics, len(c.problems))
	for i, problem := range c.problems {
		found[i] = diag.Diagnostic{Code: problem.code, Path: problem.path, Summary: problem.text}
		if ending := problem.hint.ending(&budget); ending != "" {
			found[i].Summary += " " + ending
		}
	}
	found = slices.CompactFunc(found, func(a, b diag.Diagnostic) bool { return a.Summary == b.Summary })
	return Result{Diagnostics: found, Undecided: c.undecided}, nil
}

func (h Hint) ending(budget *int) string {
	for _, candidate := range h.Candidates {
		if *budget -= (len(h.Name) + 1) * (len(candidate) + 1); *budget < 0 {
			return h.Otherwise
		}
	}
	return cmp.Or(diag.DidYouMean(h.Name, h.Candidates), h.Otherwise)
}

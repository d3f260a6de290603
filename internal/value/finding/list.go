// Package finding collects what a rule finds in a value, and words its places and names.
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

// Edit distance costs the product of two lengths. Past this sum of products, about a second's work, hints name no nearest match.
const suggestionBudget = 200_000_000

// A List holds the problems that are certain, and whether unknown values could still change them. Its zero value is empty.
type List struct {
	entries   []entry
	bytes     int
	undecided bool
	err       error
}

type entry struct {
	text string
	hint Hint
}

// A Hint ends a message with the candidate nearest to a name.
type Hint struct {
	Name       string
	Candidates []string
	// Otherwise ends the message where no candidate is near.
	Otherwise string
}

// Addf adds a problem that no value of the unknown parts can mend.
func (l *List) Addf(format string, args ...any) { l.AddHinted(Hint{}, format, args...) }

// AddHinted is Addf for a name that may be misspelt.
func (l *List) AddHinted(hint Hint, format string, args ...any) {
	if l.Stopped() {
		return
	}
	text := fmt.Sprintf(format, args...)
	l.entries = append(l.entries, entry{text: text, hint: hint})
	if l.bytes += len(text) + len(hint.Otherwise); l.bytes > limits.MaxResultBytes {
		l.Stop(fmt.Errorf("the list of problems is %w", limits.ErrResultSize))
	}
}

// Undecided notes that an unknown value could add a problem, or change the text of one.
func (l *List) Undecided() { l.undecided = true }

// Stop ends the search with an error in place of the problems.
func (l *List) Stop(err error) { l.err = cmp.Or(l.err, err) }

// Stopped reports whether it is pointless to search on.
func (l *List) Stopped() bool { return l.err != nil }

// Len is the number of problems added so far.
func (l *List) Len() int { return len(l.entries) }

// Messages returns the certain problems, sorted, each once.
func (l *List) Messages() []string {
	// Sorting first spends the budget on the same hints, in whatever order they were found.
	slices.SortFunc(l.entries, func(a, b entry) int { return strings.Compare(a.text, b.text) })
	budget := suggestionBudget
	messages := make([]string, len(l.entries))
	for i, found := range l.entries {
		messages[i] = found.text
		if ending := found.hint.ending(&budget); ending != "" {
			messages[i] += " " + ending
		}
	}
	slices.Sort(messages)
	return slices.Compact(messages)
}

func (h Hint) ending(budget *int) string {
	for _, candidate := range h.Candidates {
		if *budget -= (len(h.Name) + 1) * (len(candidate) + 1); *budget < 0 {
			return h.Otherwise
		}
	}
	if nearest, found := diag.Nearest(h.Name, h.Candidates); found {
		return fmt.Sprintf("Did you mean %q?", nearest)
	}
	return h.Otherwise
}

// Value is the result of a rule function. It is unknown while anything is undecided,
// as the engines refuse a list that changes between plan and apply.
func (l *List) Value() (cty.Value, error) {
	switch {
	case l.err != nil:
		return cty.NilVal, l.err
	case l.undecided:
		return cty.UnknownVal(cty.List(cty.String)).RefineNotNull(), nil
	case len(l.entries) == 0:
		return cty.ListValEmpty(cty.String), nil
	}
	var messages []cty.Value
	for _, message := range l.Messages() {
		messages = append(messages, cty.StringVal(message))
	}
	return cty.ListVal(messages), nil
}

// Err returns the certain problems as one error under a heading, or nil where there are none.
func (l *List) Err(heading string) error {
	if l.err != nil || len(l.entries) == 0 {
		return l.err
	}
	return errors.New(heading + ":\n  - " + strings.Join(l.Messages(), "\n  - "))
}

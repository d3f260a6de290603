package format

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/review"
)

// reviewedIn returns the deployments of a review as the report shows them, or none.
func reviewedIn(options Options) []review.Deployment {
	if options.Review == nil {
		return nil
	}
	all := slices.Clone(options.Review.Deployments)
	for i, one := range all {
		name := namerFor(options.Format, one.Dir)
		all[i].Changes = slices.Clone(one.Changes)
		for j := range one.Changes {
			change := &all[i].Changes[j]
			change.Address, change.PreviousAddress = options.withoutKeys(change.Address), options.withoutKeys(change.PreviousAddress)
			if change.At.Filename != "" {
				change.At.Filename = name(change.At.Filename)
			}
		}
	}
	return all
}

// countChanges reads "1 to add, 2 to change, 1 undecided".
func countChanges(one review.Deployment) string {
	var counts []string
	for _, action := range review.Actions {
		if count := one.Count(action); count > 0 && action == review.Undecided {
			counts = append(counts, fmt.Sprint(count, " undecided"))
		} else if count > 0 {
			counts = append(counts, fmt.Sprint(count, " to ", action))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "no changes")
}

// affectedOf returns the affected deployments, with those first that have most at stake, and a sentence on the others.
func affectedOf(all []review.Deployment) (affected []review.Deployment, others string) {
	affected = lists.Filter(all, func(one review.Deployment) bool { return one.IsAffected })
	rank := func(one review.Deployment) int {
		return slices.Index([]bool{one.Count(review.Destroy)+one.Count(review.Replace) > 0, one.Count(review.Undecided) > 0, len(one.Changes) > 0, true}, true)
	}
	slices.SortStableFunc(affected, func(a, b review.Deployment) int { return cmp.Compare(rank(a), rank(b)) })
	switch rest := len(all) - len(affected); {
	case len(affected) == 0:
		others = "No deployment is affected."
	case rest == 1:
		others = "1 other deployment is not affected."
	case rest > 1:
		others = fmt.Sprint(rest, " other deployments are not affected.")
	}
	return affected, others
}

// WriteOverview prints the lines that a review begins with in text.
func WriteOverview(w io.Writer, result *review.Result) error {
	affected, others := affectedOf(result.Deployments)
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	for _, one := range affected {
		counts := countChanges(one)
		if one.IsNew {
			counts = "new: " + counts
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\n", strings.ReplaceAll(printableLine(one.Name), "\t", " "), counts) // Flush has the error.
	}
	_, _ = fmt.Fprintln(table, strings.TrimLeft(others+"\n", "\n"))
	return table.Flush()
}

// instanceKey matches a key as an address has it, with its brackets.
var instanceKey = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]`)

// KeysIn returns the instance keys that a report would show.
func KeysIn(reports []roots.Report, deployments []review.Deployment) map[string]bool {
	keys := map[string]bool{}
	add := func(texts ...string) {
		for _, key := range instanceKey.FindAllString(strings.Join(texts, "\n"), -1) {
			keys[key] = true
		}
	}
	for _, root := range reports {
		for _, found := range root.Diagnostics {
			add(found.Summary, found.Detail, found.Fix, found.Address)
			for _, step := range found.Trace {
				add(step.Address)
			}
		}
	}
	for _, one := range deployments {
		for _, change := range one.Changes {
			add(change.Address, change.PreviousAddress)
		}
	}
	return keys
}

func (o Options) withoutKeys(text string) string {
	if len(o.HiddenKeys) == 0 {
		return text
	}
	return instanceKey.ReplaceAllStringFunc(text, func(key string) string {
		if o.HiddenKeys[key] {
			return "[(hidden)]"
		}
		return key
	})
}

// withoutHiddenKeys also removes a fix that has one, as that could not be pasted.
func (o Options) withoutHiddenKeys(found diag.Diagnostic) diag.Diagnostic {
	found.Summary, found.Detail, found.Address = o.withoutKeys(found.Summary), o.withoutKeys(found.Detail), o.withoutKeys(found.Address)
	if o.withoutKeys(found.Fix) != found.Fix {
		found.Fix, found.Detail = "", found.Detail+"\n\n  (The blocks have hidden keys. Run guard moved on a plan to get them.)"
	}
	found.Trace = slices.Clone(found.Trace)
	for i, step := range found.Trace {
		found.Trace[i].Address = o.withoutKeys(step.Address)
	}
	return found
}

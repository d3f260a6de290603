package why

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// DeferredData reports each line that keeps a plan from reading data sources, with the worst that follows from it.
var DeferredData = &rule.Rule{
	Name:  "deferred-data",
	Doc:   "A depends_on or a reference defers data sources to apply.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan | rule.DuringPlan | rule.WithPlan | rule.WithFailedPlan,
	Check: withTracer((*Tracer).deferredData),
}

func isIndependent(data eval.Block) bool {
	return facts.IsIndependent(data.Symbol.Type())
}

// mostListed bounds each list of addresses in a message.
const mostListed = 4

func (t *Tracer) deferredData(pass *rule.Pass) {
	e := t.findEffects()
	for i, of := range e.all {
		finding, isHarmful := e.describe(of)
		if !isHarmful && e.changes != nil {
			// The plan shows that waiting does no harm.
			continue
		}
		site := t.Site(of.Module, "depends_on", of.Range)
		if of.Held != nil {
			finding.Address, site.Address = of.Held.Address, "depends_on of "+of.Held.Address
		} else {
			finding.Address, site.Address = of.Module.Address, "what "+of.deferred[0]+" waits for"
		}
		blame := site.Itself()
		finding.Range, finding.Trace = blame.Range, append(blame.Trace, finding.Trace...)
		var doubt rule.Doubt
		if isHarmful {
			advice, fix := t.fixFor(of)
			finding.Detail, finding.Fix = finding.Detail+"\n\n"+advice, fix
		} else {
			doubt = rule.Note("waiting may be the point")
		}
		// Each resource that a plan replaces is a loss of its own, which an earlier one must not cover.
		finding.Group.Key = strconv.Itoa(i)
		replaced, inTurn := e.replacedThrough(of.Hold)
		for _, address := range slices.Concat(sitesOf(replaced), inTurn) {
			pass.Report(finding.Of(finding.Identity.Rule, address), doubt)
		}
		if len(replaced) == 0 {
			pass.Report(finding, doubt)
		}
	}
}

// describe says what a hold does, and whether that is more than to defer data sources.
func (e *effects) describe(of *effect) (found diag.Diagnostic, isHarmful bool) {
	line, changing := "depends_on", e.WaitsFor(of.Hold)[0].Address()
	if of.Held == nil {
		line = "line"
	} else if e.changes == nil {
		changing = entriesOf(of.Held)
	}
	replaced, inTurn := e.replacedThrough(of.Hold)
	needless := slices.DeleteFunc(slices.Clone(of.arguments), func(found use) bool {
		return e.changes != nil || !isIndependent(found.data())
	})

	found = diag.Diagnostic{Code: CodeDeferredData, Severity: diag.Warning}
	harm := "defers data sources"
	var example use
	switch {
	case len(of.counts) > 0:
		found.Identity.Rule, harm, example = "count", "makes plans fail", of.counts[0]
	case len(replaced) > 0:
		found.Identity.Rule = "replacement"
		harm, example = "replaces "+diag.Count(len(replaced)+len(inTurn), "resource"), replaced[0]
	case len(of.conditions) > 0:
		found.Identity.Rule, harm, example = "condition", "moves checks to apply", of.conditions[0]
	case len(needless) > 0:
		found.Identity.Rule, harm, example = "argument", "makes arguments unknown", needless[0]
	}
	if isHarmful = found.Identity.Rule != ""; isHarmful {
		found.Trace = example.site.Along(example.cause.Steps).Trace
	}

	var details []string
	add := func(heading string, addresses []string) {
		if len(addresses) > 0 {
			listed := diag.Abridged(addresses, mostListed, "other")
			details = append(details, heading+"\n  "+strings.Join(listed, "\n  "))
		}
	}
	add("It defers "+diag.Count(len(of.deferred), "data source")+" to apply:", of.deferred)
	add("A plan fails without these:", sitesOf(of.counts))
	add("These checks move to apply, where other changes may come first:", sitesOf(of.conditions))
	if e.changes == nil {
		found.Summary = fmt.Sprintf("This %s %s whenever %s changes", line, harm, changing)
		add("These arguments become unknown, which can replace a resource:", sitesOf(of.arguments))
	} else {
		found.Summary = fmt.Sprintf("This %s %s, because %s changes", line, harm, changing)
		add("These are unknown, which forces a replacement. They may turn out as they were, but may really change:",
			sitesOf(replaced))
		add("These are replaced in turn:", inTurn)
	}
	found.Detail = strings.Join(details, "\n\n")
	return found, isHarmful
}

func sitesOf(uses []use) []string {
	return slices.Compact(lists.Map(uses, func(found use) string { return found.site.Address }))
}

func list(addresses []string) string {
	return diag.Join(diag.Abridged(addresses, mostListed, "other"), "and")
}

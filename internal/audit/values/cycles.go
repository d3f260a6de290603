package values

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Cycles reports each cycle in the graph of what waits for what. A resource that names itself in an argument is left to
// Failures, as the engines find that only when they plan an instance.
var Cycles = &rule.Rule{
	Name:          "cycles",
	Doc:           "Blocks wait for each other.",
	Reads:         rule.AsPatched,
	Runs:          rule.WithoutPlan,
	IgnoresInputs: true,
	Check:         checkCycles,
}

func checkCycles(pass *rule.Pass) {
	for _, cycle := range pass.Graph().Cycles() {
		pass.Report(describeCycle(pass.Tree, cycle))
	}
}

// describeCycle begins with a module's depends_on, if one is on the cycle, and else with a line of the user's.
func describeCycle(tree *module.Tree, cycle []graph.Wait) diag.Diagnostic {
	isUsers := func(wait graph.Wait) bool { return !wait.Module.InPackage() }
	first := slices.IndexFunc(cycle, func(wait graph.Wait) bool {
		return wait.HoldsModule && wait.Argument == "depends_on" && isUsers(wait)
	})
	found := diag.Errorf(CodeCycle, "This reference is part of a cycle\n"+
		"Each step waits for the next, and the last for the first. Remove one of them.")
	if first >= 0 {
		found = diag.Errorf(CodeCycle, "This depends_on makes a cycle\n"+
			"It makes everything in %s wait, even its outputs. "+
			"Remove it: where one module reads another's outputs, the references order what needs it.",
			cycle[first].Address)
	} else {
		first = max(slices.IndexFunc(cycle, isUsers), 0)
	}
	if cycle[0].InOwnCondition {
		found.Detail = "A condition cannot name its own resource. In a postcondition, write self."
	}
	for _, wait := range slices.Concat(cycle[first:], cycle[:first]) {
		found.Trace = append(found.Trace, diag.Step{Address: wait.Address, Range: wait.Range})
	}
	if whole := slices.IndexFunc(cycle, func(wait graph.Wait) bool { return wait.ReadsWholeModule }); whole >= 0 {
		found.Detail += fmt.Sprintf(" The reference on %s waits for all of %s. "+
			"To wait for less, name one output, with a literal key if any.",
			diag.Place(cycle[whole].Range), cycle[whole].Symbol)
	}
	steps := lists.Map(cycle, func(wait graph.Wait) string { return wait.Address })
	slices.Sort(steps)
	found.Identity.Rule = strings.Join(steps, " ")
	site := explain.Site{Step: found.Trace[0], Tree: tree, Module: cycle[first].Module}
	return found.At(site.Itself().Range).About(site.Module.Address)
}

// Package resources has the rules about resource instances: the mistakes with zones, address ranges, names and owners
// that show only at apply, and the data that an apply destroys.
//
// The rules read a snapshot, and so work alike on a plan and on a configuration. They report only what is certain of
// the snapshot, and only what an apply creates or changes. What they know of each resource type is data, in package facts.
package resources

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A checker is what the rules share while they check one snapshot.
type checker struct {
	*snapshot.Snapshot
	reporter
}

// A reporter places what the rules find. It is the only part of them that knows whether there is a plan.
//
// Each method takes the arguments that the check has read, beginning with the one that it is about.
type reporter interface {
	// report adds a mistake in one argument.
	report(found diag.Diagnostic, at party, others ...party)
	// reportPair adds a conflict of two resources. The second has no resource where one is in conflict with itself.
	reportPair(found diag.Diagnostic, this, other party)
	// leaveUndecided says that a check of a resource could not be made.
	leaveUndecided(r *snapshot.Resource, code diag.Code, why obstacle, read ...party)
}

// A party is a resource, and the argument by which it takes part in a check.
type party struct {
	*snapshot.Resource

	path string
	// text tells which of the argument's values is meant, where it can have several.
	text string
}

func argument(r *snapshot.Resource, path string) party { return party{Resource: r, path: path} }

// arguments returns a party for each of some paths.
func arguments(r *snapshot.Resource, paths ...string) []party {
	return lists.Map(paths, func(path string) party { return argument(r, path) })
}

func (p party) step() diag.Step {
	return diag.Step{Address: p.path + " of " + p.Address, Range: p.Place(p.path)}
}

// An obstacle is why a check could not be made.
type obstacle struct {
	// reason completes a sentence which ends with "because".
	reason string
	// isUntraced is set where the check lacks the network or a subnet that the resource refers to.
	isUntraced bool
	// remedy is set where a plan gets past the obstacle, although no value in the configuration is unknown. It is a
	// sentence that says how to do without a plan.
	remedy string
}

func because(reason string) obstacle { return obstacle{reason: reason} }

func untraced(reason string) obstacle { return obstacle{reason: reason, isUntraced: true} }

var checkerOf = rule.NewAnalysis(func(pass *rule.Pass) *checker {
	if pass.Occasion&rule.WithoutPlan != 0 {
		return &checker{pass.Snapshot(), &configurationReporter{pass}}
	}
	return &checker{pass.Snapshot(), &planReporter{pass: pass, noted: map[resourceRule]bool{}}}
})

// newRule declares a rule that reads the snapshot.
func newRule(name, doc string, check func(*checker)) *rule.Rule {
	return &rule.Rule{
		Name: name, Doc: doc, Runs: rule.WithPlan | rule.WithoutPlan,
		Check: func(pass *rule.Pass) { check(checkerOf.Of(pass)) },
	}
}

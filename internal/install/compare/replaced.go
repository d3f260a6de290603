package compare

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// reportReplaced adds one finding for each line that replaces instances, also through others that it replaces.
func (t *transition) reportReplaced() {
	replaced := slices.DeleteFunc(t.Replaced(), func(one *change.Instance) bool {
		origin, _ := one.Origin()
		return !t.isDecided(one) || !t.isDecided(origin)
	})
	firstChange := func(one *change.Instance) changedArgument {
		origin, _ := one.Origin()
		return changedArgument{Argument: *origin.Decisive(), resource: origin.After, steps: t.StepsTo(origin, *origin.Decisive())}
	}
	t.report.replaced = len(replaced)
	for _, all := range lists.GroupBy(replaced, func(one *change.Instance) cause { return causeOf(firstChange(one)) }) {
		changed := firstChange(all[0])
		if at := slices.IndexFunc(all, (*change.Instance).LosesData); at > 0 {
			all[0], all[at] = all[at], all[0]
		}
		subject, list := describeInstances(all, func(one *change.Instance) string { return one.Address })
		described := diag.Warningf(resources.CodeInstanceReplaced, "%s will be replaced", subject)
		if all[0].LosesData() {
			described.Summary += ", and the data is lost"
		}
		described.Detail, described.Trace = diag.Paragraphs(list, all[0].WhyReplaced()+" "+changed.describeCause()), changed.trace()
		found := entry{Diagnostic: described, breaking: true, touches: true, cause: all[0].At.Block() + changed.address()}
		t.report.add(found, all[0].At.Block(), changed.resource.At.Block())
	}
}

// isDecided is false for an instance whose fate may be another once the user has rewritten a module block.
func (t *transition) isDecided(one *change.Instance) bool {
	return !t.isRewritten(one) && t.refusedBehind(one, *one.Decisive()) == nil
}

// doubtReplacements notes the instances that may be replaced.
func (t *transition) doubtReplacements() {
	for _, one := range t.Instances {
		switch {
		// A move to another type has a finding of its own.
		case one.Before == nil || t.isRewritten(one) || one.Before.Type() != one.At.Type():
		case one.MayDestroy:
			t.mayLose(one.At, "They may be replaced. "+one.Doubt)
		case one.IsReplaced() && !t.isDecided(one):
			t.mayLose(one.At, fmt.Sprintf(
				"Their %s comes from an argument that the new version refuses. Without what takes its place, an apply replaces them.",
				one.Decisive().Name))
		}
	}
}

// describeInstances returns the subject of a summary, and a list of the addresses if there are several.
func describeInstances(all []*change.Instance, addressOf func(*change.Instance) string) (subject, list string) {
	if len(all) == 1 {
		return addressOf(all[0]), ""
	}
	addresses := lists.Map(all, addressOf)
	return addresses[0] + " and " + diag.Count(len(all)-1, "other instance"), listing(addresses)
}

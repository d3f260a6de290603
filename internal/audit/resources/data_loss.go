package resources

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// Losses finds what is only moved, and all data that is lost. An object can have both findings. The first supersedes
// the second, so the loss is shown wherever the move is silenced.
var Losses = &rule.Rule{
	Name: "losses", Doc: "Finds objects that only seem to be destroyed, and data that an apply destroys.",
	Runs: rule.WithPlan | rule.OfChange, Check: checkLosses,
}

func checkLosses(pass *rule.Pass) {
	set := pass.Change
	lost := slices.DeleteFunc(slices.Clone(set.Instances), func(c *change.Instance) bool { return !c.LosesData() })
	if set.OnlyDestroys() {
		// All the losses have one cause.
		reportEach(pass, "-destroy", lost, func(some []*change.Instance, _ bool) diag.Diagnostic {
			all := loss{reason: "The plan only destroys, as one made with -destroy does."}
			all.blame.Range = set.After.UsersBlock(some[0].At)
			return all.describe(some, "Copy the data that you need first.")
		})
		return
	}
	if !slices.ContainsFunc(set.Instances, (*change.Instance).Destroys) {
		return
	}

	relocations, remedies := set.Relocations()
	for i, r := range relocations {
		if r.IsGuess && slices.ContainsFunc(r.Instances, (*change.Instance).LosesData) {
			// A guess excuses no loss, so it only goes with the finding of that.
			for _, c := range r.Instances {
				remedies[c] = r.Doubt
			}
		} else if slices.ContainsFunc(r.Instances, (*change.Instance).Destroys) {
			reportEach(pass, strconv.Itoa(i), r.Instances, func(some []*change.Instance, isShown bool) diag.Diagnostic {
				found := describeRelocation(r, some, isShown)
				if set.IsComparison() && len(set.Blame(some[0]).Trace) > 0 {
					return set.Blame(some[0]).Apply(found)
				}
				return found.At(set.After.UsersBlock(r.To))
			})
		}
	}

	losses := map[*change.Instance]loss{}
	for _, c := range lost {
		reason, blame := set.WhyDestroyed(c)
		losses[c] = loss{reason, blame}
	}
	causeOf := func(c *change.Instance) string {
		return fmt.Sprint(c.At.Block(), c.After == nil, losses[c].blame.Range)
	}
	for _, all := range lists.GroupBy(lost, causeOf) {
		reportEach(pass, causeOf(all[0]), all, func(some []*change.Instance, isShown bool) diag.Diagnostic {
			if !isShown {
				return losses[some[0]].describe(some, "")
			}
			return losses[some[0]].describe(some, cmp.Or(remedies[some[0]], howToKeep(set, some)))
		})
	}
}

// reportEach adds a finding for each object, in one group. describe words the finding for any of them. It leaves out
// the moved blocks unless the finding is shown, as each of 10,000 objects would otherwise have the blocks of all.
func reportEach(
	pass *rule.Pass, key string, all []*change.Instance, describe func(some []*change.Instance, isShown bool) diag.Diagnostic,
) {
	byInstance := map[string]*change.Instance{}
	whole := func(some []*change.Instance, isShown bool) diag.Diagnostic {
		found := describe(some, isShown)
		if at := slices.IndexFunc(some, pass.Change.IsPrevented); at >= 0 && found.Code != CodeLooksMoved {
			found.Severity = diag.Error
			found.Detail += " The plan fails, because the block of " + some[at].Address + " has prevent_destroy."
		}
		return found
	}
	group := diag.Group{Key: key, Describe: func(members diag.Diagnostics) diag.Diagnostic {
		shown := make([]*change.Instance, len(members))
		for i, member := range members {
			shown[i] = byInstance[member.Identity.Instance]
		}
		// The members have the names that the user knows their files by, which in a unit are not the module's.
		found, first := whole(shown, true), members[0]
		return explain.Blame{Range: first.Range, Trace: first.Trace, Hidden: first.HideSource}.Apply(found)
	}}
	for _, c := range all {
		instance, fate := strings.TrimSpace(c.Address+" "+c.DeposedKey), "replace"
		if c.After == nil {
			fate = "destroy"
		}
		found := whole([]*change.Instance{c}, false).Of(fate, instance)
		byInstance[instance], found.Group = c, group
		switch found.Code {
		case CodeLooksMoved:
			found.Supersedes = []string{instance}
		case CodeDataLoss:
			found.Topic, found.Supersedes = instance, []string{"the end of " + instance}
		default:
			found.Topic = "the end of " + instance
		}
		pass.Report(found)
	}
}

// A loss is the reason why an object loses its data, and the line that causes that.
type loss struct {
	reason string
	blame  explain.Blame
}

// describe returns the finding for some objects.
func (l loss) describe(lost []*change.Instance, remedy string) diag.Diagnostic {
	verb := "replaced"
	if lost[0].After == nil {
		verb = "destroyed"
	}
	return l.blame.Apply(diag.Warningf(CodeDataLoss, "%s %s, and the data is lost\n%s%s %s",
		subjectOf(lost), verb, listOf(lost), l.reason, remedy).About(lost[0].Address))
}

// howToKeep advises on some objects of one block. The engines take a removed block only for a block that is gone, and
// never for one instance.
func howToKeep(set *change.Set, lost []*change.Instance) string {
	const intro = "To keep the object without managing it, "
	first := lost[0]
	switch {
	case first.After != nil:
		return "To keep the data, undo that change, or copy the data first."
	case first.DeposedKey != "":
		return "Copy the data that you need first."
	case set.After.HasConfiguration():
		inventory := moves.InventoryOf(set.After.Deployment.Tree.Root, nil, "")
		if loss := inventory.LossOfInstance(first.At, nil); loss != nil && loss.Removal != nil {
			return intro + "set destroy = false in the lifecycle of the removed block in " + diag.Place(loss.Removal.Declared) + "."
		}
		if !inventory.MayDeclare(first.At) {
			return intro + "give the root module a removed block with from = " + first.At.Block() + " and lifecycle { destroy = false }."
		}
	}
	inState := func(c *change.Instance) string {
		if c.MovedFrom != nil {
			return c.MovedFrom.String()
		}
		return c.Address
	}
	return intro + "run state rm on " + diag.Join(diag.AbridgedOf(lost, mostListed, "other", inState), "and") + ", and plan again."
}

// describeRelocation returns the finding for some of the objects of a relocation.
func describeRelocation(r *change.Relocation, some []*change.Instance, withBlocks bool) diag.Diagnostic {
	found := diag.Diagnostic{
		Code: CodeLooksMoved, Severity: diag.Warning, Address: some[0].Address,
		Summary: subjectOf(some) + " destroyed, and created again at another address", Detail: listOf(some),
	}
	if !slices.ContainsFunc(some, (*change.Instance).Destroys) {
		found.Summary = subjectOf(some) + " changed into another instance"
	}
	if n := slices.IndexFunc(some, (*change.Instance).LosesData); n >= 0 {
		found.Replaces = CodeDataLoss
		found.Detail += fmt.Sprintf("Data is at stake: the apply deletes what %s holds. ", some[n].Address)
	}
	if r.Move == nil || r.IsGuess {
		if withBlocks {
			found.Detail += r.Doubt
		}
		return found
	}
	found.Summary = fmt.Sprintf("%s looks moved to %s", r.Move.From, r.Move.To)
	found.Detail += fmt.Sprintf("The plan destroys %s and creates the same again. "+
		"To keep what exists, add this to the root module:", diag.Count(len(some), "object"))
	if withBlocks {
		found.Fix = strings.TrimSpace(r.Move.Text())
	}
	return found
}

// mostListed is how many addresses a message lists.
const mostListed = 10

// listOf returns the addresses as a paragraph, or "" for a single one, which the summary has.
func listOf(changes []*change.Instance) string {
	if len(changes) == 1 {
		return ""
	}
	addresses := diag.AbridgedOf(changes, mostListed, "", func(c *change.Instance) string { return c.Address })
	return "  " + strings.Join(addresses, "\n  ") + "\n\n"
}

// subjectOf begins a summary, as in "a.b and 2 other objects are".
func subjectOf(changes []*change.Instance) string {
	if len(changes) == 1 {
		return changes[0].Address + " is"
	}
	return changes[0].Address + " and " + diag.Count(len(changes)-1, "other object") + " are"
}

package resources

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Owners finds separate resources that an inline argument of their parent undoes.
var Owners = newRule("owners", "Finds separate resources that an inline argument of their parent undoes.", (*checker).checkOwners)

func (c *checker) checkOwners() {
	byType := map[string][]*snapshot.Resource{}
	for _, r := range c.After {
		if !r.IsData() && r.Cloud != "" {
			byType[r.Type()] = append(byType[r.Type()], r)
		}
	}
	for _, kind := range facts.All() {
		for _, rival := range kind.Rivals {
			if len(byType[rival.Type]) > 0 {
				c.checkRivals(kind, rival, byType[kind.Type], byType[rival.Type])
			}
		}
	}
}

// An owner is a resource that sets a collection inline, or may.
type owner struct {
	*snapshot.Resource

	inline snapshot.Presence
	// listed has the members of the collection, where a rival can repeat one. The key "" stands for unknown ones.
	listed map[string]bool
}

func (c *checker) checkRivals(kind facts.Kind, rival facts.Rival, candidates, separate []*snapshot.Resource) {
	// A name tells a parent only within its scope, and an ID everywhere.
	scope := facts.Global
	if kind.IDIsName || slices.Contains(rival.To, "name") {
		scope = kind.Scope
	}
	owners := map[location]owner{}
	// unplaced has the arguments of the owners whose location is not known.
	var unplaced []party
	for _, r := range candidates {
		found := owner{Resource: r, inline: r.Inline(rival.Inline), listed: map[string]bool{}}
		if found.inline == snapshot.Unset {
			continue
		}
		if rival.Adds != "" {
			for _, member := range r.TracedFields(rival.Inline) {
				found.listed[member.Identity()] = true
				if member.IsLookedUp() {
					found.listed[""] = true
				}
			}
		}
		if at, known := locateOwner(r, kind, scope, rival.To); known {
			owners[at] = found
		} else {
			unplaced = append(unplaced, arguments(r, rival.To...)...)
		}
	}
	if len(owners) == 0 && len(unplaced) == 0 {
		return
	}

	for _, r := range separate {
		direction := r.Field(rival.If)
		if rival.If != "" && !direction.Unknown && direction.Text != rival.Is {
			continue
		}
		at, known := locate(r, scope, rival.Refers)
		found, isOwned := owners[at]
		if known && isOwned && (r.IsChanged() || found.IsChanged()) {
			c.checkRival(r, found, rival)
		} else if r.IsChanged() && (!known || len(unplaced) > 0) {
			c.leaveUndecided(r, CodeTwoOwners, because("guard cannot tell which "+kind.Type+" it belongs to"),
				append(arguments(r, rival.Refers...), unplaced...)...)
		}
	}
}

// locateOwner returns the location that the rivals of a resource have.
func locateOwner(r *snapshot.Resource, kind facts.Kind, scope facts.Scope, attributes []string) (location, bool) {
	// A policy or a binding is no parent itself, and refers to one as its rivals do.
	if kind.Clash == facts.Overwritten {
		return locate(r, scope, attributes)
	}
	at, known := locate(r, scope, attributes[1:])
	at.parents = fmt.Sprintf("%q", referenceTo(r.Cloud, r.OwnField(attributes[0]))) + at.parents
	return at, known
}

func (c *checker) checkRival(r *snapshot.Resource, found owner, rival facts.Rival) {
	var added snapshot.Field
	if rival.Adds != "" {
		if added = r.TracedField(rival.Adds); added.Identity() != "" && found.listed[added.Identity()] {
			return
		}
	}
	switch {
	case found.inline == snapshot.Unsure:
		c.leaveUndecided(r, CodeTwoOwners, because("guard cannot tell whether "+found.Address+" sets "+rival.Inline),
			argument(found.Resource, rival.Inline))
	case rival.If != "" && r.Field(rival.If).Unknown:
		c.leaveUndecided(r, CodeTwoOwners, because("its "+rival.If+" is not known until apply"),
			argument(r, rival.If))
	case rival.Adds != "" && (found.listed[""] || (added.Identity() == "" || added.IsLookedUp()) && len(found.listed) > 0):
		c.leaveUndecided(r, CodeTwoOwners, because("guard cannot tell whether "+found.Address+" lists its "+rival.Adds+" too"),
			argument(r, rival.Adds), argument(found.Resource, rival.Inline))
	default:
		c.reportPair(diag.Warningf(CodeTwoOwners,
			"This resource and the %s of another will undo each other\n"+
				"%s sets %[1]s as a whole, so one apply takes away what this resource adds, "+
				"and the next adds it again. Move it into %[1]s, or use separate resources alone.",
			rival.Inline, found.Address),
			argument(r, rival.Refers[0]), argument(found.Resource, rival.Inline))
	}
}

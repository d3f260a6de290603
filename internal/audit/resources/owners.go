package plan

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// checkOwners finds the separate resources that an inline argument of their parent undoes.
func (a *auditor) checkOwners() {
	byType := map[string][]*resource{}
	for _, r := range a.after {
		if !r.isData() && r.cloud != "" {
			byType[r.typeName] = append(byType[r.typeName], r)
		}
	}
	for _, kind := range facts.All() {
		for _, rival := range kind.Rivals {
			if len(byType[rival.Type]) > 0 {
				a.checkRivals(kind, rival, byType[kind.Type], byType[rival.Type])
			}
		}
	}
}

// An owner is a resource that sets a collection inline, or may.
type owner struct {
	*resource

	inline certainty
	// listed has the members of the collection, where a rival can repeat one. The key "" stands for unknown ones.
	listed map[string]bool
}

func (a *auditor) checkRivals(kind facts.Kind, rival facts.Rival, candidates, separate []*resource) {
	// A name tells a parent only within its scope, and an ID everywhere.
	scope := facts.Global
	if kind.IDIsName || slices.Contains(rival.To, "name") {
		scope = kind.Scope
	}
	owners, someUnplaced := map[location]owner{}, false
	for _, r := range candidates {
		found := owner{resource: r, inline: a.tracer.inlineOf(r, rival.Inline), listed: map[string]bool{}}
		if found.inline == isUnset {
			continue
		}
		if rival.Adds != "" {
			for _, member := range a.tracer.fields(r, rival.Inline) {
				found.listed[member.identity()] = true
			}
		}
		if at, known := a.locateOwner(r, kind, scope, rival.To); known {
			owners[at] = found
		} else {
			someUnplaced = true
		}
	}
	if len(owners) == 0 && !someUnplaced {
		return
	}

	for _, r := range separate {
		direction := r.field(rival.If)
		if rival.If != "" && !direction.unknown && direction.text != rival.Is {
			continue
		}
		at, known := a.locate(r, scope, rival.Refers)
		found, isOwned := owners[at]
		if known && isOwned && (r.isChanged() || found.isChanged()) {
			a.checkRival(r, found, rival)
		} else if r.isChanged() && (!known || someUnplaced) {
			a.leaveUndecided(r, CodeTwoOwners, "guard cannot tell which "+kind.Type+" it belongs to")
		}
	}
}

// locateOwner returns the location that the rivals of a resource have.
func (a *auditor) locateOwner(r *resource, kind facts.Kind, scope facts.Scope, attributes []string) (location, bool) {
	// A policy or a binding is no parent itself, and refers to one as its rivals do.
	if kind.Clash == facts.Overwritten {
		return a.locate(r, scope, attributes)
	}
	at, known := a.locate(r, scope, attributes[1:])
	at.parents = fmt.Sprintf("%q", referenceTo(r.cloud, r.ownField(attributes[0]))) + at.parents
	return at, known
}

func (a *auditor) checkRival(r *resource, found owner, rival facts.Rival) {
	var added string
	if rival.Adds != "" {
		if added = a.tracer.field(r, rival.Adds).identity(); added != "" && found.listed[added] {
			return
		}
	}
	switch {
	case found.inline == isOpen:
		a.leaveUndecided(r, CodeTwoOwners, "guard cannot tell whether "+found.address+" sets "+rival.Inline)
	case rival.If != "" && r.field(rival.If).unknown:
		a.leaveUndecided(r, CodeTwoOwners, "its "+rival.If+" is not known until apply")
	case rival.Adds != "" && (found.listed[""] || added == "" && len(found.listed) > 0):
		a.leaveUndecided(r, CodeTwoOwners, "guard cannot tell whether "+found.address+" lists its "+rival.Adds+" too")
	default:
		a.reportPair(party{r, rival.Refers[0]}, party{found.resource, rival.Inline}, diag.Warningf(CodeTwoOwners,
			"This resource and the %s of another will undo each other\n"+
				"%s sets %[1]s as a whole, so one apply takes away what this resource adds, "+
				"and the next adds it again. Move it into %[1]s, or use separate resources alone.",
			rival.Inline, found.address))
	}
}

// inlineOf reports whether the source gives a value to an argument or a nested block, and lets it take effect.
// The plan cannot tell, since it also has what the provider read back.
func (s *source) inlineOf(r *resource, name string) certainty {
	instance, block := s.instanceOf(r)
	if instance == nil {
		return isOpen
	}
	if ignoresChanges(block, name) {
		return isUnset
	}
	nested := block.Blocks(name)
	isWritten := slices.ContainsFunc(nested, func(one *module.Nested) bool { return one.Dynamic == nil })
	if (isWritten || block.Arguments[name] != nil) != r.sets(name) {
		return isOpen
	}
	if isWritten {
		return isGiven
	}

	inline := isUnset
	if value := instance.Argument(block.Arguments[name]); !value.IsKnown() && !value.IsAfterApply() {
		inline = isOpen
	} else if plain, _ := value.Unmark(); !plain.IsNull() && !plain.RawEquals(cty.StringVal("")) {
		return isGiven
	}
	for _, one := range nested {
		elements, _ := instance.Argument(one.Dynamic.ForEach).Unmark()
		if !elements.IsKnown() {
			inline = isOpen
		} else if !elements.IsNull() && elements.CanIterateElements() && elements.LengthInt() > 0 {
			return isGiven
		}
	}
	return inline
}

// ignoresChanges reports whether ignore_changes has an attribute, or any part of it.
func ignoresChanges(block *module.Resource, name string) bool {
	ignored := block.Argument("lifecycle", "ignore_changes")
	if ignored == nil {
		return false
	}
	entries, notAList := hcl.ExprList(ignored.Expr)
	// The only other value that the engines take is all.
	return notAList.HasErrors() || slices.ContainsFunc(entries, func(entry hcl.Expression) bool {
		traversal, diags := hcl.AbsTraversalForExpr(module.Unquoted(entry))
		return !diags.HasErrors() && traversal.RootName() == name
	})
}

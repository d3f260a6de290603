package resources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// Names finds names that collide, and settings that have two owners.
var Names = newRule("names", "Finds names that collide, and settings that have two owners.", (*checker).checkNames)

// A claim is a resource's use of a name that must be unique, or of a setting that has one owner.
type claim struct {
	*snapshot.Resource

	kind facts.Kind
	name claimedName
	at   location
	// hasName and hasLocation say whether name and at are known.
	hasName, hasLocation bool
}

// A claimedName is a name in a family, which is the types that share their names. It has no text for a setting.
type claimedName struct{ family, text string }

type placedName struct {
	claimedName
	location
}

// inAnyAccount is equal for the claims that collide if their provider configurations are one account.
func (c claim) inAnyAccount() placedName {
	return placedName{c.name, location{parents: c.at.parents, region: c.at.region}}
}

func (c claim) code() diag.Code {
	if c.kind.Clash == facts.Overwritten {
		return CodeTwoOwners
	}
	return CodeDuplicateName
}

// needsCheck leaves out a name that the cloud has already accepted. A setting can be undone by any change.
func (c claim) needsCheck() bool {
	return c.IsNew() || c.kind.Clash == facts.Overwritten && c.IsChanged()
}

// claimOf reports whether a resource makes a claim. One whose name the provider makes up does not.
func claimOf(r *snapshot.Resource) (claim, bool) {
	kind := facts.Of(r.Type())
	c := claim{Resource: r, kind: kind, name: claimedName{family: cmp.Or(kind.NamedLike, kind.Type)}, hasName: true}
	if kind.Clash == facts.Allowed || r.IsData() || r.Cloud == "" {
		return c, false
	}
	for _, path := range kind.Name {
		text, presence := r.NameAt(path)
		if presence == snapshot.Unset {
			return c, false
		}
		if kind.IgnoresCase {
			text = strings.ToLower(text)
		}
		c.name.text, c.hasName = c.name.text+fmt.Sprintf("%q", text), c.hasName && presence == snapshot.Given
	}
	return c, true
}

func (c *checker) checkNames() {
	var claims []claim
	inFamily, named := map[string]int{}, map[claimedName]int{}
	for _, r := range slices.Concat(c.After, c.Forgotten) {
		if this, makesOne := claimOf(r); makesOne {
			claims = append(claims, this)
			inFamily[this.name.family]++
			named[this.name]++
			c.checkReplacement(this)
		}
	}
	// What exists comes first, so that the finding is about the newcomer.
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(rankOf(a), rankOf(b)) })

	// These have the claims seen so far: by name and location, by the same without the account, and those without a
	// known location.
	first, inSomeAccount, unplaced := map[placedName]claim{}, map[placedName]bool{}, map[claimedName]bool{}
	for _, this := range claims {
		if !this.hasName && this.needsCheck() && inFamily[this.name.family] > 1 {
			c.leaveUndecided(this.Resource, this.code(), because("its "+this.kind.Name[0]+" is not known until apply"),
				arguments(this.Resource, this.kind.Name...)...)
		}
		if !this.hasName || named[this.name] == 1 {
			continue
		}
		this.at, this.hasLocation = locate(this.Resource, this.kind.Scope, this.kind.Parent)
		other, collides := first[placedName{this.name, this.at}]
		if !this.hasLocation {
			unplaced[this.name] = true
		} else if !collides {
			first[placedName{this.name, this.at}] = this
		}
		if this.needsCheck() {
			switch {
			case !this.hasLocation:
				c.leaveUndecided(this.Resource, this.code(), because("guard cannot tell its account, region or parent"),
					arguments(this.Resource, append(this.kind.Unique(), "region")...)...)
			case collides:
				c.reportPair(describeCollision(this, other),
					argument(this.Resource, this.kind.Unique()[0]), argument(other.Resource, other.kind.Unique()[0]))
			case inSomeAccount[this.inAnyAccount()]:
				c.leaveUndecided(this.Resource, this.code(), because("it collides with a resource of another provider configuration only if both are one account"))
			case unplaced[this.name]:
				c.leaveUndecided(this.Resource, this.code(), because("guard cannot tell where another resource like it is"))
			}
		}
		inSomeAccount[this.inAnyAccount()] = inSomeAccount[this.inAnyAccount()] || this.hasLocation
	}
}

// rankOf orders claims from those that an apply leaves alone to those that it creates.
func rankOf(c claim) int {
	switch {
	case c.IsNew():
		return 2
	case c.IsChanged():
		return 1
	}
	return 0
}

// clashOf returns what happens when the resource is created, and another object has its name.
func clashOf(c claim) facts.Clash {
	if c.kind.SharedIf != "" && mayHoldAny([]facts.Condition{{Path: c.kind.SharedIf, Suffix: "true"}}, c.Resource) {
		return facts.Shared
	}
	// A region that is not known may be that one.
	if c.kind.CheckedIn != "" && cmp.Or(regionOf(c.Resource, "region"), c.kind.CheckedIn) == c.kind.CheckedIn {
		return facts.Checked
	}
	return c.kind.Clash
}

func describeCollision(c, other claim) diag.Diagnostic {
	if c.kind.Clash == facts.Overwritten {
		return diag.Warningf(CodeTwoOwners, "Two resources each own the whole of one setting\n"+
			"This one and %s have the same %s, so each undoes the other at every apply. Merge them into one.",
			other.Address, c.kind.Parent[0])
	}
	cause := fmt.Sprintf("Two resources have one %s, which must be unique\n"+
		"This one and %s have the same %[1]s, %[3]s.", c.kind.Name[0], other.Address, describeScope(c.kind))
	remedy := "Give each its own"
	if c.kind.Prefix != "" {
		remedy += ", or set " + c.kind.Prefix + " instead"
	}
	clash := clashOf(c)
	if other.IsNew() {
		// Either of the two can be the second.
		clash = max(clash, clashOf(other))
	}
	switch {
	case clash == facts.Refused, clash == facts.Checked && (!other.IsNew() || inOtherGroups(c, other)):
		return diag.Errorf(CodeDuplicateName, "%s The apply fails when it creates the second. %s.", cause, remedy)
	case clash == facts.Checked:
		return diag.Warningf(CodeDuplicateName,
			"%s The second fails or, if both are created at once, they manage one object. %s.", cause, remedy)
	}
	return diag.Warningf(CodeDuplicateName,
		"%s Both can succeed and manage one object, which either can then change or destroy. %s.", cause, remedy)
}

// inOtherGroups reports whether two Azure objects with one global name cannot be one object.
func inOtherGroups(a, b claim) bool {
	first, second := a.Field(facts.ResourceGroup).Text, b.Field(facts.ResourceGroup).Text
	return a.Cloud == network.Azure && first != "" && second != "" && !strings.EqualFold(first, second)
}

func describeScope(kind facts.Kind) string {
	switch {
	case len(kind.Parent) > 0:
		return "and the same " + diag.Join(kind.Parent, "and")
	case kind.Scope == facts.Global:
		return "which is global"
	case kind.Scope == facts.Account:
		return "in one account"
	}
	return "in one account and region"
}

// checkReplacement finds a replacement that is created while the old object still has its name.
func (c *checker) checkReplacement(this claim) {
	if !this.Actions.CreateBeforeDestroy() || this.Prior == nil || this.kind.Clash == facts.Overwritten {
		return
	}
	if !this.hasName {
		c.leaveUndecided(this.Resource, CodeDuplicateName, because("its "+this.kind.Name[0]+" is not known until apply"))
		return
	}
	if old, _ := claimOf(this.Prior); old.name != this.name {
		return
	}
	// Before version 6 of the AWS provider, a resource has no region of its own.
	before, now := this.Prior.Field("region").Text, this.Field("region")
	if this.kind.Scope == facts.Region && before != "" && now.Text != "" && before != now.Text {
		return
	}
	isCertain := this.kind.Scope != facts.Region || !now.Unknown
	for _, path := range this.kind.Parent {
		before, _ := parentAt(this.Prior, path)
		now, presence := parentAt(this.Resource, path)
		if presence == snapshot.Unsure {
			c.leaveUndecided(this.Resource, CodeDuplicateName, because("its "+path+" is not known until apply"))
			return
		}
		if presence == snapshot.Given && now != before {
			return
		}
		// The provider will choose the parent, and most likely as it did before.
		isCertain = isCertain && now == before
	}

	effect, remedy := "so the apply fails", "Change it too, or remove create_before_destroy"
	if clashOf(this) == facts.Shared {
		effect, isCertain = "so it can be given that object, which the apply then destroys", false
	}
	if this.kind.Prefix != "" {
		remedy = "Set " + this.kind.Prefix + " instead, or remove create_before_destroy"
	}
	found := diag.Errorf(CodeDuplicateName, "This replacement keeps its %s, which must be unique\n"+
		"With create_before_destroy, the new object is created while the old one still has that %[1]s, %s. %s, "+
		"also from whatever depends on this resource.", this.kind.Name[0], effect, remedy)
	if !isCertain {
		found.Severity = diag.Warning
	}
	c.reportPair(found,
		argument(this.Resource, this.kind.Name[0]), party{})
}

package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
)

// An unknown value often has its cause several resources away. A depends_on defers a data source, whose result replaces
// a role, whose new id replaces the role's user. Only the first of these is a line to edit.

// An Origin is where an unknown value or a change in a plan begins.
type Origin struct {
	explain.Blame

	// Direct names what the value or the change comes from, in sentences. Remote is empty unless that in turn follows
	// from the change of another instance, and then describes the first such change.
	Direct, Remote string
}

// Reason says all of it.
func (o Origin) Reason() string {
	if o.Remote == "" {
		return o.Direct
	}
	return o.Direct + " " + o.Remote
}

// OriginOfUnknown follows an unknown value back as far as it can, and on to the nearest line that the user can edit.
// planned is nil for a plan from empty state.
func OriginOfUnknown(opened *deployment.Deployment, planned *Set, site explain.Site, value *eval.Value) Origin {
	blame, cause := site.Unknown(value)
	origin := Origin{Blame: blame, Direct: fmt.Sprintf("It depends on %s, which %s.", cause.Subject, cause.Reason)}
	if cause.Advice != "" {
		origin.Direct += " " + cause.Advice
	}
	var earlier Origin
	switch {
	case cause.Hold != nil:
		earlier = OriginOfHold(opened, planned, cause.Hold)
		origin.Direct += " " + earlier.Direct
	case cause.Attribute != nil && planned != nil:
		earlier = planned.originOf(planned.At(cause.Attribute.Owner().String()))
		origin.Remote = cmp.Or(earlier.Remote, earlier.Direct)
	}
	if earlier.Direct != "" && len(cause.Steps) > 0 {
		origin.Blame = earlier.Blame
		origin.Trace = slices.Concat(earlier.Trace, site.Along(cause.Steps).Trace)
	}
	return origin
}

// OriginOfHold blames the line that defers a data source, and says what that waits for.
func OriginOfHold(opened *deployment.Deployment, planned *Set, hold *eval.Hold) Origin {
	line, verb := "what it waits for", "this plan changes"
	if hold.Held != nil {
		line = "depends_on of " + hold.Held.Address
	}
	if planned == nil {
		verb = "a plan from empty state creates"
	}
	const mostListed = 4
	awaited := diag.Join(diag.AbridgedOf(opened.WaitsFor(hold), mostListed, "other", eval.Block.Address), "and")
	return Origin{
		Blame:  withTrace(opened.Site(hold.Module, line, hold.Range)),
		Direct: fmt.Sprintf("It waits because of %s, and %s %s.", diag.Place(hold.Range), verb, awaited),
	}
}

// withTrace blames a site itself, with a trace that another can continue.
func withTrace(site explain.Site) explain.Blame {
	blame := site.Itself()
	if len(blame.Trace) == 0 {
		blame.Trace = []diag.Step{site.Step}
	}
	return blame
}

// originOf says why a plan replaces an instance, or updates it with an unknown value. It is zero for any other.
func (s *Set) originOf(c *Instance) Origin {
	if c.origin != nil || c.Before == nil || c.After == nil {
		return *cmp.Or(c.origin, &Origin{})
	}
	// A cycle that leads back here finds this placeholder, and ends.
	c.origin = &Origin{}
	instance, block := c.After.Source()
	if instance == nil {
		return Origin{}
	}
	opened := s.After.Deployment
	site, origin := opened.Site(instance.Scope.Module, c.Address, block.Range), Origin{}
	switch {
	case c.IsReplaced() && len(c.Forcing) == 0:
		origin.Direct = fmt.Sprintf("That goes back to %s, which is replaced. %s", c.Address, c.WhyReplacedAnyway())
	case c.IsReplaced():
		origin, _ = s.OriginOfReplacement(c)
		origin.Direct = fmt.Sprintf("That goes back to %s, whose %s forces its replacement. %s",
			c.Address, diag.Join(c.ForcingArguments(), "and"), origin.Direct)
	case c.Actions.Update():
		instance.WalkBody(&block.Body, func(found eval.Evaluated) {
			if origin.Direct == "" && found.IsAfterApply() {
				origin = OriginOfUnknown(opened, s, site.Part(found.Name(), found.Argument.Range), found.Value)
				origin.Direct = fmt.Sprintf("That goes back to the %s of %s. %s", found.Name(), c.Address, origin.Direct)
			}
		})
	}
	if origin.Direct = strings.TrimSpace(origin.Direct); len(origin.Trace) == 0 {
		origin.Blame = withTrace(site)
	}
	c.origin = &origin
	return origin
}

// OriginOfReplacement blames the input whose change replaces an instance in a plan. found is false if the configuration
// is not at hand, or sets nothing that forces the replacement.
func (s *Set) OriginOfReplacement(c *Instance) (origin Origin, found bool) {
	instance, block := c.After.Source()
	if instance == nil || c.Before == nil {
		return origin, false
	}
	site := s.After.Deployment.Site(instance.Scope.Module, c.Address, block.Range)
	replacement := explain.Replacement{Before: c.Before.Value(), After: c.After.Value(), Forcing: c.Forcing}
	if argument, unknown := site.UnknownThatForces(instance, &block.Body, replacement); unknown != nil {
		return OriginOfUnknown(s.After.Deployment, s, argument, unknown), true
	}
	origin.Blame, origin.Direct, found = site.Replaced(instance, &block.Body, replacement)
	return origin, found
}

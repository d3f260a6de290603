package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
)

// replacedWithoutArgument explains a replacement that no argument forces, by the action_reason in the plan.
var replacedWithoutArgument = map[string]string{
	"replace_because_tainted": "It is tainted, as after an apply that failed.",
	"replace_by_request":      "The option -replace asks for that.",
	"replace_by_triggers":     "Its replace_triggered_by names something that changes.",
}

// WhyDestroyed says in sentences why an apply destroys or replaces an object, and blames the line that causes it.
func (s *Set) WhyDestroyed(c *Instance) (reason string, blame explain.Blame) {
	if blame.Range = s.After.UsersBlock(c.At); s.compared != nil {
		blame = s.Blame(c)
	}
	switch {
	case s.compared != nil && c.After != nil:
		return c.WhyReplaced(), blame
	case c.Loss != nil && c.Loss.Removal != nil:
		return "A removed block destroys it.", blame
	case c.DeposedKey != "":
		return "It is left over from an earlier replacement.", blame
	case c.After != nil && len(c.Forcing) == 0:
		return cmp.Or(c.WhyReplacedAnyway(), "The plan names no argument that forces that."), blame
	case c.After != nil:
		return s.whyPlannedAnew(c, blame)
	case !s.After.HasConfiguration():
		return "The configuration no longer has it.", blame
	}

	found := s.After.Deployment.Root.Locate(c.At)
	name := c.At[:len(c.At)-len(found.Rest)+1].Block()
	switch {
	case found.Block == nil:
		return fmt.Sprintf("The block %s is gone, and no moved block leads it to one that exists.", name), blame
	case found.Instance != nil:
		return "The configuration still has it, so the plan was likely made with -destroy.", blame
	case found.Expansion.Argument == nil:
		return fmt.Sprintf("The block %s no longer has instance keys.", name), blame
	}
	repetition := found.Expansion.Argument
	site := s.After.Deployment.Site(found.Scope.Module, repetition.Name+" of "+name, repetition.Range)
	reason = "The " + site.Address + " no longer gives this instance."
	if s.compared != nil {
		return reason, blame
	}
	origin := s.OriginOfKeys(site, found.Expansion)
	return strings.TrimSpace(reason + " " + origin.Direct), origin.Blame
}

// OriginOfKeys blames the input of a count or a for_each that has lost instances in a plan. Direct is empty, unless
// there are several inputs for it to name. The search covers all of the value, so it is done once for all instances.
func (s *Set) OriginOfKeys(site explain.Site, expansion *eval.Expansion) Origin {
	origin, _ := s.keyOrigins.Get(expansion, func() (Origin, error) {
		if candidates := site.Undetermined(expansion.Value); candidates != "" {
			return Origin{Blame: site.Itself(), Direct: candidates}, nil
		}
		if blame := blameValue(site, expansion.Value); len(blame.Trace) > 0 {
			return Origin{Blame: blame}, nil
		}
		return Origin{Blame: site.Source(expansion.Value)}, nil
	})
	origin.Trace = slices.Clone(origin.Trace)
	return origin
}

// WhyReplaced says in sentences why a comparison finds an instance replaced.
func (c *Instance) WhyReplaced() string {
	decisive := c.Decisive()
	reason := c.describeForcing()
	if decisive.Upstream == nil {
		return reason
	}
	upstream := decisive.Upstream.Address + ", which changes."
	if decisive.Upstream.IsReplaced() {
		upstream = decisive.Upstream.Address + ", which is replaced."
	} else if decisive.Upstream.Before == nil {
		upstream = decisive.Upstream.Address + ", which is new."
	} else if decisive.Upstream.After == nil {
		upstream = decisive.Upstream.Address + ", which is destroyed."
	}
	switch {
	case decisive.Name == "replace_triggered_by":
		return "Its replace_triggered_by names " + upstream
	case decisive.Deferred != "":
		upstream = decisive.Deferred + ", which is not read until apply, because it waits for " + upstream
	}
	return reason + " Its " + decisive.Name + " comes from " + upstream
}

// IsComparison reports whether the set is from Between.
func (s *Set) IsComparison() bool { return s.compared != nil }

// WhyReplacedAnyway is a sentence for a replacement that has a reason apart from its arguments, and else "".
func (c *Instance) WhyReplacedAnyway() string { return replacedWithoutArgument[c.Reason] }

// ForcingArguments returns the arguments and nested blocks that force a replacement, each once.
func (c *Instance) ForcingArguments() []string {
	return explain.Replacement{Forcing: c.Forcing}.Arguments()
}

func (c *Instance) describeForcing() string {
	return fmt.Sprintf("A change of %s forces that.", diag.Join(c.ForcingArguments(), "and"))
}

// whyPlannedAnew names the arguments that force a replacement in a plan, and the input that they change with.
func (s *Set) whyPlannedAnew(c *Instance, fallback explain.Blame) (string, explain.Blame) {
	reason := c.describeForcing()
	if origin, found := s.OriginOfReplacement(c); found {
		return reason + " " + origin.Reason(), origin.Blame
	}
	if instance, _ := c.After.Source(); instance != nil {
		reason += " The block no longer sets the old value."
	}
	return reason, fallback
}

// blameValue leads from the user's input to a site. Where there is none, it leads from a downloaded module's default.
func blameValue(site explain.Site, value *eval.Value) explain.Blame {
	blame := site.Value(value, "")
	if blame.Given {
		return blame
	}
	for _, source := range value.Sources() {
		if StartsAtDefault(source.Steps) && !source.Chooses {
			blame.Trace = site.Along(source.Steps).Trace
			blame.Trace[0].Address = "default of " + blame.Trace[0].Address
			break
		}
	}
	return blame
}

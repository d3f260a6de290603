package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// A change travels. Where a role is replaced, its id is not known at plan, so whatever has that id changes too, and is
// perhaps replaced in turn. A data source that waits for anything which changes is not read at plan, with the same
// effect. This file tells the recipes of the new side which of the unknown values meet that fate.

// A deferral is why a plan does not read a data source.
type deferral struct {
	fate eval.Fate
	// by is the instance that it waits for, if the fate is Pending.
	by *Instance
}

// instanceAt returns what becomes of an instance, which can stand for any of its block. It is nil for no such instance.
func (c *comparison) instanceAt(at addrs.Address) *Instance {
	if one := cmp.Or(c.byAddress[at.String()], c.standIns[at.String()]); one != nil {
		return c.decide(one)
	}
	return nil
}

func (c *comparison) fateOf(attribute eval.Attribute) eval.Fate {
	block := attribute.Instance.Scope.Module.Config.Resources[attribute.Symbol]
	isSet := attribute.Name != "" && present(attribute.Instance.Setting(&block.Body, attribute.Name), block.Arguments[attribute.Name] == nil) != nil
	if attribute.Symbol.Kind != addrs.Managed {
		if isSet || attribute.Symbol.Kind != addrs.Data {
			return eval.Kept
		}
		return c.deferralOf(attribute).fate
	}
	one := c.instanceAt(attribute.Owner())
	switch {
	case one == nil || one.After == nil:
		return eval.MayChange
	case one.Before == nil || one.IsReplaced() || one.MayDestroy:
		fate := fateInNewObject(one.After, attribute.Name, isSet)
		if one.Doubt != "" || one.isStandIn {
			return min(fate, eval.MayChange)
		}
		return fate
	case len(one.Arguments) == 0:
		return eval.Kept
	}
	return fateInUpdatedObject(one, attribute.Name)
}

// fateInNewObject is for an attribute of an object that the apply creates or replaces. isSet says that its block sets it.
func fateInNewObject(r *snapshot.Resource, name string, isSet bool) eval.Fate {
	_, block := r.Source()
	part := behaviourOf(r).Part(name)
	isIgnored, _ := block.IgnoresChanges(name)
	switch planned := facts.AttributesOf(r.Type()).Planned; {
	case isSet && (isIgnored || block.Arguments[name] == nil):
		// The old object may have had another value, and a nested block has attributes of its own.
		return eval.MayChange
	case isSet || facts.UnsetOf(r.Type(), name).IsInherited:
		return eval.Kept
	case slices.Contains(planned, "id") || slices.Contains(planned, name):
		// This provider works out attributes at plan.
		return eval.MayChange
	case name == "" || name == "id":
		return eval.Pending
	case part == nil || part.IsBlock && !part.IsComputed || name == "tags_all" || strings.HasSuffix(name, "_labels"):
		return eval.MayChange
	case !part.IsComputed || part.Default != cty.NilVal:
		return eval.Kept
	}
	return eval.Pending
}

func fateInUpdatedObject(one *Instance, name string) eval.Fate {
	behaviour := behaviourOf(one.After)
	if behaviour == terraformData && name == "output" {
		if one.isUpdated && !one.isStandIn {
			return eval.Pending
		}
		return eval.MayChange
	}
	if part := behaviour.Part(name); part == nil || part.UnknownAfterUpdate || !behaviour.IsAnswered && behaviour != terraformData {
		return eval.MayChange
	}
	return eval.Kept
}

// upstreamOf returns the instance whose change leaves an attribute unknown, and the data source between them, if any.
func (c *comparison) upstreamOf(pending eval.Attribute) (upstream *Instance, deferred string) {
	if pending.Symbol.Kind == addrs.Data {
		return c.deferralOf(pending).by, pending.Owner().String()
	}
	return c.instanceAt(pending.Owner()), ""
}

// deferralOf looks at what a data source waits for. Its arguments need no look here, as its recipe has them.
func (c *comparison) deferralOf(data eval.Attribute) deferral {
	if found, isKnown := c.deferrals[data.Instance]; isKnown {
		return found
	}
	var found deferral
	scope := data.Instance.Scope
	for range c.changedFilesIn(data.Instance, scope.Module.Config.Resources[data.Symbol]) {
		found.fate = eval.MayChange
	}
	for _, hold := range c.After.Deployment.HoldsOn(scope.Module, data.Symbol) {
		for _, resource := range hold.Resources {
			// Of a resource in the module of the data source, only the same instance of that module counts.
			block := resource.Address()
			if resource.Module == scope.Module && scope.Exists() {
				block = scope.AddressOf(resource.Symbol.String())
			}
			if pending := c.changeIn(block); pending.fate > found.fate {
				found = pending
			}
		}
	}
	// A block that is gone is in no hold of the new side, and its objects are still to be destroyed.
	if old := c.before.Deployment.Root.Locate(data.Owner().WithoutKey()); found.fate == eval.Kept && old.Block != nil && len(old.Rest) == 1 {
		for _, hold := range c.before.Deployment.HoldsOn(old.Scope.Module, data.Symbol) {
			isRemoved := func(resource eval.Block) bool { return c.losingBlocks[resource.Address()] }
			if (hold.Held != nil || old.Block.Arguments["depends_on"] != nil) && slices.ContainsFunc(hold.Resources, isRemoved) {
				found.fate = eval.MayChange
			}
		}
	}
	c.deferrals[data.Instance] = found
	return found
}

// changeIn says whether any instance of a resource has a change. The address has either no keys, or all of its modules'.
func (c *comparison) changeIn(block string) deferral {
	found, isKnown := c.changingBlocks[block]
	if isKnown {
		return found
	}
	if c.losingBlocks[block] && len(c.byBlock[block]) == 0 {
		found.fate = eval.MayChange
	}
	for _, one := range c.byBlock[block] {
		c.decide(one)
		isCertain := !one.isStandIn && !one.Actions.NoOp() && (one.Before != nil || one.Doubt == "")
		if isCertain && found.by == nil {
			found = deferral{eval.Pending, one}
		} else if one.Doubt != "" || !one.Actions.NoOp() {
			found.fate = max(found.fate, eval.MayChange)
		}
	}
	c.changingBlocks[block] = found
	return found
}

// followTriggers adds what replace_triggered_by does. An entry fires when what it names is updated or replaced, and
// not when that is created or destroyed. One that names an attribute also needs that to change.
func (c *comparison) followTriggers(one *Instance) {
	instance, block := one.After.Source()
	triggers := block.Argument("lifecycle", "replace_triggered_by")
	if triggers == nil {
		return
	}
	entries, _ := hcl.ExprList(triggers.Expr) // The engines refuse anything but a list.
	for _, entry := range entries {
		isKeyKnown := true
		target, rest := module.AddressIn(entry, func(key hclsyntax.Expression) cty.Value {
			value, _ := instance.Evaluate(key).Unmark()
			if isKeyKnown = isKeyKnown && value.IsKnown() && !value.IsNull(); !isKeyKnown {
				return cty.Zero
			}
			return value
		})
		if len(target) != 1 {
			continue
		}
		for _, other := range c.byBlock[instance.Scope.AddressOf(target[0].Symbol.String())] {
			key := target[0].Key
			if isKeyKnown && !other.isStandIn && key != (addrs.Key{}) && key.Text != other.At.Last().Key.Text {
				continue
			}
			if fires := c.fires(c.decide(other), module.NamesOf(rest)); fires != eval.Kept {
				one.addArgument(Argument{
					Name: "replace_triggered_by", Effect: facts.Replaces, Likeness: eval.Different, Upstream: other,
					IsCertain: fires == eval.Pending && isKeyKnown && !other.isStandIn,
				})
			}
		}
	}
}

// fires returns Pending if a trigger on an instance, or on a path in it, is certain to fire.
func (c *comparison) fires(target *Instance, path []string) eval.Fate {
	switch {
	case target.After == nil || target.Before == nil && target.Doubt == "" || target.Doubt == "" && len(target.Arguments) == 0:
		return eval.Kept
	case target.Before == nil || !target.isUpdated:
		return eval.MayChange
	case len(path) == 0:
		return eval.Pending
	}
	for _, argument := range target.Arguments {
		if argument.Name == path[0] && argument.IsCertain && len(path) == 1 {
			return eval.Pending
		} else if argument.Name == path[0] {
			return eval.MayChange
		}
	}
	instance, _ := target.After.Source()
	if _, isSet := instance.Scope.Module.Config.Resources[target.At.Last().Symbol].Arguments["input"]; path[0] == "output" && !isSet {
		return eval.MayChange
	}
	return c.fateOf(eval.Attribute{Instance: instance, Symbol: target.At.Last().Symbol, Name: path[0]})
}

// Origin returns the instance whose change leads to this one's through others, and the number of steps from there.
// That is the instance itself and 0 where its own inputs change.
func (c *Instance) Origin() (origin *Instance, distance int) {
	seen := map[*Instance]bool{c: true}
	for origin = c; ; distance++ {
		decisive := origin.Decisive()
		if decisive == nil || decisive.Upstream == nil || decisive.Upstream.Decisive() == nil || seen[decisive.Upstream] {
			return origin, distance
		}
		origin, seen[decisive.Upstream] = decisive.Upstream, true
	}
}

// Replaced returns the instances that are replaced. One edit often replaces an object and all that has its ID, so those
// that are nearest to their cause come first.
func (s *Set) Replaced() []*Instance {
	replaced := lists.Filter(s.Instances, (*Instance).IsReplaced)
	distances := map[*Instance]int{}
	for _, c := range replaced {
		_, distances[c] = c.Origin()
	}
	slices.SortStableFunc(replaced, func(a, b *Instance) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), strings.Compare(a.At.Block(), b.At.Block()))
	})
	return replaced
}

package change

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// compareProviders adds what a change to the provider block does to an instance. Its tags reach every resource that has
// tags. With another region, account or endpoint it may find no object, or another one.
func (d *differ) compareProviders() {
	oldInstance, oldBlock := d.one.Before.Source()
	newInstance, newBlock := d.one.After.Source()
	var bodies []*module.Body
	for _, found := range []module.ProviderConfig{
		oldInstance.Scope.Module.Provider(oldBlock.Provider), newInstance.Scope.Module.Provider(newBlock.Provider),
	} {
		if found.Block != nil {
			bodies = append(bodies, &found.Block.Body)
		}
	}
	for _, name := range settingsOf("provider", bodies...) {
		labels, areLabels := facts.InheritedLabels[name]
		if facts.IsInertSetting(name) && (!areLabels || d.behaviour.Part(labels.All) == nil) {
			continue
		}
		was, is := oldInstance.Scope.ProviderSetting(oldBlock.Provider, name), newInstance.Scope.ProviderSetting(newBlock.Provider, name)
		isOverridden := facts.UnsetOf(d.one.At.Type(), name).IsInherited &&
			(!oldInstance.Setting(&oldBlock.Body, name).IsNull() || !newInstance.Setting(&newBlock.Body, name).IsNull())
		switch {
		case isOverridden || d.areSame(was, is) || was.IsNull() && is.IsNull():
		case areLabels:
			at := position{keys: []string{labels.All}, part: &facts.Part{Effect: d.effectOfLabels(labels)}, isInside: true}
			own := newInstance.Setting(&newBlock.Body, labels.Own)
			d.compare(at, inheritedLabels(was, labels, own), inheritedLabels(is, labels, own))
		default:
			d.one.addArgument(Argument{Name: "provider's " + name, Before: was, After: is, Likeness: eval.Unsure})
		}
	}
	if was, is := providerKeys(oldInstance, oldBlock), providerKeys(newInstance, newBlock); !d.areSame(was, is) {
		d.one.addArgument(Argument{Name: "provider", Before: was, After: is, Likeness: eval.Unsure})
	}
}

func (d *differ) effectOfLabels(labels facts.Labels) facts.Effect {
	if own := d.behaviour.Part(labels.Own); own != nil {
		return own.Effect
	}
	return facts.Undecided
}

// inheritedLabels returns those of a provider block's labels that a resource does not set itself.
func inheritedLabels(setting *eval.Value, labels facts.Labels, own *eval.Value) *eval.Value {
	if blocks := setting.Elements(); labels.Inside != "" {
		if len(blocks) == 1 && !setting.IsKeyed() {
			setting = blocks[0]
		}
		setting = setting.Get(labels.Inside)
	}
	if !setting.IsKnown() {
		return setting
	}
	kept := attributesOf(setting)
	maps.DeleteFunc(kept, func(name string, _ *eval.Value) bool { return own.IsKnown() && !own.Get(name).IsNull() })
	return eval.Object(kept)
}

// providerKeys returns the keys by which an instance and its modules choose among the instances of a provider block,
// as in OpenTofu's aws.by_region[each.value.region].
func providerKeys(instance *eval.Instance, block *module.Resource) *eval.Value {
	var keys []*eval.Value
	for argument := block.Arguments["provider"]; instance != nil; instance = instance.Scope.Call {
		if argument != nil {
			module.Walk(module.Syntax(argument.Expr), func(node hclsyntax.Node, _ []hclsyntax.Node) {
				if index, isIndex := node.(*hclsyntax.IndexExpr); isIndex {
					keys = append(keys, instance.Evaluate(index.Key).Value)
				}
			})
		}
		if call := instance.Scope.Module.Call; call != nil {
			argument = call.Arguments["providers"]
		}
	}
	return eval.Tuple(keys)
}

// haveSameProviders reports whether the provider blocks of the two root modules are made alike.
func (c *comparison) haveSameProviders() bool {
	old, current := c.before.Deployment.Root, c.After.Deployment.Root
	return maps.EqualFunc(old.Module.Config.Providers, current.Module.Config.Providers, func(was, is *module.Block) bool {
		return !slices.ContainsFunc(settingsOf("provider", &was.Body, &is.Body), func(name string) bool {
			return c.oldRecipes.OfSetting(old.Instances(was).Any(), &was.Body, name).
				Compare(c.newRecipes.OfSetting(current.Instances(is).Any(), &is.Body, name)) != eval.Same
		})
	})
}

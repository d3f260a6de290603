package values

import (
	"cmp"
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A target is an instance that an argument names by its address, as the to of an import block does.
type target struct {
	subject

	at    addrs.Address
	place hcl.Range
	// basis has the keys that are computed, and what decides whether the argument is evaluated.
	basis []*eval.Value
}

// targetOf works out the keys of an address. It returns false, and says why, if that cannot be done.
func (v visit) targetOf(of subject, context *eval.Instance, expr hcl.Expression) (found target, isKnown bool) {
	found, isKnown = target{subject: of, place: expr.Range(), basis: []*eval.Value{context.Existence()}}, true
	found.at, _ = module.AddressIn(expr, func(written hclsyntax.Expression) cty.Value {
		key := context.Evaluate(written)
		v.report(of, key.Failures)
		found.basis = append(found.basis, key.Value)
		switch plain, _ := key.Unmark(); {
		case !plain.IsKnown():
			v.pass.UndecidedBy(v.site(of, found.place), key.Value)
		case plain.IsNull() || !plain.Type().IsPrimitiveType():
			v.fail(of, found.place, "Invalid instance key\nIt must be a string or a number, and not null.", key.Value)
		default:
			return plain
		}
		isKnown = false
		return cty.Zero
	})
	return found, isKnown && found.at != nil
}

// fail reports a failure that the evaluator does not know of. The first line of the text is its summary.
func (v visit) fail(of subject, at hcl.Range, text string, operands ...*eval.Value) {
	summary, detail, _ := strings.Cut(text, "\n")
	v.report(of, []*eval.Failure{{Summary: summary, Detail: detail, Range: at, Subject: eval.Derived(cty.True, operands...)}})
}

// wantInstance reports a target that the configuration does not have, or may not.
func (v visit) wantInstance(wanted target, expansion *eval.Expansion, name string) {
	if !expansion.Known {
		v.pass.UndecidedBy(v.site(wanted.subject, wanted.place), expansion.Value)
		return
	}
	remedy := "It has neither count nor for_each. Remove the key."
	if expansion.Argument != nil {
		remedy = "Name one that its " + expansion.Argument.Name + " gives."
	}
	v.fail(wanted.subject, wanted.place, name+" has no such instance\n"+remedy, append(wanted.basis, expansion.Keys())...)
}

// triggers checks the replace_triggered_by of one instance.
func (v visit) triggers(name string, block *module.Resource, instance *eval.Instance) {
	list := block.Argument("lifecycle", "replace_triggered_by")
	if v.addresses(name, list); list == nil || len(v.scope.InvalidReferences(list)) > 0 {
		return
	}
	entries, _ := hcl.ExprList(list.Expr)
	for _, entry := range entries {
		trigger, isKnown := v.targetOf(subject{list.Name, name}, instance, entry)
		if isKnown && trigger.at[0].Kind == addrs.Data {
			v.doubting(cmp.Or(v.doubt, rule.Warning("a plan passes while it defers the data source"))).fail(trigger.subject, trigger.place,
				"A data source cannot trigger a replacement\nPut its value into a terraform_data, and name that.", trigger.basis...)
		}
		if !isKnown || trigger.at[0].Kind != addrs.Managed {
			continue
		}
		found := v.scope.Locate(trigger.at)
		// Without a key, any instance will do.
		if found.Block != nil && !found.Found() && (trigger.at[0].Key != addrs.Key{} || len(found.Expansion.Instances) == 0) {
			v.wantInstance(trigger, found.Expansion, trigger.at.Block())
		}
	}
}

// providerKeys checks the keys in an argument provider or providers, which can be nil. Those are OpenTofu's.
func (v visit) providerKeys(name string, instance *eval.Instance, argument *module.Argument) {
	if argument == nil {
		return
	}
	references := []hcl.Expression{argument.Expr}
	if pairs, _ := hcl.ExprMap(argument.Expr); len(pairs) > 0 {
		references = lists.Map(pairs, func(pair hcl.KeyValuePair) hcl.Expression { return pair.Value })
	}
	for _, reference := range references {
		provider := module.ProviderNameIn(reference)
		block := v.scope.Module.Config.Providers[provider]
		if block == nil {
			continue
		}
		if used, isKnown := v.targetOf(subject{argument.Name, name}, instance, reference); isKnown {
			key := used.at[0].Key
			// A number is converted to a string here.
			key.Keyed, key.Counted = key != addrs.Key{}, false
			if expansion := v.scope.Instances(block); expansion.Instance(key) == nil {
				v.wantInstance(used, expansion, "The provider "+provider.String())
			}
		}
	}
}

func (v visit) imports() {
	if v.scope.Parent != nil {
		v.doubt = cmp.Or(v.doubt, rule.Warning("Terraform 1.15 ignores an import block in a called module"))
	}
	const name = "an import block"
	imported := map[string]target{}
	for _, block := range v.scope.Module.Config.OtherBlocks("import") {
		// Unlike that of a resource, this for_each takes any collection, as that of a dynamic block does.
		content := module.Nested{Type: "import", Body: module.Body{Arguments: maps.Clone(block.Arguments)}}
		if forEach := block.Arguments["for_each"]; forEach != nil {
			content.Dynamic = &module.Dynamic{Iterator: "each", ForEach: forEach}
		}
		maps.DeleteFunc(content.Arguments, func(name string, _ *module.Argument) bool {
			return name != "id" && name != "identity"
		})
		outside := v.scope.With(nil)
		outside.Walk(&content, v.checking(name))
		for _, context := range outside.Contexts(&content) {
			if id := block.Arguments["id"]; id != nil {
				v.importID(subject{"id", name}, id, context)
			}
			if to := block.Arguments["to"]; to != nil {
				v.importTarget(subject{"to", name}, to, context, imported)
			}
		}
	}
}

// onlyOn returns the visit for a failure that only one engine has, with the reason why the other passes.
func (v visit) onlyOn(engine module.Engine, because string) visit {
	if v.pass.Tree.Engine() != engine {
		v.doubt = cmp.Or(v.doubt, rule.Warning(because))
	}
	return v
}

func (v visit) importID(of subject, argument *module.Argument, context *eval.Instance) {
	id := context.Argument(argument).Value
	switch text, isText := eval.Text(id.Value); {
	case !id.IsKnown() && id.IsAfterApply():
		v.doubting(cmp.Or(v.doubt, rule.Warning("a plan knows the value once that object exists"))).
			fail(of, argument.Range, "The id of an import is unknown until apply\nA plan needs it. Build it from values that are known.")
	case !id.IsKnown():
		v.pass.UndecidedBy(v.site(of, argument.Range), id)
	case !isText || text == "":
		if isText {
			v = v.onlyOn(module.Terraform, "OpenTofu creates the resource where the id is empty")
		}
		v.fail(of, argument.Range, "Invalid id of an import\nIt must be a string, and neither null nor empty. "+
			"To import nothing, give the block an empty for_each.", id, context.Existence())
	}
}

// importTarget takes where each address has been imported so far.
func (v visit) importTarget(of subject, to *module.Argument, context *eval.Instance, imported map[string]target) {
	wanted, isKnown := v.targetOf(of, context, to.Expr)
	if !isKnown || wanted.at.Last().Kind != addrs.Managed {
		return
	}
	if earlier, isTaken := imported[wanted.at.String()]; isTaken {
		if earlier.place == wanted.place || len(earlier.basis) > 1 || len(wanted.basis) > 1 {
			v = v.onlyOn(module.OpenTofu, "Terraform takes the last of them where a key is computed")
		}
		v.fail(of, wanted.place, "An instance of "+wanted.at.Block()+" is imported twice\nThe first import is on "+
			diag.Place(earlier.place)+". Keep one.", wanted.basis...)
		return
	}
	imported[wanted.at.String()] = wanted
	switch found := v.scope.Locate(wanted.at); {
	case found.Block == nil:
		failure := eval.UndeclaredSymbol(found.Scope.Module, module.Reference{Symbol: found.Rest[0].Symbol, Range: wanted.place})
		failure.Subject = eval.Derived(cty.True, wanted.basis...)
		failure.Detail += " A plan with -generate-config-out can write the block of a resource in the root module."
		v.report(of, []*eval.Failure{failure})
	case found.Instance == nil:
		wanted.basis = append(wanted.basis, found.Scope.With(nil).Existence())
		v.wantInstance(wanted, found.Expansion, wanted.at[:len(wanted.at)-len(found.Rest)+1].Block())
	}
}

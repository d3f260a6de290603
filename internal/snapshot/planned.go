package plan

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// An inventory has the resources of a plan.
type inventory struct {
	root *moduleInstance
	// after has what exists after the apply, changed or not, and before has what is in the prior state.
	after, before []*resource
	// removed has those of before that the plan destroys and does not replace.
	removed []*resource
	// forgotten has those that the plan takes out of the state, and that so remain in the cloud.
	forgotten []*resource
	providers map[string]*tfjson.ProviderConfig

	modules map[string]*moduleInstance
}

// A moduleInstance is the root module, or one instance of a module call.
type moduleInstance struct {
	parent *moduleInstance
	call   callInstance
	// config is the module as the plan records it, or nil.
	config    *recordedModule
	children  map[callInstance]*moduleInstance
	resources map[addrs.Symbol]map[addrs.Key]*resource
}

type callInstance struct {
	name string
	key  addrs.Key
}

func newModuleInstance(config *recordedModule) *moduleInstance {
	return &moduleInstance{
		config: config, children: map[callInstance]*moduleInstance{},
		resources: map[addrs.Symbol]map[addrs.Key]*resource{},
	}
}

// child adds the instance if it is missing, as a module without resources is in no address of the plan.
func (m *moduleInstance) child(call callInstance) *moduleInstance {
	if m.children[call] == nil {
		child := newModuleInstance(m.recordedCall(call.name).Module)
		child.parent, child.call, m.children[call] = m, call, child
	}
	return m.children[call]
}

// recordedCall returns a module block as the plan records it, or an empty one.
func (m *moduleInstance) recordedCall(name string) *recordedCall {
	if m.config == nil || m.config.Calls[name] == nil {
		return &recordedCall{}
	}
	return m.config.Calls[name]
}

func newInventory(plan *document) *inventory {
	inv := &inventory{
		root: newModuleInstance(plan.Config.Root), providers: plan.Config.Providers,
		modules: map[string]*moduleInstance{},
	}
	planned := map[string]bool{}
	for _, change := range plan.ResourceChanges {
		planned[change.Address] = planned[change.Address] || change.DeposedKey == ""
		inv.addChange(&change.ResourceChange)
	}
	inv.addUnplanned(plan.PriorState.Values.RootModule, planned)
	return inv
}

func (inv *inventory) addChange(planned *tfjson.ResourceChange) {
	change, after := planned.Change, inv.newResource(planned)
	if change.Before != nil {
		prior := *after
		prior.attributes = decoded{value: change.Before, sensitive: change.BeforeSensitive}
		after.prior, inv.before = &prior, append(inv.before, &prior)
		if change.Actions.Delete() {
			inv.removed = append(inv.removed, &prior)
		}
		if slices.Contains(change.Actions, tfjson.ActionForget) {
			inv.forgotten = append(inv.forgotten, &prior)
		}
	}
	if change.After != nil && planned.DeposedKey == "" && !change.Actions.Forget() {
		after.attributes = decoded{change.After, change.AfterUnknown, change.AfterSensitive}
		after.actions = change.Actions
		inv.addAfter(after)
	}
}

// addUnplanned adds what only the prior state has: the data sources that were read, and what -target left out.
func (inv *inventory) addUnplanned(state *tfjson.StateModule, planned map[string]bool) {
	if state == nil {
		return
	}
	for _, stored := range state.Resources {
		if stored == nil || planned[stored.Address] || stored.DeposedKey != "" {
			continue
		}
		r := inv.newResource(&tfjson.ResourceChange{
			Address: stored.Address, ModuleAddress: state.Address, Mode: stored.Mode, Type: stored.Type,
			Name: stored.Name, Index: stored.Index, ProviderName: stored.ProviderName,
		})
		r.attributes.value = stored.AttributeValues
		if bytes.Contains(stored.SensitiveValues, []byte("true")) {
			_ = json.Unmarshal(stored.SensitiveValues, &r.attributes.sensitive) // It was valid as part of the plan.
		}
		inv.before = append(inv.before, r)
		inv.addAfter(r)
	}
	for _, child := range state.ChildModules {
		inv.addUnplanned(child, planned)
	}
}

func (inv *inventory) addAfter(r *resource) {
	r.ordinal, inv.after = len(inv.after), append(inv.after, r)
	if r.module.resources[r.symbol] == nil {
		r.module.resources[r.symbol] = map[addrs.Key]*resource{}
	}
	r.module.resources[r.symbol][r.key] = r
}

func (inv *inventory) newResource(named *tfjson.ResourceChange) *resource {
	r := &resource{
		address: named.Address, typeName: named.Type, symbol: addrs.Symbol{Name: named.Type + "." + named.Name},
		module: inv.moduleAt(named.ModuleAddress), cloud: cloudOf(named.ProviderName),
	}
	if named.Mode == tfjson.DataResourceMode {
		r.symbol.Kind = addrs.Data
	}
	switch index := named.Index.(type) {
	case string:
		r.key = addrs.NameKey(index)
	case json.Number:
		r.key = addrs.Key{Text: index.String(), Counted: true}
	}
	r.config = r.module.config.resource(r.symbol)
	return r
}

func cloudOf(provider string) network.Cloud {
	switch path.Base(provider) {
	case "aws":
		return network.AWS
	case "google", "google-beta":
		return network.GCP
	case "azurerm":
		return network.Azure
	default:
		return ""
	}
}

// moduleAt takes an address such as module.a["x"].module.b.
func (inv *inventory) moduleAt(address string) *moduleInstance {
	if address == "" {
		return inv.root
	}
	if inv.modules[address] != nil {
		return inv.modules[address]
	}
	found, steps := inv.root, addrs.Parse(address)
	if steps == nil {
		found = newModuleInstance(nil)
	}
	for _, step := range steps {
		found = found.child(callInstance{step.Name, step.Key})
	}
	inv.modules[address] = found
	return found
}

// providerOf returns the provider block of a resource as the plan records it, or nil.
func (inv *inventory) providerOf(r *resource) *tfjson.ProviderConfig {
	if r.config == nil {
		return nil
	}
	return inv.providers[r.config.ProviderKey]
}

// accountOf returns a text that two resources share only if they are in one account or subscription. It is empty where
// that cannot be told, as for OpenTofu's provider blocks with for_each.
func (inv *inventory) accountOf(r *resource) string {
	if r.config == nil {
		return ""
	}
	if provider := inv.providerOf(r); provider != nil && usesEach(provider.Expressions) {
		return ""
	}
	return r.config.ProviderKey
}

func usesEach(arguments map[string]*tfjson.Expression) bool {
	for _, argument := range arguments {
		if argument == nil {
			continue
		}
		if slices.Contains(argument.References, "each.key") || slices.Contains(argument.References, "each.value") ||
			slices.ContainsFunc(argument.NestedBlocks, usesEach) {
			return true
		}
	}
	return false
}

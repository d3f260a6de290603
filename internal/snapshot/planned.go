package snapshot

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// OfPlan takes the snapshot that a plan has. dir is the root module that it was made from, where the configuration
// tells which resource an unknown ID belongs to, and which line a value comes from. It need not hold one.
func OfPlan(plan *Plan, dir string) *Snapshot {
	source := newPlanSource(&plan.document)
	s := &Snapshot{source: source}
	planned := map[string]bool{}
	for _, change := range plan.document.ResourceChanges {
		planned[change.Address] = planned[change.Address] || change.DeposedKey == ""
		s.addChange(change)
	}
	s.addUnplanned(plan.document.PriorState.Values.RootModule, planned)
	if s.Deployment, s.Unreadable = deployment.Open(dir, deployment.Options{Plan: source}); s.Deployment != nil {
		source.top = s.Deployment.Root
	}
	source.scopes[source.root] = source.top
	return s
}

func (s *Snapshot) addChange(planned *resourceChange) {
	change := planned.Change
	named := s.source.identify(&planned.ResourceChange)
	t := &Transition{
		Actions: change.Actions, Reason: planned.ActionReason, Forcing: forcingPaths(change.ReplacePaths),
		DeposedKey: planned.DeposedKey, MovedFrom: addrs.Parse(planned.PreviousAddress),
	}
	if change.Before != nil {
		t.Before = named.with(decoded{value: change.Before, sensitive: change.BeforeSensitive})
		s.Before = append(s.Before, t.Before)
		if change.Actions.Delete() {
			s.Removed = append(s.Removed, t.Before)
		}
		if slices.Contains(change.Actions, tfjson.ActionForget) {
			s.Forgotten = append(s.Forgotten, t.Before)
		}
	}
	if change.After != nil && planned.DeposedKey == "" && !change.Actions.Forget() {
		t.After = named.with(decoded{change.After, change.AfterUnknown, change.AfterSensitive})
		t.After.Actions, t.After.Prior = change.Actions, t.Before
		s.addRemaining(t.After, named.module)
	}
	if t.Before != nil || t.After != nil {
		s.Planned = append(s.Planned, t)
	}
	if planned.DeposedKey == "" && !change.Actions.NoOp() {
		s.source.changing[named.at.Block()] = true
	}
}

func forcingPaths(recorded []any) [][]string {
	var paths [][]string
	for _, path := range recorded {
		var names []string
		steps, _ := path.([]any)
		for _, step := range steps {
			if name, isName := step.(string); isName {
				names = append(names, name)
			}
		}
		if len(names) > 0 {
			paths = append(paths, names)
		}
	}
	return paths
}

// addUnplanned adds what only the prior state has: the data sources that were read, and what -target left out.
func (s *Snapshot) addUnplanned(state *tfjson.StateModule, planned map[string]bool) {
	if state == nil {
		return
	}
	for _, stored := range state.Resources {
		if stored == nil || planned[stored.Address] || stored.DeposedKey != "" {
			continue
		}
		named := s.source.identify(&tfjson.ResourceChange{
			Address: stored.Address, ModuleAddress: state.Address, Mode: stored.Mode, Type: stored.Type,
			Name: stored.Name, Index: stored.Index, ProviderName: stored.ProviderName,
		})
		attributes := decoded{value: stored.AttributeValues}
		if bytes.Contains(stored.SensitiveValues, []byte("true")) {
			_ = json.Unmarshal(stored.SensitiveValues, &attributes.sensitive) // It was valid as part of the plan.
		}
		r := named.with(attributes)
		s.Before = append(s.Before, r)
		s.addRemaining(r, named.module)
	}
	for _, child := range state.ChildModules {
		s.addUnplanned(child, planned)
	}
}

func (s *Snapshot) addRemaining(r *Resource, in *moduleInstance) {
	s.addAfter(r)
	last := r.At.Last()
	if in.resources[last.Symbol] == nil {
		in.resources[last.Symbol] = map[addrs.Key]*Resource{}
	}
	in.resources[last.Symbol][last.Key] = r
}

// planned is the origin of a resource that a plan has.
type planned struct {
	source            *planSource
	address, provider string
	at                addrs.Address
	module            *moduleInstance
	// recorded is the resource's block as the plan records it. It is nil if the block has been removed.
	recorded   *recordedResource
	attributes decoded
}

// identify returns the origin of an instance, without its attributes.
func (s *planSource) identify(named *tfjson.ResourceChange) planned {
	step := addrs.Step{Symbol: addrs.Symbol{Name: named.Type + "." + named.Name}}
	if named.Mode == tfjson.DataResourceMode {
		step.Kind = addrs.Data
	}
	switch index := named.Index.(type) {
	case string:
		step.Key = addrs.NameKey(index)
	case json.Number:
		step.Key = addrs.Key{Text: index.String(), Counted: true}
	}
	in := s.moduleAt(named.ModuleAddress)
	return planned{
		source: s, address: named.Address, provider: named.ProviderName, at: in.at.Then(step),
		module: in, recorded: in.recorded.resource(step.Symbol),
	}
}

// with returns the resource that has some attributes.
func (p planned) with(attributes decoded) *Resource {
	p.attributes = attributes
	return &Resource{Address: p.address, At: p.at, Provider: p.provider, Cloud: cloudOf(p.provider), origin: &p}
}

func (p *planned) Value() cty.Value { return p.attributes.toObject() }

func (p *planned) attribute(name string) cty.Value { return p.attributes.attribute(name).toCty() }

func (p *planned) IsDeclared() bool { return p.recorded != nil }

func (p *planned) sets(name string) bool {
	return p.recorded != nil && p.recorded.Arguments.get()[name] != nil
}

func (p *planned) block() *module.Resource {
	scope := p.source.scopeOf(p.module)
	if scope == nil || p.recorded == nil {
		return nil
	}
	return scope.Module.Config.Resources[p.at.Last().Symbol]
}

func (p *planned) Source() (*eval.Instance, *module.Resource) {
	scope, block := p.source.scopeOf(p.module), p.block()
	if block == nil || !p.source.Agrees(scope, &block.Block, "") {
		return nil, nil
	}
	instance := scope.Instances(&block.Block).Planned(p.at.Last().Key)
	if instance == nil {
		return nil, nil
	}
	return instance, block
}

func (p *planned) Agrees(path string) bool {
	names, block := strings.Split(path, "."), p.block()
	recorded, nested := p.recorded.Arguments.get()[names[0]], block.Blocks(names[0])
	if len(nested) == 0 || len(names) == 1 {
		return p.source.agreement.ofArgument(block.Arguments[names[0]], recorded)
	}
	return p.source.agreement.ofNested(nested, names[1], recorded)
}

func (p *planned) owner(attribute eval.Attribute) *Resource {
	return p.source.moduleOf(attribute.Instance.Scope).resources[attribute.Symbol][attribute.Instance.Key]
}

func (p *planned) ProviderBlock() ProviderBlock {
	if p.recorded == nil {
		return ProviderBlock{}
	}
	return p.source.providerBlock(p.recorded.ProviderKey)
}

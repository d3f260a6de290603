package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An instance is one instance of a managed resource, in one version of the configuration.
type instance struct {
	*eval.Instance

	at    addrs.Address
	block *module.Resource
}

// A census is the instances of a configuration.
type census struct {
	instances []instance
	// open has the blocks whose instances are not known.
	open []openBlock
	// unread has the calls whose module is not at hand.
	unread []addrs.Address
}

func (c *census) add(scope *eval.Scope, in addrs.Address) {
	config := scope.Module.Config
	expand := func(symbol addrs.Symbol, block *module.Block) []*eval.Instance {
		expansion := scope.Instances(block)
		if !expansion.Known {
			c.open = append(c.open, openBlock{in.Then(addrs.Step{Symbol: symbol}), scope, expansion})
		}
		return expansion.Instances
	}
	for _, symbol := range config.Symbols(addrs.Managed) {
		block := config.Resources[symbol]
		for _, one := range expand(symbol, &block.Block) {
			at := in.Then(addrs.Step{Symbol: symbol, Key: one.Key})
			c.instances = append(c.instances, instance{one, at, block})
		}
	}
	for _, symbol := range config.Symbols(addrs.ModuleCall) {
		for _, one := range expand(symbol, &config.Calls[symbol.Name].Block) {
			at := in.Then(addrs.Step{Symbol: symbol, Key: one.Key})
			if called := scope.Module.Child(symbol.Name); called != nil {
				c.add(one.Module(called), at)
			} else {
				c.unread = append(c.unread, at)
			}
		}
	}
}

// A transition is what becomes of each instance of one configuration, from the old modules to the new ones.
type transition struct {
	report    *Report
	root      *eval.Scope
	oldRoot   *module.Module
	engine    module.Engine
	inventory *moves.Inventory

	// surviving has the old and the new side of each instance that stays.
	surviving [][2]instance
	lost      []lostInstance
	added     []instance
	kept      []moves.Statement
	// arrival has where each old instance ends up, by its old address.
	arrival map[string]addrs.Address
	// rewritten has the module blocks that do not fit the old version, which then says little of what exists.
	rewritten []string
	refused   refusedInputs
	doubts    doubts
	// oldRecipes and newRecipes say how each version makes the values that guard does not know.
	oldRecipes, newRecipes *eval.Recipes
	// unplaced takes the folders of the upgraded packages out of a text.
	unplaced func(string) string
	// newConditions has the steps from a changed condition to an argument, by its address without keys.
	newConditions map[string][]*eval.Step
}

type lostInstance struct {
	instance

	loss *moves.Loss
}

// compareInstances adds what the upgrades do to the instances of the whole configuration.
func (r *Report) compareInstances(before, after *eval.Scope, engine module.Engine) {
	t := &transition{
		report: r, root: after, oldRoot: before.Module, engine: engine,
		inventory: moves.InventoryOf(after.Module, nil, engine), arrival: map[string]addrs.Address{},
		newConditions: map[string][]*eval.Step{}, refused: refusedInputs{found: map[string]*module.Argument{}},
	}
	t.unplaced = r.packageFolders().Replace
	isUntouched := func(mod *module.Module) bool { return r.sectionOf(mod.Address) == nil }
	t.oldRecipes = &eval.Recipes{Object: t.addressAfter, Text: t.unplaced, HasSameFiles: isUntouched}
	t.newRecipes = &eval.Recipes{Text: t.unplaced, HasSameFiles: isUntouched}
	t.findMisfits()
	var old, current census
	old.add(before, nil)
	current.add(after, nil)
	for _, at := range old.unread {
		t.doubts.add(at, "Guard does not have the old version of that module.")
	}
	t.follow(old.instances, current.instances)
	for _, open := range old.open {
		t.followOpen(open)
	}
	t.reportLost()
	t.reportArguments()
	t.foldRemovedBlocks()
	t.doubts.addTo(r)
}

// addressAfter returns where the moved blocks lead an instance of the old version.
func (t *transition) addressAfter(old string) string {
	if at, isFollowed := t.arrival[old]; isFollowed {
		return at.String()
	}
	at, _ := t.inventory.Destination(addrs.Parse(old))
	return at.String()
}

// isConcerned reports whether a block is in or around an upgraded module, or the unknown value that decides its
// instances comes from one.
func (t *transition) isConcerned(at addrs.Address, value *eval.Value) bool {
	isUpgraded := func(subject string) bool {
		address, _ := addrs.Cut(subject)
		return t.report.sectionOf(address.Block()) != nil
	}
	contains := func(s section) bool { return addrs.IsWithin(s.heading.Address, at.Block()) }
	passes := func(cause eval.Cause) bool {
		return isUpgraded(cause.Subject) ||
			slices.ContainsFunc(cause.Steps, func(s *eval.Step) bool { return isUpgraded(s.Address) })
	}
	return t.report.sectionOf(at.Block()) != nil || slices.ContainsFunc(t.report.sections, contains) ||
		slices.ContainsFunc(value.Causes(), passes)
}

// whyOpen says why the instances that a value decides are not known.
func whyOpen(value *eval.Value) string {
	causes := value.Causes()
	if len(causes) == 0 {
		return "Guard cannot work them out."
	}
	first := causes[0]
	return strings.TrimSpace(fmt.Sprintf("They depend on %s, which %s. %s", first.Subject, first.Reason, first.Advice))
}

// follow leads each old instance through the moved blocks, and looks for it in the new version.
func (t *transition) follow(old, current []instance) {
	waiting := make(map[string]instance, len(current))
	for _, one := range current {
		waiting[one.at.String()] = one
	}
	destinations, movers := make([]addrs.Address, len(old)), make([]*moves.Statement, len(old))
	inUse, taken := set{}, set{}
	for i, one := range old {
		destinations[i], movers[i] = t.inventory.Destination(one.at)
		// The user's own resource may have been added just now, as the destination of a move.
		if movers[i] == nil && t.report.sectionOf(one.at.Block()) != nil {
			inUse[one.at.String()] = true
		}
	}
	for i, one := range old {
		moved, by := destinations[i], movers[i]
		// The engines move nothing to an address that is in use.
		if by != nil && inUse[moved.String()] {
			moved, by = one.at, nil
		}
		at := moved
		if by == nil {
			at = t.inventory.Implied(moved)
		}
		taken[at.String()], t.arrival[one.at.String()] = true, at
		successor, stays := waiting[at.String()]
		if stays || !slices.Equal(at, moved) {
			t.kept = append(t.kept, moves.Statement{From: moved, To: at})
		}
		if stays {
			// The arguments of two types have nothing to do with each other.
			if one.at.Type() == at.Type() {
				t.surviving = append(t.surviving, [2]instance{one, successor})
			}
		} else if open := moves.Undecided(t.root.Locate(at)); open != nil {
			t.doubts.add(one.at, whyOpen(open))
		} else if loss := t.inventory.LossOfInstance(at, by); loss != nil {
			t.lose(lostInstance{one, loss})
		}
	}
	t.added = slices.DeleteFunc(current, func(one instance) bool { return taken[one.at.String()] })

	isRewritten := func(at addrs.Address) bool {
		return slices.ContainsFunc(t.rewritten, func(call string) bool { return addrs.IsWithin(at.Block(), call) })
	}
	t.lost = slices.DeleteFunc(t.lost, func(one lostInstance) bool { return isRewritten(one.at) })
	t.surviving = slices.DeleteFunc(t.surviving, func(both [2]instance) bool { return isRewritten(both[0].at) })
}

// lose leaves an instance undecided if a rewritten input may bring it back.
func (t *transition) lose(one lostInstance) {
	input := t.refused.behind(one.at.Block(), moves.Part{Value: one.Existence()})
	if input == nil || !one.loss.Declared {
		t.lost = append(t.lost, one)
		return
	}
	t.doubts.add(one.at, fmt.Sprintf("They depend on the argument %s, which the new version refuses. "+
		"Without what takes its place, an apply destroys some. Rewrite it, and read the plan.", input.Name))
}

// foldRemovedBlocks leaves to the reader only the removed blocks whose instances are not decided.
func (t *transition) foldRemovedBlocks() {
	lost := set{}
	for _, one := range t.lost {
		lost[one.at.Block()] = true
	}
	lostBlocks, undecidedBlocks := onlyIn(lost, nil), onlyIn(t.doubts.listed, nil)
	for _, s := range t.report.sections {
		for i := range s.changes {
			c := &s.changes[i]
			overlaps := func(block string) bool { return addrs.IsWithin(block, c.block) || addrs.IsWithin(c.block, block) }
			if c.Code != CodeResourceRemoved || slices.ContainsFunc(undecidedBlocks, overlaps) {
				continue
			}
			c.touches = false
			if c.restated = slices.ContainsFunc(lostBlocks, overlaps); !c.restated {
				c.Detail = "This configuration has no instance of it that is destroyed. For other callers: " + c.Detail
			}
		}
	}
}

// doubts has the blocks of the old version, without keys, whose instances are undecided, by the reason.
type doubts struct {
	reasons []string
	blocks  map[string][]string
	listed  set
	// atRisk has those that the new version may destroy instances of. The others keep whichever instances they have.
	atRisk set
}

// add records a block that may lose instances.
func (d *doubts) add(at addrs.Address, reason string) {
	d.note(at, reason)
	d.atRisk[at.Block()] = true
}

// note records a block whose instances could not be compared one by one.
func (d *doubts) note(at addrs.Address, reason string) {
	if d.listed == nil {
		d.blocks, d.listed, d.atRisk = map[string][]string{}, set{}, set{}
	}
	if d.listed[at.Block()] {
		return
	}
	if d.blocks[reason] == nil {
		d.reasons = append(d.reasons, reason)
	}
	d.blocks[reason], d.listed[at.Block()] = append(d.blocks[reason], at.Block()), true
}

func (d *doubts) addTo(r *Report) {
	r.undecidedBlocks = len(d.listed)
	for _, block := range onlyIn(d.atRisk, nil) {
		owner := cmp.Or(r.sectionOf(block), &r.sections[0])
		owner.atRisk = append(owner.atRisk, block)
	}
	for _, reason := range d.reasons {
		blocks := d.blocks[reason]
		summary := "Guard cannot decide what becomes of the instances of " + blocks[0]
		if len(blocks) > 1 {
			summary += " and " + diag.Count(len(blocks)-1, "other block")
			reason = paragraphs(listing(blocks), reason)
		}
		owner := cmp.Or(r.sectionOf(blocks[0]), &r.sections[0])
		owner.undecided = append(owner.undecided, owner.place(diag.Diagnostic{
			Code: diag.CodeUndecided, Severity: diag.Note, Summary: summary, Detail: reason,
		}))
	}
}

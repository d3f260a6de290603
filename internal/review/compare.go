package review

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment/terragrunt"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// reviewRoot compares and audits the affected deployments of one root module.
func (r *reviewer) reviewRoot(root *survey) (reviewed []Deployment, audited audit.Audited) {
	if slices.ContainsFunc(root.entries, (*entry).isReviewed) {
		audited = r.compareRoot(root)
	}
	for _, one := range root.entries {
		if !one.isBare && !one.isLeftOut {
			reviewed = append(reviewed, one.Deployment)
		}
	}
	return reviewed, audited
}

func (r *reviewer) compareRoot(root *survey) audit.Audited {
	alone, err := r.after.Open(root.dir)
	if err != nil {
		for _, one := range root.entries {
			one.Changes = []Change{{Address: "the configuration", Action: Undecided, At: diag.FromError(err).Range}}
		}
		return audit.Unreadable(root.dir, err, r.Request.Request)
	}
	// byDir has the two sides for each folder of the base that one of the deployments comes from. That is one folder,
	// unless several root modules have been merged into this one.
	byDir := map[string]bothModules{}
	for _, one := range root.entries {
		if one.earlier == nil || byDir[one.earlier.Dir].after != nil {
			continue
		}
		byDir[one.earlier.Dir] = bothModules{after: alone}
		if before, unreadable := r.before.Open(one.earlier.Dir); unreadable == nil {
			byDir[one.earlier.Dir] = lendModules(before, alone, r.Downloader)
			alone = byDir[one.earlier.Dir].after
		}
	}

	isReviewed := func(definition deployment.Definition) bool { return root.entryOf(definition).isReviewed() }
	return audit.Since(root.dir, alone, r.Request.Request, isReviewed, func(after *deployment.Deployment) audit.Past {
		one := root.entryOf(after.Definition)
		var past audit.Past
		var modules bothModules
		if one.earlier != nil {
			modules = byDir[one.earlier.Dir]
			past.Before = r.earlierOf(one, modules.before)
		}
		if one.isBare {
			return past
		}
		before := past.Before
		if one.IsNew = before == nil && (one.earlier == nil || modules.before != nil); one.IsNew {
			before = deployment.Empty(after.Tree.WorkDir)
		}
		var doubts []doubt
		past.Change, doubts = r.compare(before, after, modules.relocked)
		one.Changes = changesOf(after, past.Change, doubts)
		for _, found := range doubts {
			past.Found = append(past.Found, found.note())
		}
		if past.Change != nil && !one.IsNew {
			past.Found = append(past.Found, compare.Interfaces(upgradesOf(before.Tree, after.Tree, modules.relocked), before, after)...)
		}
		return past
	})
}

// earlierOf returns the base's deployment for an entry, given its root module there. Either can be nil.
func (r *reviewer) earlierOf(one *entry, alone *deployment.Deployment) *deployment.Deployment {
	if alone == nil {
		return nil
	}
	for _, definition := range alone.Definitions(r.before.settings) {
		if definition.Label == one.earlier.label {
			return alone.As(definition)
		}
	}
	return nil
}

// A doubt is a change to a deployment as a whole, of which guard cannot tell what it does to the objects.
type doubt struct {
	address, reason string
	at              hcl.Range
}

func (d doubt) note() diag.Diagnostic {
	found := diag.FromText(diag.CodeUndecided, diag.Note, "Guard cannot decide what the change to "+d.address+" does\n"+d.reason)
	found.Undecides, found.HideSource = resources.CodeInstanceReplaced, true
	return found.At(d.at)
}

// compare takes two deployments as their authors wrote them. The set is nil if they cannot be compared at all, as where
// the earlier one is nil because it cannot be read.
func (r *reviewer) compare(before, after *deployment.Deployment, relocked []string) (*change.Set, []doubt) {
	switch {
	case before == nil:
		return nil, []doubt{{address: "the configuration", reason: "It cannot be read in the base."}}
	case after == nil || len(before.Unreadable)+len(after.Unreadable) > 0:
		return nil, []doubt{{address: "the variables", reason: "A variables file or an option cannot be read, here or in the base."}}
	case before.LacksModule() || after.LacksModule():
		unit := cmp.Or(after.Definition.Unit, &terragrunt.Unit{})
		return nil, []doubt{{"the unit", "Guard does not have its module, here or in the base. Add -download.", unit.Source.At}}
	}
	before, after = before.InMemory(), after.InMemory()
	files, upgrades := reader{r.changed, after}, upgradesOf(before.Tree, after.Tree, relocked)
	isUpgraded := func(mod *module.Module) bool {
		return before.Tree.Root.Installed.Source != after.Tree.Root.Installed.Source ||
			slices.ContainsFunc(upgrades, func(one compare.Upgrade) bool { return addrs.IsWithin(mod.Address, one.After.Address) })
	}
	set := change.Between(before, after, change.Options{
		Engine: after.Tree.Engine(), SameText: sameText(before.Tree, after.Tree), Relocked: relocked,
		NamesChangedFile: files.namesChangedFile, FateOfOutput: r.fateOfOutput,
		HasSameFiles: func(mod *module.Module, path eval.Path) bool {
			return !isUpgraded(mod) && files.hasSameFiles(mod, path)
		},
	})
	if before.IsEmpty() {
		return set, nil
	}
	return set, slices.Concat(r.doubtAboutState(before, after, set), doubtsAboutProviders(before, after), doubtsAboutUnit(before, after, set, files))
}

func (r *reviewer) doubtAboutState(before, after *deployment.Deployment, set *change.Set) []doubt {
	was, _, wasKnown := before.State()
	is, _, isKnown := after.State()
	oldSettings, oldAt := before.StateSettings()
	settings, at := after.StateSettings()
	isSame := was == is && wasKnown == isKnown
	if hasBackend := at.Filename != "" || oldAt.Filename != ""; isSame && !isKnown && hasBackend {
		// A root module that becomes a unit, or gets its first workspace, can only be compared by its state's name.
		isSame = before.Definition.Origin != after.Definition.Origin || set.AreMadeAlike(oldSettings, settings)
		for _, path := range r.changed.forBackend(deployment.RealDir(r.Files, after.Dir())) {
			// A file that is new or gone is that of another deployment.
			if isSame && exists(r.before.files, path) && exists(r.Files, path) {
				isSame, at = false, hcl.Range{Filename: path, Start: hcl.InitialPos}
			}
		}
	}
	if isSame {
		return nil
	}
	return []doubt{{"the backend", "It may name another state. Unless init migrates the old one, the plan creates every object " +
		"again, and the old ones stay behind.", at}}
}

// doubtsAboutProviders is for a new version, which can plan changes by itself.
func doubtsAboutProviders(before, after *deployment.Deployment) (doubts []doubt) {
	was, is := module.LockedProviders(before.Tree.Files(), before.Dir()), module.LockedProviders(after.Tree.Files(), after.Dir())
	const reason = "Another version of a provider can plan changes by itself."
	for _, address := range slices.Sorted(maps.Keys(is)) {
		if was[address] != "" && was[address] != is[address] {
			at := hcl.Range{Filename: filepath.Join(after.Dir(), module.ProviderLock), Start: hcl.InitialPos}
			doubts = append(doubts, doubt{"the version of " + module.WithoutRegistry(address), reason, at})
		}
	}
	// Without a lock, the constraints choose the version.
	old, current := maps.Collect(before.Tree.Root.Config.ProviderConstraints), maps.Collect(after.Tree.Root.Config.ProviderConstraints)
	for _, local := range slices.Sorted(maps.Keys(current)) {
		if len(is) == 0 && old[local] != "" && old[local] != current[local] {
			config := after.Tree.Root.Config
			doubts = append(doubts, doubt{"the version of " + config.ProviderSource(local), reason, requirementOf(config, local)})
		}
	}
	return doubts
}

// requirementOf returns the place of a provider's entry in required_providers, or zero if it has none.
func requirementOf(config *module.Config, local string) (at hcl.Range) {
	for _, settings := range config.OtherBlocks("terraform") {
		if entry := settings.Argument("required_providers", local); entry != nil {
			at = entry.Range
		}
	}
	return at
}

// doubtsAboutUnit is for what Terragrunt does around the module: it reads and generates files that guard may be unable
// to work out, and can choose the account.
func doubtsAboutUnit(before, after *deployment.Deployment, set *change.Set, files reader) (doubts []doubt) {
	old, current := cmp.Or(before.Definition.Unit, &terragrunt.Unit{}), cmp.Or(after.Definition.Unit, &terragrunt.Unit{})
	if files.mayChangeUnit() {
		doubts = append(doubts, doubt{"a file of the unit", "Guard does not know the name of a file that the unit includes or takes " +
			"variables from, and one that has changed may be it.", current.At})
	} else if !slices.EqualFunc(old.Unread, current.Unread, set.AreMadeAlike) {
		doubts = append(doubts, doubt{"a generated file", "Guard cannot work out its text, which may differ from that in the base.", current.At})
	}
	if old.Dir != "" && current.Dir != "" && !set.AreMadeAlike(old.Surroundings(), current.Surroundings()) {
		doubts = append(doubts, doubt{"iam_role or env_vars", "With another account or region, the providers may find none of the objects.", current.At})
	}
	return doubts
}

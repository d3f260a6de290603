package engines

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A report gathers what all releases refuse, with one finding for each use in each module.
type report struct {
	findings []*finding
	byKey    map[findingKey]*finding
}

type findingKey struct {
	subject string
	module  string
	at      hcl.Range
}

type finding struct {
	// use is that of the release which is most certain to fail. Its feature is nil for a version constraint.
	use
	module *module.Module
	// subject names what is refused.
	subject    string
	constraint string
	releases   []Release
}

func (r *report) addUse(mod *module.Module, used use, release Release) {
	subject := plain(used.feature.name)
	if slices.Contains(used.feature.functions, used.function) {
		subject = "the function " + used.function
	}
	r.add(finding{use: used, module: mod, subject: subject}, release)
}

func (r *report) addConstraint(mod *module.Module, required *module.Argument, release Release) {
	subject := "required_version"
	if required.Name != subject {
		subject = "compatible_with"
	}
	r.add(finding{use: use{at: required.Range}, module: mod, subject: subject, constraint: required.Literal()}, release)
}

func (r *report) add(fresh finding, release Release) {
	key := findingKey{fresh.subject + fresh.constraint, fresh.module.Address, fresh.at}
	found := r.byKey[key]
	if found == nil {
		found = &fresh
		r.byKey[key], r.findings = found, append(r.findings, found)
	}
	if found.doubt != "" && fresh.doubt == "" {
		found.use, found.module = fresh.use, fresh.module
	}
	if !slices.Contains(found.releases, release) {
		found.releases = append(found.releases, release)
	}
}

// reportTo takes all the releases that were checked, as a fix must suit those that refuse nothing too.
func (r *report) reportTo(pass *rule.Pass, checked []Release) {
	// The uses of one thing are shown as one finding for each line that the user can edit.
	groupOf := func(f *finding) string { return fmt.Sprint(f.subject, f.constraint, f.editable()) }
	refusing := map[string][]Release{}
	for _, found := range r.findings {
		refusing[groupOf(found)] = append(refusing[groupOf(found)], found.releases...)
	}
	for _, found := range r.findings {
		group := groupOf(found)
		found.releases = slices.DeleteFunc(slices.Clone(checked), func(release Release) bool {
			return !slices.Contains(refusing[group], release)
		})
		found.releases = slices.Compact(found.releases)
		d := found.diagnostic(checked).Of(found.subject, "")
		d.Group = diag.Group{Key: group, Describe: countPlaces}
		var doubt rule.Doubt
		if found.doubt != "" {
			// The detail says why, between the cause and the remedy.
			doubt.AtMost = diag.Warning
		}
		pass.Report(d, doubt)
	}
}

// countPlaces takes the uses of one thing. Those in downloaded code end their traces with their places.
func countPlaces(members diag.Diagnostics) diag.Diagnostic {
	shown, places := members[0], map[hcl.Range]bool{}
	for _, member := range members {
		if len(member.Trace) > 0 {
			places[member.Trace[len(member.Trace)-1].Range] = true
		}
	}
	if len(places) > 1 {
		// The last paragraph introduces the fix, if there is one.
		paragraphs := strings.SplitN(shown.Detail, "\n\n", 2)
		paragraphs[0] += " The downloaded code has it in " + diag.Count(len(places)-1, "other place") + "."
		shown.Detail = strings.Join(paragraphs, "\n\n")
	}
	return shown
}

// downloads returns the modules on the way from the user's own code to the finding's. It has none for the user's own.
func (f *finding) downloads() []*module.Module {
	var way []*module.Module
	for mod := f.module; mod.InPackage(); mod = mod.Parent {
		way = append(way, mod)
	}
	slices.Reverse(way)
	return way
}

// editable returns the place itself, or for a downloaded module the user's block that calls it.
func (f *finding) editable() hcl.Range {
	if way := f.downloads(); len(way) > 0 {
		return way[0].Call.Range
	}
	return f.at
}

func (f *finding) diagnostic(checked []Release) diag.Diagnostic {
	d := diag.Diagnostic{Code: CodeUnsupported, Summary: f.summary(), Range: f.editable(), Address: f.module.Address}
	if way := f.downloads(); len(way) > 0 {
		for _, mod := range way[1:] {
			d.Trace = append(d.Trace, diag.Step{Address: mod.Address, Range: mod.Call.Range})
		}
		d.Trace = append(d.Trace, diag.Step{Address: f.subject, Range: f.at})
	}

	d.Detail = diag.Sentences(f.cause(), f.doubt, f.remedy())
	if purpose, name, argument := f.patch(checked); argument != "" {
		d.Detail += "\n\n" + purpose + ", add this to the root module, and run guard init:"
		d.Fix = fmt.Sprintf("data \"guard_patch\" %q {\n  targets = [%q]\n\n  %s\n}\n",
			name, f.patched().Address, argument)
	}
	return d
}

func (f *finding) summary() string {
	names, verb := lists.Map(f.releases, Release.String), " does not "
	if len(names) > 1 {
		verb = " do not "
	}
	if f.feature == nil {
		return diag.Join(names, "and") + verb + "meet the " + f.subject + " of " + f.module.Name()
	}
	return diag.Join(names, "and") + verb + "support " + f.subject
}

func (f *finding) cause() string {
	if f.feature == nil {
		return fmt.Sprintf("It asks for %s.", f.constraint)
	}
	var have []string
	var lacks string
	for _, engine := range []module.Engine{module.Terraform, module.OpenTofu} {
		if first := f.feature.first(engine); first != never {
			have = append(have, Release{engine, first}.String())
		} else {
			lacks = fmt.Sprintf("No release of %s that guard knows has it.", Release{Engine: engine})
		}
	}
	return diag.Sentences("It came with "+diag.Join(have, "and")+".", lacks)
}

// patched returns the target of the finding's patch. A new constraint is for the whole download, as its modules
// tend to have the same one.
func (f *finding) patched() *module.Module {
	if f.feature == nil {
		return f.downloads()[0]
	}
	return f.module
}

// patch describes the guard_patch block that mends the finding. The argument is empty if there is none.
func (f *finding) patch(checked []Release) (purpose, name, argument string) {
	if !f.module.InPackage() {
		return "", "", ""
	}
	name = strings.ReplaceAll(f.patched().Key, ".", "_")
	if f.subject == "required_version" {
		lowest := slices.MinFunc(checked, func(a, b Release) int {
			return mustVersion(a.Version).Compare(mustVersion(b.Version))
		})
		return "To try it all the same", name + "_version", fmt.Sprintf(`required_version = ">= %s"`, lowest.Version)
	}
	if f.feature != nil && f.feature.polyfill == byPatch {
		return "To call guard's function instead", name + "_polyfill", "polyfill = true"
	}
	return "", "", ""
}

func (f *finding) remedy() string {
	downloaded := f.module.InPackage()
	switch {
	case f.feature == nil && downloaded:
		return "Use another version of the module, or another release."
	case f.feature == nil:
		return "Widen the constraint, or use another release."
	case f.feature.polyfill == byPatch && downloaded:
		return f.polyfillNeeds()
	case f.feature.polyfill != noPolyfill && !downloaded:
		call := "Call the polyfill provider::guard::" + f.function + " instead."
		return diag.Sentences(call, f.feature.remedy, f.polyfillNeeds())
	case f.feature.polyfill != noPolyfill:
		return "A guard_patch with a diff can call the polyfill provider::guard::" + f.function + " instead."
	case downloaded:
		return "Use a release that has it, or change the module with the diff of a guard_patch."
	default:
		return cmp.Or(plain(f.feature.remedy), "Remove it, or use a release that has it.")
	}
}

// polyfillNeeds says so if a release is too old to call any provider's function.
func (f *finding) polyfillNeeds() string {
	for _, release := range f.releases {
		if !release.has(namespaces) {
			return fmt.Sprintf("A polyfill needs %s.", Release{release.Engine, namespaces.first(release.Engine)})
		}
	}
	return ""
}

func plain(markdown string) string { return strings.ReplaceAll(markdown, "`", "") }

package inputs

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// UnusedInputs reports what a module accepts from the user and then does nothing with. It reads the modules as patched,
// because a patch can add the missing read.
var UnusedInputs = &rule.Rule{
	Name:  "unused-inputs",
	Doc:   "The user's module block sets a variable, or a declared attribute of one, that no expression reads.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan,
	Check: checkUnused,
}

// An unusedInput is a variable, or an attribute in its type, that a module declares and never reads.
type unusedInput struct {
	variable tracedVariable
	// name reads memory, and path var.groups[*].memory.
	name, path  string
	declaration hcl.Range
}

func checkUnused(pass *rule.Pass) {
	t, attributes, uses := traced.Of(pass), map[*key]unusedInput{}, otherUsesIn(pass.Tree)
	var unpatched rule.Doubt
	if pass.LacksPatches() {
		unpatched = onlyNote("a patch that is not applied here may use it")
	}
	for _, variable := range t.declared {
		mod := variable.slot.module
		if uses[mod] == nil || mod.Call.Inputs[variable.Name] == nil || uses[mod][variable.Name] {
			continue
		}
		if t.readVariables[variable.Variable] {
			variable.addUnusedAttributes(variable.slot, attributes)
		} else if input := mod.Call.Inputs[variable.Name]; !module.IsNull(module.Syntax(input.Expr)) {
			unused := unusedInput{variable, variable.Name, variable.slot.path, variable.Range}
			found := diag.Diagnostic{
				Code: CodeUnusedInput, Summary: fmt.Sprintf("Input %q has no effect", unused.name), Range: input.NameRange,
			}
			pass.Report(unused.describe(found.Of(unused.name, "")), unused.doubt(), unpatched)
		}
	}
	for _, written := range t.keys {
		for _, unused := range t.deadEnds(written, attributes) {
			found := written.finding(CodeUnusedInput, "has no effect", "")
			found.Supersedes = []string{written.topic()}
			pass.Report(unused.describe(found), unused.doubt(), unpatched)
		}
	}
}

// addUnusedAttributes finds the outermost attributes in a level of the variable's type that the module neither reads
// nor passes on. It adds each under the key that continues all those which the attribute accepts.
func (v tracedVariable) addUnusedAttributes(level *slot, found map[*key]unusedInput) {
	for name, declared := range level.attributes {
		switch k := declared.key; {
		case k.isRead() || len(k.next) > 0:
			v.addUnusedAttributes(declared.slot, found)
		case k.goesNowhere():
			found[k] = unusedInput{v, name, declared.path, k.written.at}
		}
	}
	for _, element := range level.elements {
		v.addUnusedAttributes(element, found)
	}
	if level.element != nil {
		v.addUnusedAttributes(level.element, found)
	}
}

// deadEnds returns the unused attributes that a key of the user's is given to. It returns none if the key serves anything
// else, as it does in an object that two modules are given and one of them reads.
func (t *tracer) deadEnds(written *writtenKey, attributes map[*key]unusedInput) []unusedInput {
	if len(attributes) == 0 || len(written.next) == 0 || written.inType || written.inDefault || written.inPackage ||
		written.isNull || module.KindOf(written.at.Filename) == module.TestKind {
		return nil
	}
	var ends []unusedInput
	for _, k := range written.onwards() {
		if unused, is := attributes[k]; is {
			ends = append(ends, unused)
		} else if k.isRead() || k.goesNowhere() {
			return nil
		}
	}
	if len(ends) == 0 || t.mayBeReadElsewhere(written.document) {
		return nil
	}
	return ends
}

// describe completes the finding at a place that sets the input.
func (u unusedInput) describe(found diag.Diagnostic) diag.Diagnostic {
	mod := u.variable.slot.module
	remedy := "Remove it, or make the module use it."
	if below := leftUnsetBelow(mod, u.name); below != nil {
		remedy = fmt.Sprintf("%s has a variable of that name, which is not set. Pass it on there, or remove it.", below.Address)
	}
	found.Detail = fmt.Sprintf("%s declares %s on %s, but nothing there reads it. %s",
		mod.Address, u.path, diag.Place(u.declaration), remedy)
	found.Topic = declarationTopic(u.declaration)
	found.Group = diag.Group{Key: found.Topic, Describe: listOtherPlaces}
	return found.WithSeverity(diag.Warning).About(mod.Address)
}

func declarationTopic(at hcl.Range) string { return "the use of the input declared at " + at.String() }

// leftUnsetBelow returns the nearest module below one that has a variable of a name and is not given it, or nil.
func leftUnsetBelow(mod *module.Module, name string) *module.Module {
	for pending := slices.Clone(mod.Children); len(pending) > 0; pending = pending[1:] {
		below := pending[0]
		if below.Config.Variables[name] != nil && below.Call.Inputs[name] == nil {
			return below
		}
		pending = append(pending, below.Children...)
	}
	return nil
}

func listOtherPlaces(members diag.Diagnostics) diag.Diagnostic {
	slices.SortStableFunc(members, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), module.ComparePlaces(a.Range, b.Range))
	})
	shown := members[0]
	places := []string{diag.Place(shown.Range)}
	for _, member := range members {
		if member.Range.Filename != "" {
			places = append(places, diag.Place(member.Range))
		}
	}
	if places = lists.Distinct(places)[1:]; len(places) > 0 {
		shown.Detail += "\n\nIt is also set on " + diag.Join(diag.Abridged(places, 3, "other line"), "and") + "."
	}
	return shown
}

// saysUnused matches "Unused.", "no longer used" and "has no effect", but not "Delete unused volumes".
var saysUnused = regexp.MustCompile(`(?im)\b(unused|ignored) *($|[^\w ]|(and|but|by|for|here|in|input|now|since|variable)\b)|` +
	`(\bnot|n't|\bno longer|\bnever) (\w+ )?(used|in use|read|needed)\b|\b(no|any) effect\b|\bdoes nothing\b|\bno-?op\b`)

func (u unusedInput) doubt() rule.Doubt {
	isAttribute := u.path != u.variable.slot.path
	for _, argument := range []string{"description", "deprecated"} {
		for line := range strings.Lines(u.variable.Arguments[argument].Literal()) {
			// The description of an object is about all its attributes.
			if saysUnused.MatchString(line) && (!isAttribute || strings.Contains(line, u.name)) {
				return onlyNote("the module says that it is unused")
			}
		}
	}
	if isAttribute && strings.Contains(u.name, "depend") {
		// Whatever reads one attribute of a variable waits for all of them.
		return onlyNote("it may be there only to make the module wait")
	}
	return rule.Doubt{}
}

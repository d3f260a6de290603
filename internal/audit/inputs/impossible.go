package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// ImpossibleReads reports each attempt whose fallback always wins, because of a declared type.
var ImpossibleReads = &rule.Rule{
	Name:  "impossible-reads",
	Doc:   "try, can or lookup reads an attribute that the value's type does not have.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan | rule.DuringPlan,
	Check: checkImpossible,
}

// An attempt is one place that reads an attribute by name and has a fallback. There is one for each place, however
// many calls and loops evaluate it.
type attempt struct {
	name      string
	at        hcl.Range
	inPackage bool
	// canSucceed is set once a value that it is tried on has the attribute, or may have it.
	canSucceed bool
	// types are the object types of the values that it is tried on.
	types []*slot
}

func (f frame) noteAttempt(on *value, name string, at hcl.Range) {
	if f.inAssertion {
		return
	}
	place := keyPlace{file: at.Filename, name: name, start: at.Start}
	tried := f.attempts[place]
	if tried == nil {
		tried = &attempt{name: name, at: at, inPackage: f.scope.inPackage}
		f.attempts[place] = tried
	}
	for _, option := range on.alternatives() {
		if option == null {
			continue
		}
		if _, has := option.fields[name]; tried.canSucceed || has || option.kind != mapping || option.rest != nil {
			tried.canSucceed = true
			return
		}
		if option.declaredBy != nil {
			tried.types = append(tried.types, option.declaredBy)
		}
	}
}

func checkImpossible(pass *rule.Pass) {
	t := traced.Of(pass)
	var declared map[declaredName]bool
	for _, tried := range t.attempts {
		if tried.canSucceed || len(tried.types) == 0 {
			continue
		}
		if declared == nil {
			declared = t.declarations()
		}
		// The blocks of a module are traced in no fixed order.
		lacking := slices.SortedFunc(slices.Values(tried.types), compareSlots)
		isDeclared := declared[declaredName{path.Dir(tried.at.Filename), tried.name}]
		for _, ty := range slices.CompactFunc(lacking, func(a, b *slot) bool { return a.address() == b.address() }) {
			d := tried.diagnostic(ty).Of(tried.name, "")
			d.Group.Key = tried.name + " " + tried.at.String()
			doubt := tried.doubt(ty, isDeclared)
			// The attribute that a misspelt read was meant for is unused for that reason alone.
			if meant, found := diag.Nearest(tried.name, slices.Sorted(maps.Keys(ty.attributes))); found && doubt == (rule.Doubt{}) {
				d.Supersedes = []string{declarationTopic(ty.attributes[meant].key.written.at)}
			}
			pass.Report(d, doubt)
		}
	}
}

// A declaredName is the name of an attribute of some type in the module in a folder.
type declaredName struct{ dir, name string }

func (t *tracer) declarations() map[declaredName]bool {
	declared := map[declaredName]bool{}
	for _, written := range t.keys {
		if written.inType {
			declared[declaredName{path.Dir(written.at.Filename), written.name}] = true
		}
	}
	return declared
}

func (a *attempt) doubt(lacking *slot, isDeclaredElsewhere bool) rule.Doubt {
	isDropped := slices.ContainsFunc(a.types, func(ty *slot) bool { return slices.Contains(ty.dropped, a.name) })
	switch {
	case a.inPackage:
		return inDownloadedCode
	case !isDropped && !isDeclaredElsewhere && !diag.IsTypo(a.name, slices.Sorted(maps.Keys(lacking.attributes))):
		return onlyNote("no type in the module has such a name")
	}
	return rule.Doubt{}
}

func (a *attempt) diagnostic(lacking *slot) diag.Diagnostic {
	attributes := slices.Sorted(maps.Keys(lacking.attributes))
	remedy := cmp.Or(diag.DidYouMean(a.name, attributes), "Declare it there, or remove the read.")
	for _, outer := range attributes {
		if lacking.attributes[outer].attributes[a.name] == nil {
			continue
		}
		if collection, isElement := strings.CutSuffix(lacking.path, "[*]"); isElement && lacking.takenForKeys[outer] {
			remedy = fmt.Sprintf("The key of %s is missing, so %q is taken for that. Read %[1]s[KEY].%[2]s.%s.", collection, outer, a.name)
			break
		}
		if !diag.IsTypo(a.name, attributes) {
			remedy = fmt.Sprintf("It is one level down. Read %s.%s.", outer, a.name)
		}
	}
	return diag.Warningf(CodeImpossibleRead,
		"Attribute %q can never be read here\nThe type of %s has no such attribute, so the fallback always wins. %s",
		a.name, lacking.name(), remedy).At(a.at).About(lacking.address())
}

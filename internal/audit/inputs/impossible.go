package inputs

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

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
		if _, has := option.fields[name]; tried.canSucceed || has || option.kind != mapping || option.rest != nil {
			tried.canSucceed = true
			return
		}
		if option.declaredBy != nil {
			tried.types = append(tried.types, option.declaredBy)
		}
	}
}

// impossibleReads reports each attempt whose fallback always wins, because of a declared type.
func (t *tracer) impossibleReads() diag.Diagnostics {
	var found diag.Diagnostics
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
			d := tried.diagnostic(ty, isDeclared).Of(tried.name, "")
			d.Group.Key = tried.name + " " + tried.at.String()
			found = append(found, d)
		}
	}
	return found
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

func (a *attempt) diagnostic(lacking *slot, isDeclaredElsewhere bool) diag.Diagnostic {
	attributes := slices.Sorted(maps.Keys(lacking.attributes))
	isDropped := slices.ContainsFunc(a.types, func(ty *slot) bool { return slices.Contains(ty.dropped, a.name) })

	remedy := cmp.Or(diag.DidYouMean(a.name, attributes), "Declare it there, or remove the read.")
	severity := diag.Note
	switch {
	case a.inPackage:
		remedy += noteInPackage
	case !isDropped && !isDeclaredElsewhere && !diag.IsTypo(a.name, attributes):
		remedy += " This is only a note, because no type in the module has such a name."
	default:
		severity = diag.Warning
	}
	return diag.Warningf(CodeImpossibleRead,
		"Attribute %q can never be read here\nThe type of %s has no such attribute, so the fallback always wins. %s",
		a.name, lacking.name(), remedy).WithSeverity(severity).At(a.at).About(lacking.address())
}

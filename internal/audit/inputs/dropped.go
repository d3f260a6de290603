package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// DroppedAttributes reports each lost key where it is written, in a group of all the modules that drop it.
var DroppedAttributes = &rule.Rule{
	Name:  "dropped-attributes",
	Doc:   "A variable's type discards a key of an object, and nothing else uses that key.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan | rule.DuringPlan,
	Check: checkDropped,
}

// A loss is a written key that a type drops, and that nothing else uses.
type loss struct {
	*writtenKey

	// by is the type that the message names.
	by *slot
	// unset has the attributes of that type that the object does not set.
	unset []string
	// isMistake is false where the object may have been written for a wider purpose than this type.
	isMistake bool
	// through has the declarations of the types that accept the key on its way.
	through []*writtenKey
}

func checkDropped(pass *rule.Pass) {
	t := traced.Of(pass)
	for _, written := range t.keys {
		if !written.isLost() || t.mayBeReadElsewhere(written.document) {
			continue
		}
		for _, lost := range written.losses() {
			d := lost.diagnostic()
			d.Group.Key, d.Topic = written.topic(), written.topic()
			// A type that declares a lost attribute is no news where an error about a value already names it.
			if lost.doubt() == (rule.Doubt{}) && !lost.inDefault {
				for _, declaration := range lost.through {
					d.Supersedes = append(d.Supersedes, declaration.topic())
				}
			}
			var shared rule.Doubt
			if isShared(pass, written.at) {
				if shared = rule.Warning("the object may be written for other modules too"); !diag.IsTypo(written.name, lost.unset) {
					continue
				}
			}
			pass.Report(d, lost.doubt(), shared)
		}
	}
}

func (w *writtenKey) topic() string { return fmt.Sprintf("the key %q at %s%v", w.name, w.option, w.at) }

// losses returns, for each address that drops a lost key, the type there that does so most clearly.
func (w *writtenKey) losses() []loss {
	var candidates []loss
	var through []*writtenKey
	for _, k := range w.onwards() {
		if k.written != nil && k.written != w {
			through = append(through, k.written)
		}
		for _, d := range k.drops {
			candidates = append(candidates, w.lossBy(d))
		}
	}
	slices.SortFunc(candidates, func(a, b loss) int {
		return cmp.Or(
			cmp.Compare(a.by.address(), b.by.address()),
			cmp.Compare(a.doubt().AtMost, b.doubt().AtMost),
			compareSlots(a.by, b.by),
			slices.Compare(a.unset, b.unset),
		)
	})
	candidates = slices.CompactFunc(candidates, func(a, b loss) bool { return a.by.address() == b.by.address() })
	for i := range candidates {
		candidates[i].through = through
	}
	return candidates
}

func (w *writtenKey) lossBy(d drop) loss {
	lost := loss{writtenKey: w, by: d.by, isMistake: w.inCall}
	for _, name := range slices.Sorted(maps.Keys(d.by.attributes)) {
		if !w.isSetBeside(name, d.object) {
			lost.unset = append(lost.unset, name)
			lost.isMistake = lost.isMistake || d.by.attributes[name].optional
		}
	}
	return lost
}

// isSetBeside reports whether an object that has this key also has the attribute of that name.
func (w *writtenKey) isSetBeside(name string, object *value) bool {
	f, exists := object.fields[name]
	if !exists || !f.maybe || w.inType {
		return exists
	}
	_, writtenTogether := w.writtenIn.fields[name]
	return writtenTogether
}

func (l loss) doubt() rule.Doubt {
	switch {
	case l.inPackage:
		return inDownloadedCode
	case !l.isMistake:
		return onlyNote("the object leaves no optional attribute unset")
	}
	return rule.Doubt{}
}

func (l loss) diagnostic() diag.Diagnostic {
	dropper := l.by.name()
	cause, remedy := "The type of "+dropper+" has no such attribute, so its value is dropped.", "Remove it."
	switch {
	case l.inType:
		cause = "This type declares it, but only passes it to " + dropper + ", whose type drops it."
		remedy = "Use it, declare it there too, or remove it."
	case len(l.through) > 0:
		cause = fmt.Sprintf("The type on %s declares it, but only passes it to %s, whose type drops it.",
			diag.Place(l.through[0].at), dropper)
		remedy = "Remove it, or fix the module."
	}
	if len(l.through) == 0 {
		remedy = cmp.Or(diag.DidYouMean(l.name, l.unset), remedy)
	}
	return l.finding(CodeDroppedAttribute, "is silently ignored", cause+" "+remedy).About(l.by.address())
}

// finding returns a diagnostic at the key, whose summary ends with what happens to it.
func (w *writtenKey) finding(code diag.Code, fate, detail string) diag.Diagnostic {
	found := diag.Diagnostic{
		Code: code, Summary: fmt.Sprintf("Attribute %q %s", w.name, fate), Detail: detail,
		Range: w.at, HideSource: w.inValuesFile,
	}
	if w.option != "" {
		found.Summary, found.Range = fmt.Sprintf("Attribute %q in %s %s", w.name, w.option, fate), hcl.Range{}
	}
	return found.Of(w.name, "")
}

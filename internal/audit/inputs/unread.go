package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// UnreadAttributes reports each key that no type drops and nothing reads, where it is written.
var UnreadAttributes = &rule.Rule{
	Name:  "unread-attributes",
	Doc:   "A module reads the attributes of an untyped object by name, and never reads one that it is given.",
	Reads: rule.AsAuthored,
	Runs:  rule.WithoutPlan | rule.DuringPlan,
	Check: checkUnread,
}

// An unreadKey is a written key that reaches a variable, and that nothing reads.
type unreadKey struct {
	*writtenKey

	// reader is the first variable on its way from which other attributes are read.
	reader *slot
	// wanted has the names that are read there or further on, and that the object does not set.
	wanted []string
	// isDeclared is set where a type on its way declares it.
	isDeclared bool
}

func checkUnread(pass *rule.Pass) {
	t := traced.Of(pass)
	for _, written := range t.keys {
		if written.inType || written.inDefault || written.used || len(written.next) == 0 || written.isLost() {
			continue
		}
		if unread, is := written.asUnread(); is && !t.mayBeReadElsewhere(written.document) {
			pass.Report(unread.diagnostic(), unread.doubt())
		}
	}
}

func (w *writtenKey) asUnread() (unread unreadKey, is bool) {
	way := w.onwards()
	if slices.ContainsFunc(way, (*key).isRead) {
		return unreadKey{}, false
	}
	unread.writtenKey = w
	wanted := map[string]bool{}
	for _, k := range way[1:] {
		unread.isDeclared = unread.isDeclared || k.written != nil
		for _, object := range k.askedOf {
			for name := range object.asked {
				if !w.arrivesWith(name) {
					wanted[name] = true
				}
			}
		}
		if unread.reader == nil && len(wanted) > 0 {
			unread.reader = k.arrivedIn
		}
	}
	unread.wanted = slices.Sorted(maps.Keys(wanted))
	return unread, len(wanted) > 0
}

// arrivesWith reports whether the key's object has an attribute, as written or as merged on its way to a variable.
func (w *writtenKey) arrivesWith(name string) bool {
	if _, isSet := w.writtenIn.fields[name]; isSet {
		return true
	}
	return !slices.ContainsFunc(w.next, func(k *key) bool {
		if k.object == nil {
			return true
		}
		f, isSet := k.object.fields[name]
		return !isSet || f.maybe
	})
}

func (u unreadKey) doubt() rule.Doubt {
	switch {
	case u.inPackage:
		return inDownloadedCode
	case u.isDeclared:
		return onlyNote("a type declares it")
	case !u.inCall && !diag.IsTypo(u.name, u.wanted):
		return onlyNote("the object may be written for a wider purpose")
	}
	return rule.Doubt{}
}

func (u unreadKey) diagnostic() diag.Diagnostic {
	remedy := cmp.Or(diag.DidYouMean(u.name, u.wanted), "Remove it.")
	detail := fmt.Sprintf("It reaches %s, where other attributes are read by name, but never this one. %s",
		u.reader.name(), remedy)
	found := u.finding(CodeUnreadAttribute, "is never read", detail).WithSeverity(diag.Warning).About(u.reader.address())
	found.Topic = u.topic()
	return found
}

package lock

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// A change is a module whose entries differ. An entry is zero where there is none.
type change struct {
	address           string
	locked, installed Entry
}

// changesBetween is sorted by address.
func changesBetween(locked, installed map[string]Entry) []change {
	all := maps.Clone(installed)
	maps.Copy(all, locked)
	var changes []change
	for _, address := range slices.Sorted(maps.Keys(all)) {
		if !locked[address].Matches(installed[address]) {
			changes = append(changes, change{address: address, locked: locked[address], installed: installed[address]})
		}
	}
	return changes
}

// shownSource strips a source again, as someone may have pasted one into the lock.
func (e Entry) shownSource() string { return source.Parse(e.Source).String() }

// Label is the source and the version, for messages.
func (e Entry) Label() string { return strings.TrimSpace(e.shownSource() + " " + e.Version) }

// differences returns the names of what differs, and an indented line for each.
func (c change) differences() (names, lines []string) {
	add := func(name, from, to string) {
		names = append(names, name)
		lines = append(lines, fmt.Sprintf("  %-8s %s -> %s", name+":", from, to))
	}
	if from, to := c.locked.shownSource(), c.installed.Source; c.locked.Source != to {
		if from == to {
			from = "another spelling"
		}
		add("source", from, to)
	}
	if c.locked.Version != c.installed.Version {
		add("version", cmp.Or(c.locked.Version, "none"), cmp.Or(c.installed.Version, "none"))
	}
	if c.locked.Hash != c.installed.Hash {
		add("content", c.locked.Hash, c.installed.Hash)
	}
	return names, lines
}

// diagnostic describes the change for a check. howToUpdate completes a sentence.
func (c change) diagnostic(howToUpdate string) diag.Diagnostic {
	switch {
	case c.locked == Entry{}:
		return diag.Errorf(CodeModuleAdded,
			"%s is not in the module lock\nIt is installed from %s.\n\nIf it is meant to be there, %s",
			c.address, c.installed.Label(), howToUpdate)
	case c.installed == Entry{}:
		return diag.Errorf(CodeModuleRemoved, "%s is in the module lock, but is gone\n"+
			"It was locked as %s, and is now local or not called.\n\nIf that is intended, %s",
			c.address, c.locked.Label(), howToUpdate)
	}

	if c.locked.Source != c.installed.Source || c.locked.Version != c.installed.Version {
		return c.differs(c.howToGoBack(), howToUpdate)
	}
	return c.differs(fmt.Sprintf("It still comes from %s. Either a tag or a branch has moved, or the installed files "+
		"were changed: guard init restores the locked ones. "+
		"Files that a module writes into its own folder belong in ignore.", c.installed.Label()), howToUpdate)
}

// howToGoBack is the advice for a module whose source or version has changed.
func (c change) howToGoBack() string {
	if c.locked.Source != c.installed.Source {
		return "To go back, restore its source and run guard init."
	}
	return fmt.Sprintf("To go back, run guard init, or set version = %q in its module block and run init.",
		c.locked.Version)
}

// differs describes a module that is both locked and installed.
func (c change) differs(cause, howToUpdate string) diag.Diagnostic {
	names, lines := c.differences()
	return diag.Errorf(CodeModuleChanged,
		"%s differs from the module lock in %s\nFrom locked to installed:\n%s\n\n%s\n\nIf the change is intended, %s",
		c.address, diag.Join(names, "and"), strings.Join(lines, "\n"), cause, howToUpdate)
}

// updateLines describes the change for an update.
func (c change) updateLines() []string {
	switch {
	case c.locked == Entry{}:
		return []string{fmt.Sprintf("+ %s (%s)", c.address, c.installed.Label())}
	case c.installed == Entry{}:
		return []string{fmt.Sprintf("- %s (%s)", c.address, c.locked.Label())}
	default:
		_, lines := c.differences()
		return append([]string{"~ " + c.address}, lines...)
	}
}

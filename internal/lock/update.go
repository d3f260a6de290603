package lock

import (
	"fmt"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An Update is the lock of the installed modules, before it is written.
type Update struct {
	Lock *Lock
	// Changes is a summary, and an indented line for each change.
	Changes string

	file, path string
	upToDate   bool
}

// Prepare works out the update that a request asks for, and writes nothing. It does not apply the request's policy.
func Prepare(tree *module.Tree, request Request) (*Update, error) {
	c, err := compare(tree, request)
	if err != nil {
		return nil, err
	}
	return c.update(), nil
}

// Write leaves a lock that is up to date as it is, with the line ends of its checkout.
func (u *Update) Write() error {
	if u.upToDate {
		return nil
	}
	if err := write(u.path, u.Lock); err != nil {
		return inFile(u.file, diag.Fatalf(CodeUnwritable, "The module lock %s cannot be written\nThe cause: %v.", u.file, err))
	}
	return nil
}

func (c *comparison) update() *Update {
	update := &Update{Lock: c.withCommits(), file: c.file, path: module.Absolute(c.tree.WorkDir, c.file)}
	var locked map[string]Entry
	var lines []string
	summary := "Created the module lock " + c.file
	if c.locked != nil {
		summary, locked = "Updated the module lock "+c.file, c.locked.Modules
		if c.locked.Version != formatVersion {
			lines = append(lines, fmt.Sprintf("~ format: version %d -> %d", c.locked.Version, formatVersion))
		}
		if c.ignoreChanged() {
			lines = append(lines, "~ ignore")
		}
	}
	for _, changed := range changesBetween(locked, c.installed.Modules) {
		lines = append(lines, changed.updateLines()...)
	}
	for _, mod := range c.downloads {
		before, after := locked[mod.Address], update.Lock.Modules[mod.Address]
		if before.Matches(after) && before.Commit != after.Commit {
			lines = append(lines, fmt.Sprintf("~ %s: recorded the commit %s", mod.Address, after.Commit))
		}
	}

	if update.upToDate = c.locked != nil && len(lines) == 0; update.upToDate {
		summary = fmt.Sprintf("The module lock %s is up to date", c.file)
	}
	update.Changes = strings.Join(append([]string{summary}, lines...), "\n  ")
	return update
}

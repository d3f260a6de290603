package lock

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

const afterFailedInit = "Fix the error that init reported, and run it again."

// explainIncomplete returns at least one error for an incomplete tree. An init often fails because a module has changed,
// for example by gaining a required variable, so the packages that it downloaded are compared with the lock first.
func (c *comparison) explainIncomplete() (diag.Diagnostics, error) {
	if !c.tree.InitFailed() {
		return c.tree.Missing, nil
	}
	if changed, err := c.changedDownloads(); err != nil || len(changed) > 0 {
		return changed, err
	}

	var found diag.Diagnostics
	for _, mod := range c.downloads {
		if mod.Unlisted {
			found = append(found, atCall(mod.Module, diag.Errorf(module.CodeNotInstalled,
				"%s is not installed\nIt was downloaded by an init that did not finish. %s", mod.Address, afterFailedInit)))
		}
	}
	for _, missing := range c.tree.Missing {
		missing.Detail = "The last init did not finish. " + afterFailedInit
		found = append(found, missing)
	}
	return found, nil
}

// changedDownloads compares sources and content. The version of a package that init did not record is not known.
func (c *comparison) changedDownloads() (diag.Diagnostics, error) {
	if c.locked == nil {
		return nil, nil
	}
	downloaded, err := c.hash(c.locked.Ignore)
	if err != nil {
		return nil, err
	}
	var found diag.Diagnostics
	for _, mod := range c.downloads {
		locked, isLocked := c.locked.Modules[mod.Address]
		entry := downloaded.Modules[mod.Address]
		if mod.Unlisted {
			entry.Version = locked.Version
		}
		if !isLocked || entry.Matches(locked) {
			continue
		}
		goBack := "If its module block is unchanged, a tag or a branch has moved: run guard init to go back."
		changed := change{mod.Address, locked, entry}
		if locked.Source != entry.Source || locked.Version != "" {
			goBack = changed.howToGoBack()
		}
		found = append(found, atCall(mod.Module, changed.differs(
			"The last init downloaded this package and then failed, perhaps because of the change. "+goBack,
			"fix the error that init reported, run it again, and update the lock.")))
	}
	return found, nil
}

package module

import (
	"path/filepath"
)

// VendorDir is the folder of the vendored copy in a root module.
const VendorDir = "modules.vendor"

// A Vendored says what a tree can take from the vendored copy.
type Vendored struct {
	// Find returns where the module of a call is, as a Locator does, or false if the copy lacks it.
	Find func(call *Module) (Installed, bool)
	// Links has the absolute path of the file that each link leads to, by that of the plain file which stands for it.
	Links map[string]string
}

// WithVendored reads the tree again, and takes the modules that are not installed from the vendored copy.
func (t *Tree) WithVendored(vendored Vendored) (*Tree, error) {
	with := *t.installation
	with.vendored, with.downloadsDir = vendored, filepath.Join(t.WorkDir, VendorDir)
	return with.load(t.Root.Key, t.options)
}

// locateVendored fills in Installed, if the vendored copy has the module.
func (l *loader) locateVendored(child *Module) bool {
	if l.vendored.Find == nil {
		return false
	}
	found, has := l.vendored.Find(child)
	if has {
		child.Installed, child.Vendored, child.Unlisted = found, true, false
	}
	return has
}

package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/vendored"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

const vendorDir = module.VendorDir

// gitSettings keep git from changing line ends, and from dropping the files that the repository ignores.
var gitSettings = map[string]string{".gitattributes": "* -text\n", ".gitignore": "!*\n"}

// A vendorFolder is the vendored copy as it was when it was opened.
type vendorFolder struct {
	dir string
	vendored.Index
	// required forbids taking a locked package from anywhere else.
	required bool
	// restored has the folder in which each package was restored, by name.
	restored map[string]string
}

// openVendor returns nil where there is no vendored copy. With mayRebuild, a missing or damaged index counts as empty.
func openVendor(workDir string, mayRebuild bool) (*vendorFolder, error) {
	v := &vendorFolder{dir: filepath.Join(workDir, vendorDir), required: !mayRebuild, restored: map[string]string{}}
	info, err := os.Lstat(v.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil || !info.IsDir() {
		return nil, diag.Errorf(CodeVendorUnreadable,
			"%s is not a folder\nGuard follows no link there. Remove it, and run guard vendor.", vendorDir)
	}

	v.Index, err = vendored.Read(host.Disk, v.dir)
	if v.Version > vendored.Version {
		return nil, diag.Errorf(CodeVendorUnreadable, "%s is of a newer format\n"+
			"It has version %d, and this release of guard reads up to version %d. Upgrade guard.",
			vendorDir, v.Version, vendored.Version)
	}
	if err != nil && !mayRebuild {
		return nil, diag.Errorf(CodeVendorUnreadable, "%s/%s is missing or damaged\nThe cause: %v. %s",
			vendorDir, vendored.IndexName, err, vendorRemedy)
	}
	if err != nil {
		v.Index = vendored.Index{}
	}
	return v, nil
}

const vendorRemedy = "Restore " + vendorDir + " from version control, or run guard vendor."

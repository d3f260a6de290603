package install

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

const (
	// VendorDir is the vendored copy's folder in the root module.
	VendorDir = "modules.vendor"
	indexName = "index.json"
	// vendorVersion covers the index and the layout of the folder.
	vendorVersion = 1
)

// gitSettings keep git from changing line ends, and from dropping the files that the repository ignores.
var gitSettings = map[string]string{".gitattributes": "* -text\n", ".gitignore": "!*\n"}

// An index says what the vendored copy holds. The lock's hashes, not this, decide whether a package is accepted.
type index struct {
	Version int              `json:"version"`
	Modules []vendoredModule `json:"modules"`
	// Packages is by the name of the package's folder.
	Packages map[string]vendoredPackage `json:"packages"`
}

// A vendoredModule says where a locked source is. Several can share a package.
type vendoredModule struct {
	// Lock is the lock that needs it, as a root module can have one for each environment.
	Lock    string `json:"lock"`
	Source  string `json:"source"`
	Version string `json:"version,omitempty"`
	Package string `json:"package"`
	// Dir is the module's folder in the package. The source does not tell it where a registry or a glob chooses it.
	Dir string `json:"dir"`
}

type vendoredPackage struct {
	Hash string `json:"hash"`
	// Executable and Links are listed because not every checkout keeps modes and links.
	// A link is stored as a plain file that holds its target.
	Executable []string `json:"executable,omitempty"`
	Links      []string `json:"links,omitempty"`
	// Files has the digest of each file. It serves to name those that were edited, and covers dotfiles too.
	Files map[string]string `json:"files"`
}

// A vendorFolder is the vendored copy as it was when it was opened.
type vendorFolder struct {
	dir string
	index
	// required forbids taking a locked package from anywhere else.
	required bool
	// restored has the folder in which each package was restored, by name.
	restored map[string]string
}

// openVendor returns nil where there is no vendored copy. With mayRebuild, a missing or damaged index counts as empty.
func openVendor(workDir string, mayRebuild bool) (*vendorFolder, error) {
	v := &vendorFolder{dir: filepath.Join(workDir, VendorDir), required: !mayRebuild, restored: map[string]string{}}
	info, err := os.Lstat(v.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil || !info.IsDir() {
		return nil, diag.Errorf(CodeVendorUnreadable,
			"%s is not a folder\nGuard follows no link there. Remove it, and run guard vendor.", VendorDir)
	}

	err = v.readIndex()
	switch {
	case v.Version > vendorVersion:
		return nil, diag.Errorf(CodeVendorUnreadable, "%s is of a newer format\n"+
			"It has version %d, and this release of guard reads up to version %d. Upgrade guard.",
			VendorDir, v.Version, vendorVersion)
	case err == nil && v.valid():
	case mayRebuild:
		v.index = index{}
	default:
		cause := cmp.Or(err, errors.New("it has a version, a path or a package that guard does not write"))
		return nil, diag.Errorf(CodeVendorUnreadable, "%s/%s is missing or damaged\nThe cause: %v. %s",
			VendorDir, indexName, cause, vendorRemedy)
	}
	return v, nil
}

const vendorRemedy = "Restore " + VendorDir + " from version control, or run guard vendor."

func (v *vendorFolder) readIndex() error {
	// An index of a million files is smaller.
	const maxBytes = 128 << 20
	path := filepath.Join(v.dir, indexName)
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("it does not exist")
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > maxBytes:
		return errors.New("it is not a regular file, or is too large")
	}
	content, err := os.ReadFile(path)
	if err == nil {
		_, err = lock.DecodeJSON(content, &v.index)
	}
	return err
}

// valid refuses every path that could lead out of its folder.
func (i index) valid() bool {
	isInside := func(name string) bool { return fs.ValidPath(name) && filepath.IsLocal(filepath.FromSlash(name)) }
	for name, stored := range i.Packages {
		if !isPackageName(name) {
			return false
		}
		for file := range stored.Files {
			if !isInside(file) || slices.ContainsFunc(strings.Split(file, "/"), isBookkeeping) {
				return false
			}
		}
	}
	return i.Version >= 1 && !slices.ContainsFunc(i.Modules, func(m vendoredModule) bool {
		return !isInside(m.Dir) || i.Packages[m.Package].Hash == ""
	})
}

func (i index) find(entry lock.Entry) (found vendoredModule, exists bool) {
	for _, m := range i.Modules {
		if m.Source == entry.Source && m.Version == entry.Version && i.Packages[m.Package].Hash == entry.Hash {
			return m, true
		}
	}
	return vendoredModule{}, false
}

// with returns an index of the given modules, and of those of its packages that they use.
func (i index) with(modules []vendoredModule) index {
	modules = slices.Clone(modules)
	slices.SortFunc(modules, func(a, b vendoredModule) int {
		return cmp.Or(cmp.Compare(a.Lock, b.Lock), cmp.Compare(a.Source, b.Source),
			cmp.Compare(a.Version, b.Version), cmp.Compare(a.Package, b.Package))
	})
	made := index{Version: vendorVersion, Modules: []vendoredModule{}, Packages: map[string]vendoredPackage{}}
	for _, m := range slices.Compact(modules) {
		made.Modules, made.Packages[m.Package] = append(made.Modules, m), i.Packages[m.Package]
	}
	return made
}

func (i index) encode() []byte {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(i) // It holds only strings and a number.
	return content.Bytes()
}

// packageName reads vpc-1.2.0-0123456789ab. It ends in the hash, so a new version never overwrites the old one.
func packageName(entry lock.Entry) string {
	const longest = 60
	label := source.Parse(entry.Source).Name() + "-" + entry.Version
	label = strings.Trim(regexp.MustCompile(`[^\w.-]+`).ReplaceAllString(label, "-"), ".-")
	sum, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(entry.Hash, "h1:")) // The lock has validated it.
	return cmp.Or(label[:min(len(label), longest)], "package") + "-" + hex.EncodeToString(sum[:6])
}

// isPackageName tells guard's folders from anything else that someone has put there.
func isPackageName(name string) bool {
	return regexp.MustCompile(`^\w[\w.-]*-[0-9a-f]{12}$`).MatchString(name)
}

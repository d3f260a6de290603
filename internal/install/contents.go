package install

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/hash"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/vendored"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A file is a regular file or a link in a package.
type file struct {
	// content is the target of a link, with forward slashes.
	content          []byte
	link, executable bool
}

// digest counts CRLF as LF in text, as the lock does.
func (f file) digest() string {
	sum := sha256.Sum256(hash.Normalize(f.content))
	return hex.EncodeToString(sum[:])
}

// A foreignName is a path in a package that is not in UTF-8.
type foreignName string

func (n foreignName) Error() string { return fmt.Sprintf("the name %q is not in UTF-8", string(n)) }

// pattern returns a pattern for ignore that matches the path.
func (n foreignName) pattern() string {
	return strings.Map(func(r rune) rune {
		if r == utf8.RuneError || strings.ContainsRune(`[]{}\!`, r) {
			return '?'
		}
		return r
	}, string(n))
}

// walk visits the files of a package as its author wrote them, less those that the patterns ignore. It follows no link.
func (s *session) walk(p *packageCopy, ignore []string, visit func(name string, f file) error) error {
	read, err := s.read(p)
	if err != nil {
		return err
	}
	ignored := read.Ignorer(ignore)
	files := authoredFS{os.DirFS(p.root), p.root, read.Tree}
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		at := filepath.Join(p.root, filepath.FromSlash(name))
		switch skipped := name != "." && (vendored.IsBookkeeping(path.Base(name)) || ignored(name)); {
		case err != nil:
			return err
		case skipped && entry.IsDir():
			return fs.SkipDir
		case !skipped && !utf8.ValidString(name):
			return foreignName(name)
		case skipped, entry.IsDir():
			return nil
		case entry.Type() == fs.ModeSymlink:
			target, err := os.Readlink(at)
			if err != nil {
				return err
			}
			return visit(name, file{content: []byte(filepath.ToSlash(target)), link: true})
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is neither a file, a folder nor a symbolic link", at)
		}

		authored, exists := read.Tree.AuthoredPath(at)
		info, err := entry.Info()
		if err != nil || !exists {
			return err
		}
		content, err := os.ReadFile(authored)
		if err != nil {
			return err
		}
		return visit(name, file{content: content, executable: info.Mode()&0o100 != 0})
	})
}

// An authoredFS lists the folders of a package with the files that a patch has deleted.
type authoredFS struct {
	fs.FS

	root string
	tree *module.Tree
}

func (a authoredFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return a.tree.AuthoredEntries(filepath.Join(a.root, filepath.FromSlash(name)))
}

// changedFiles names the hashed files in which two packages differ. It is empty if there are none, or one cannot be read.
func (s *session) changedFiles(one, other *packageCopy) string {
	digests := []map[string]string{{}, {}}
	for i, p := range []*packageCopy{one, other} {
		err := s.walk(p, s.locked.Ignore, func(name string, f file) error {
			if !hash.IsHidden(name) {
				digests[i][name] = f.digest()
			}
			return nil
		})
		if err != nil {
			return ""
		}
	}
	return differences(digests[0], digests[1])
}

// differences names the first files whose digests differ, or that only one side has.
func differences(one, other map[string]string) string {
	all := maps.Clone(one)
	maps.Copy(all, other)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return one[name] == other[name] })
	return diag.Join(diag.Abridged(names, 10, "other file"), "and")
}

// copyInto copies a package to a new folder in dir. leftOut is as for copyFolder.
func copyInto(dir string, p *packageCopy, leftOut ...string) (*packageCopy, error) {
	folder, err := newFolderIn(dir)
	if err != nil {
		return nil, err
	}
	made := &packageCopy{root: filepath.Join(folder, packageFolder), subdir: p.subdir, entry: p.entry}
	return made, copyFolder(p.root, made.root, leftOut...)
}

// copyFolder copies a package, less whatever has one of the names leftOut. It keeps links, as the engines install
// a source that is an absolute path as one. Unlike os.CopyFS, it takes a name that is not UTF-8.
func copyFolder(from, to string, leftOut ...string) error {
	return copyLinking(os.Symlink, from, to, leftOut)
}

func copyLinking(symlink func(target, name string) error, from, to string, leftOut []string) error {
	return filepath.Walk(from, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		target := to + strings.TrimPrefix(path, from)
		switch isLeftOut := slices.Contains(leftOut, info.Name()); {
		case isLeftOut && info.IsDir():
			return fs.SkipDir
		case isLeftOut:
			return nil
		case info.IsDir():
			return os.Mkdir(target, 0o755)
		case info.Mode().Type() == fs.ModeSymlink:
			link, err := os.Readlink(path)
			if err = cmp.Or(err, symlink(link, target)); err == nil || path != from {
				return err
			}
			// On Windows the package can be a junction, which anyone may make, while a link takes a privilege.
			// The engines then copy the folder that it leads to.
			resolved, err := filepath.EvalSymlinks(from)
			if err != nil {
				return err
			}
			return copyLinking(symlink, resolved, to, leftOut)
		}
		content, err := os.ReadFile(path)
		return cmp.Or(err, os.WriteFile(target, content, info.Mode().Perm()))
	})
}

package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Difference is what has become of a commit in a working tree: by later commits, by edits and by untracked files.
// Its maps are by real path.
type Difference struct {
	// Earlier has what the commit has at each path that may differ. A file is as a checkout would write it, with this
	// machine's line ends. It is read only when it is asked for.
	Earlier map[string]host.Substitute
	// Ignored has the files and folders that git is told to ignore. They are taken to be the same in the commit.
	Ignored map[string]bool

	mutex   sync.Mutex
	failure error
}

// Failure returns the error of a file of the commit that was asked for, and could not be read.
func (d *Difference) Failure() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.failure
}

// Since compares the working tree, and those of its submodules, with a commit. isScratch tells the untracked paths
// that count as the same in the commit, although git does not ignore them. It gets a path with forward slashes.
func (c *Checkout) Since(commit string, isScratch func(name string) bool) (*Difference, error) {
	d := &Difference{Earlier: map[string]host.Substitute{}, Ignored: map[string]bool{}}
	return d, d.add(c, commit, isScratch)
}

// These are git's modes for what is no plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

var errNoSubmodule = errors.New("the submodule has changed, and its old commit is not at hand: run git submodule update --init, and git fetch in it")

func (d *Difference) add(c *Checkout, commit string, isScratch func(string) bool) error {
	names, err := d.changedNames(c, commit, isScratch)
	if err != nil || len(names) == 0 {
		return err
	}
	listing, err := c.records("ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	for name := range names {
		d.Earlier[filepath.Join(c.Top, name)] = host.Substitute{}
	}
	for _, record := range listing {
		// A record reads "100644 blob ID\tNAME".
		facts, name, _ := strings.Cut(record, "\t")
		if !names[name] {
			continue
		}
		path, mode, id := filepath.Join(c.Top, name), facts[:len(linkMode)], facts[strings.LastIndex(facts, " ")+1:]
		switch mode {
		case linkMode:
			d.Earlier[path] = host.Substitute{Mode: fs.ModeSymlink, Read: d.reader(c, "cat-file", "blob", id)}
		case submoduleMode:
			inner := &Checkout{Top: path, ctx: c.ctx, env: c.env}
			delete(d.Earlier, path)
			if _, err := os.Lstat(filepath.Join(path, ".git")); err != nil || inner.Commit(id) == "" {
				d.Earlier[path] = host.Substitute{Mode: fs.ModeDir, Read: func() ([]byte, error) { return nil, errNoSubmodule }}
			} else if err := d.add(inner, id, isScratch); err != nil {
				return err
			}
		default:
			d.Earlier[path] = host.Substitute{Read: d.reader(c, "cat-file", "--filters", "--path="+name, id)}
		}
	}
	return nil
}

// changedNames joins what differs between the commit and the index, and between that and the working tree. git diff
// would compare the two directly, but it also rewrites the index.
func (d *Difference) changedNames(c *Checkout, commit string, isScratch func(string) bool) (map[string]bool, error) {
	staged, err := c.records("diff-index", "--cached", "-z", "--name-status", "--no-renames", "--ignore-submodules=none", commit, "--")
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for pair := range slices.Chunk(staged, 2) {
		// A sparse checkout lacks files that the index has. They are then missing on both sides.
		if _, err := os.Lstat(filepath.Join(c.Top, pair[1])); err == nil || pair[0] == "D" {
			names[pair[1]] = true
		}
	}
	edited, err := c.records("status", "--porcelain=v1", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching",
		"--ignore-submodules=none")
	for _, record := range edited {
		// A record reads "?? NAME". The name of a folder ends with a slash.
		switch status, name := record[:2], strings.TrimSuffix(record[3:], "/"); {
		case status == "!!":
			d.Ignored[filepath.Join(c.Top, name)] = true
		case status != "??" || !isScratch(name):
			names[name] = true
		}
	}
	return names, err
}

func (d *Difference) reader(c *Checkout, args ...string) func() ([]byte, error) {
	return sync.OnceValues(func() ([]byte, error) {
		content, err := run(c.ctx, c.Top, c.env, args)
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.failure = cmp.Or(d.failure, err)
		return []byte(content), err
	})
}

// Package store keeps downloaded folders in the user's cache, for all root modules and later runs.
//
// Each origin, such as one git repository, has a folder of its own:
//
//	KIND/v1/ORIGIN/DIGEST/     the files of one download, named by their digest, and never changed
//	KIND/v1/ORIGIN/KEY.json    the digest that answers a request, such as one for the tag v1.2.0
//	KIND/v1/ORIGIN/draft/      a download on its way in
//	KIND/v1/ORIGIN/busy        held by the one process that may write here
//
// ORIGIN and KEY are digests too. A reader takes no lock and trusts nothing: whatever does not match its digest, after
// a crash or an edit, is simply not found, and the next writer replaces it.
package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/exclusive"
)

// DirVariable is the environment variable that moves the cache.
const DirVariable = "GUARD_CACHE_DIR"

// layout changes with the names, the records or the digests, so that two releases of guard can share a cache.
const layout = "v1"

// An Origin is all that is kept from one place. It is not safe for concurrent use, but several can be open for one place.
type Origin struct {
	dir string
	// intact has the digests whose folders were verified, which is done once.
	intact map[string]bool
}

// Dir returns the absolute path of the whole cache.
func Dir() (string, error) {
	dir := os.Getenv(DirVariable)
	if dir == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(caches, "guard")
	}
	return filepath.Abs(dir)
}

// Open writes nothing. kind is the folder for one sort of download, such as modules. name must hold no credential.
func Open(kind, name string) (*Origin, error) {
	dir, err := Dir()
	return &Origin{dir: filepath.Join(dir, kind, layout, digestOf(name)), intact: map[string]bool{}}, err
}

// An Item is a folder in the cache, and what its caller wants to remember about it.
type Item struct {
	Digest string            `json:"digest"`
	Facts  map[string]string `json:"facts,omitempty"`
}

type record struct {
	Item

	// Seal is a digest of the item and its key, which shows a record that was edited or copied over another.
	Seal string `json:"seal"`
}

func (i Item) seal(key string) string {
	return digestOf(fmt.Sprintf("%q %q %q", key, i.Digest, i.Facts))
}

// Dir returns the real path of an item's folder.
func (o *Origin) Dir(item Item) (string, error) {
	return filepath.EvalSymlinks(filepath.Join(o.dir, item.Digest))
}

// Find returns what was remembered under a key, if its files are as they were.
func (o *Origin) Find(key string) (item Item, found bool) {
	var read record
	content, _ := os.ReadFile(o.recordPath(key)) // A record that cannot be read is no JSON.
	if json.Unmarshal(content, &read) != nil || read.Seal != read.seal(key) {
		return Item{}, false
	}
	return read.Item, o.isIntact(read.Digest)
}

func (o *Origin) recordPath(key string) string { return filepath.Join(o.dir, digestOf(key)+".json") }

func (o *Origin) isIntact(digest string) bool {
	if !o.intact[digest] {
		found, err := digestOfFolder(filepath.Join(o.dir, digest))
		o.intact[digest] = err == nil && found == digest
	}
	return o.intact[digest]
}

// Hold waits until no other process writes to this origin. Add and Remember need that.
func (o *Origin) Hold(ctx context.Context) (release func(), err error) {
	// Private modules are for the user's eyes only.
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return nil, err
	}
	return exclusive.Wait(ctx, filepath.Join(o.dir, "busy"))
}

// Add has write create a folder at the path that it is given, keeps that, and returns its digest.
func (o *Origin) Add(write func(dir string) error) (digest string, err error) {
	draft := filepath.Join(o.dir, "draft")
	if err := os.RemoveAll(draft); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(draft)) }()
	if err := write(draft); err != nil {
		return "", err
	}
	// An intact folder stays in place, as another run may be reading it.
	if digest, err = digestOfFolder(draft); err != nil || o.isIntact(digest) {
		return digest, err
	}
	target := filepath.Join(o.dir, digest)
	if err = os.RemoveAll(target); err == nil {
		err = os.Rename(draft, target)
	}
	o.intact[digest] = err == nil
	return digest, err
}

// Remember lets Find return an item for a key, which must hold no credential.
func (o *Origin) Remember(key string, item Item) error {
	content, err := json.Marshal(record{item, item.seal(key)})
	if err != nil {
		return err
	}
	// A reader that sees half a record finds nothing, and waits in Hold for the rest.
	return errors.Join(os.RemoveAll(o.recordPath(key)), os.WriteFile(o.recordPath(key), content, 0o600))
}

// digestOf has 128 bits, which keeps paths short enough for Windows.
func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// digestOfFolder covers every name, byte and link, unlike the hash of a module lock.
func digestOfFolder(dir string) (string, error) {
	var listing []byte
	buffer := make([]byte, 64<<10)
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content string
		switch {
		case err != nil, entry.IsDir():
		case entry.Type().IsRegular():
			content, err = digestOfFile(path, buffer)
		default:
			content, err = os.Readlink(path)
		}
		if err == nil {
			listing = fmt.Appendf(listing, "%q %d %q\n", filepath.ToSlash(path[len(dir):]), entry.Type(), content)
		}
		return err
	})
	return digestOf(string(listing)), err
}

func digestOfFile(path string, buffer []byte) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	// A file's own WriteTo would make a new buffer for each.
	_, err = io.CopyBuffer(sum, struct{ io.Reader }{file}, buffer)
	return hex.EncodeToString(sum.Sum(nil)), errors.Join(err, file.Close())
}

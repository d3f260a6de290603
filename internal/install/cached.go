package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock/hash"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/git"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/store"
)

// A cachedPackage is all that one run knows of a source, whatever folder or version of it is called.
type cachedPackage struct {
	// The mutex makes a second root module wait for the download of the first.
	sync.Mutex

	origin *store.Origin
	// answers has what each request got, so that a source that can move is resolved once in a run.
	answers map[cacheRequest]*packageCopy
	// downloads and failures are those of all the sessions. digests has that of each download, by its folder.
	downloads map[downloadKey]*packageCopy
	failures  map[downloadKey]error
	digests   map[string]string
}

// A cacheRequest is what a call asks for.
type cacheRequest struct {
	source     source.Written
	constraint string
	engine     module.Engine
	// lockedName is empty without a lock. It stands for the content that the lock demands.
	lockedName string
}

// lastingName is the key of the package in the cache, or "" for a source that can move.
func (r cacheRequest) lastingName() string {
	return r.source.LastingName(r.constraint, r.engine.RegistryHost())
}

// get provides the module of a call from the cache, and first downloads it if it is not there.
func (d *Downloader) get(s session, c call) (*packageCopy, error) {
	wanted := cacheRequest{source: c.source.OnBackend(s.backendHost), constraint: c.constraint, engine: s.cli.Engine}
	if s.locked != nil {
		if err := s.checkFit(c); err != nil {
			return nil, err
		}
		entry := s.locked.Modules[c.Address]
		wanted.constraint = entry.Version
		wanted.lockedName = fmt.Sprintf("%q %q %q %q", entry.Source, entry.Version, entry.Hash, s.locked.Ignore)
	}
	p, err := d.packages.Get(wanted.source.WithSubdir(""), func() (*cachedPackage, error) {
		origin, err := store.Open("modules", wanted.source.Parse().Origin())
		return &cachedPackage{
			origin: origin, answers: map[cacheRequest]*packageCopy{}, digests: map[string]string{},
			downloads: map[downloadKey]*packageCopy{}, failures: map[downloadKey]error{},
		}, err
	})
	if err != nil {
		return nil, c.unusableCache(err)
	}
	p.Lock()
	defer p.Unlock()
	if p.answers[wanted] == nil {
		p.answers[wanted] = p.find(&s, c, wanted)
	}
	if p.answers[wanted] == nil {
		p.answers[wanted], err = d.download(p, &s, c, wanted)
	}
	return p.answers[wanted], err
}

// find returns nil unless the cache has the module, and it is intact. A package that was downloaded without the lock
// serves too, if it has the locked content.
func (p *cachedPackage) find(s *session, c call, wanted cacheRequest) *packageCopy {
	for _, name := range []string{wanted.lockedName, wanted.lastingName()} {
		if name == "" {
			continue
		}
		item, isCached := p.origin.Find(name)
		root, err := p.origin.Dir(item)
		if !isCached || err != nil {
			continue
		}
		found := &packageCopy{root: root, subdir: item.Facts["subdir"], entry: lock.Entry{Version: item.Facts["version"]}}
		if name != wanted.lockedName {
			found, err = called(found, c.source)
		}
		if err == nil && (s.locked == nil || s.hasLockedContent(found, s.locked.Modules[c.Address])) {
			return found
		}
	}
	return nil
}

// hasLockedContent parses the module only if it must: to know where the lock's patterns start, or which links it loads.
func (s *session) hasLockedContent(p *packageCopy, entry lock.Entry) bool {
	if p.entry.Version != entry.Version {
		return false
	}
	if plain, err := hash.Dir(p.root, hash.Options{}); err == nil && plain == entry.Hash {
		return true
	}
	return s.readIn(p.root) == nil && s.hasHash(p, entry.Hash, s.locked.Ignore)
}

func (d *Downloader) download(p *cachedPackage, s *session, c call, wanted cacheRequest) (*packageCopy, error) {
	if err := d.beginDownloads(); err != nil {
		return nil, err
	}
	release, err := p.origin.Hold(d.ctx)
	if err != nil {
		return nil, c.unusableCache(err)
	}
	defer release()
	// Another run may have downloaded it meanwhile.
	if found := p.find(s, c, wanted); found != nil {
		return found, nil
	}

	s.ctx, s.scratch, s.downloads, s.failures = d.ctx, d.scratch, p.downloads, p.failures
	s.cli, err = d.engines.Get(s.WorkDir, func() (module.CLI, error) { return module.FindCLI(d.ctx, s.WorkDir, d.cli) })
	if err = cmp.Or(err, s.readIn(d.scratch)); err != nil {
		return nil, c.unavailable(err)
	}
	wanted.engine = s.cli.Engine
	var found *packageCopy
	if s.locked != nil {
		found, err = s.downloadLocked(c, s.locked.Modules[c.Address])
	} else {
		found, err = s.downloadCalled(c)
	}
	if err != nil {
		return nil, err
	}
	if found, err = p.keep(d.ctx, found, wanted); err != nil {
		return nil, c.unusableCache(err)
	}
	return found, nil
}

// keep copies a download into the cache, and remembers it under each name that will always mean these files.
func (p *cachedPackage) keep(ctx context.Context, found *packageCopy, wanted cacheRequest) (kept *packageCopy, err error) {
	kept = &packageCopy{subdir: found.subdir, entry: found.entry}
	if _, err := os.Readlink(found.root); err == nil {
		// The engines only link to a source that is a folder on this machine.
		kept.root, err = filepath.EvalSymlinks(found.root)
		return kept, err
	}
	item := store.Item{Digest: p.digests[found.root]}
	if item.Digest == "" {
		// The settings of a clone have its URL, with any password.
		item.Digest, err = p.origin.Add(func(dir string) error { return copyFolder(found.root, dir, ".git", ".hg") })
		if err != nil {
			return nil, err
		}
		p.digests[found.root] = item.Digest
	}
	remember := func(name string, as *packageCopy) {
		if item.Facts = map[string]string{"subdir": as.subdir, "version": as.entry.Version}; name != "" && err == nil {
			err = p.origin.Remember(name, item)
		}
	}
	remember(wanted.lockedName, found)

	// A lock can have led to an older commit than the source names now. That is no answer for a root without the lock.
	asWritten := p.downloads[downloadKey{wanted.source.WithSubdir(""), wanted.constraint, wanted.engine}]
	if asWritten != nil && asWritten.root == found.root && !namesBranch(ctx, wanted.source.Parse(), found.root) {
		remember(wanted.lastingName(), asWritten)
		wanted.constraint = asWritten.entry.Version
		remember(wanted.lastingName(), asWritten)
	}
	if err == nil {
		kept.root, err = p.origin.Dir(item)
	}
	return kept, err
}

// namesBranch tells a branch whose name reads like a version, such as 1.2, from a tag. In doubt it is a branch.
func namesBranch(ctx context.Context, written source.Source, clone string) bool {
	if !written.IsGit() {
		return false
	}
	branches, err := git.Run(ctx, clone, "--git-dir=.git", "for-each-ref",
		"refs/heads/"+written.Ref(), "refs/remotes/origin/"+written.Ref())
	return err != nil || branches != ""
}

func (c call) unusableCache(cause error) error {
	return c.errorf(CodeUnavailable, "%s cannot be downloaded, as guard cannot use its cache\n"+
		"The cause: %v. To move the cache, set %s.", c.Address, cause, store.DirVariable)
}

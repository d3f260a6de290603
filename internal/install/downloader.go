package install

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

// A Downloader gets modules and providers into the user's cache, for the commands that install nothing. One serves all the root
// modules of a run, also at once. It starts no engine and writes nothing until a package is not in the cache.
type Downloader struct {
	ctx      context.Context
	cli      string
	progress io.Writer

	packages  cache.Cache[source.Written, *cachedPackage]
	providers cache.Cache[wantedProvider, providerCopy]
	// engines is by root module, as a version manager can choose another for each.
	engines cache.Cache[string, module.CLI]

	// The engine downloads to scratch, which is outside the cache since its files hold the credentials of sources.
	begin        sync.Once
	scratch      string
	noScratch    error
	stopWatching context.CancelFunc
}

// NewDownloader takes the path of the engine, which can be empty. progress gets a line for each download.
// The caller must call Close.
func NewDownloader(ctx context.Context, cli string, progress io.Writer) *Downloader {
	return &Downloader{ctx: ctx, cli: cli, progress: progress}
}

// Close removes what is not for the cache. Its error says that the user has interrupted the downloads.
func (d *Downloader) Close() error {
	if d.stopWatching == nil {
		return nil
	}
	defer d.stopWatching()
	_ = os.RemoveAll(d.scratch) // The system clears its temporary folder.
	if d.ctx.Err() != nil {
		return diag.Errorf(CodeEngineFailed, "Interrupted\nThe modules that were downloaded so far are in the cache.")
	}
	return nil
}

// beginDownloads makes the scratch folder. From then on an interrupt ends the downloads and not the process, so that
// Close can remove that folder.
func (d *Downloader) beginDownloads() error {
	d.begin.Do(func() {
		d.ctx, d.stopWatching = program.WithInterrupts(d.ctx)
		context.AfterFunc(d.ctx, d.stopWatching) // A second interrupt does end it.
		d.scratch, d.noScratch = os.MkdirTemp("", "guard")
	})
	return cmp.Or(d.noScratch, d.ctx.Err())
}

// For implements deployment.Downloader.
func (d *Downloader) For(installed *deployment.Deployment) (module.Fetch, module.Engine) {
	tree, engine := installed.Tree, d.likelyEngine(installed.Tree)
	// This session is never opened. Each download works on a copy of it.
	s := session{Request: Request{WorkDir: tree.WorkDir, Variables: installed.Variables(), Progress: d.progress}}
	s.cli.Engine = engine
	fromEnvironment, badArguments := module.ArgumentsFromEnvironment("init")
	s.initArgs = fromEnvironment
	s.backendHost = s.hostOfBackend(tree.Root, installed.Root)
	settings, badLock := lock.SettingsOf(tree, installed.Root, "")
	if s.File = settings.File; badLock == nil {
		s.locked, badLock = lock.Read(tree.Files(), tree.WorkDir, s.File)
	}

	return func(mod *module.Module) (module.Download, error) {
		c, err := evaluateCall(mod, func() *eval.Scope { return installed.Installing(mod.Parent) })
		switch {
		case err != nil && diag.FromError(err).Code == eval.CodeNotStatic:
			return module.Download{}, c.errorf(module.CodeNotInstalled, "%s is not installed\n"+
				"It cannot be downloaded, as its source or version is not known. %s", c.Address, diag.FromError(err).Detail)
		case err != nil:
			return module.Download{}, err
		case c.isSensitive:
			return module.Download{}, c.errorf(module.CodeNotInstalled, "%s is not installed\n"+
				"It is not downloaded, as its source or version is sensitive, and the engine would print it.", c.Address)
		case module.IsLocal(string(c.source)):
			return module.Download{Source: string(c.source)}, nil
		}
		if err := cmp.Or(badArguments, badLock); err != nil {
			return module.Download{}, c.errorf(diag.FromError(err).Code, "%s cannot be downloaded\n%s", c.Address,
				diag.FromError(err).Message())
		}
		found, err := d.get(s, c)
		if _, isExplained := errors.AsType[diag.Diagnostic](err); err != nil && !isExplained {
			err = c.unavailable(err)
		}
		if err != nil {
			return module.Download{}, err
		}
		return module.Download{Source: string(c.source), Version: found.entry.Version, Package: found.root, Subdir: found.subdir}, nil
	}, engine
}

// likelyEngine tells which engine module.FindCLI would find, without starting it.
func (d *Downloader) likelyEngine(tree *module.Tree) module.Engine {
	isOnPath := func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	}
	switch known := tree.Engine(); {
	case d.cli != "" && strings.Contains(filepath.Base(d.cli), "tofu"):
		return module.OpenTofu
	case d.cli != "":
		return module.Terraform
	case known != "":
		return known
	case !isOnPath("terraform") && isOnPath("tofu"):
		return module.OpenTofu
	}
	return module.Terraform
}

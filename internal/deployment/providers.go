package deployment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// patienceVariable says how long a provider may take to start, and to answer.
const patienceVariable = "GUARD_PROVIDER_TIMEOUT"

// Providers finds and runs the providers of all the deployments of one run. It is safe for concurrent use.
type Providers struct {
	ctx        context.Context
	pool       *plugin.Pool
	downloader Downloader
	// overrides has the folders of dev_overrides, by source address.
	overrides func() map[string]string
	// running is by the path of a binary, so that git is asked once about each.
	running cache.Cache[string, *plugin.Provider]
}

// NewProviders takes what gets the providers that are not installed, which can be nil. The caller must call Close.
func NewProviders(ctx context.Context, downloader Downloader) (*Providers, error) {
	patience, err := time.ParseDuration(cmp.Or(os.Getenv(patienceVariable), "1m"))
	if err != nil || patience <= 0 {
		return nil, diag.Errorf(diag.CodeInvalidArgument, "%s is not a duration\n"+
			`Set this environment variable to one such as "90s" or "5m", or unset it.`, patienceVariable)
	}
	return &Providers{ctx: ctx, pool: plugin.NewPool(ctx, patience), downloader: downloader, overrides: sync.OnceValue(devOverrides)}, nil
}

// Close ends the providers' processes.
func (p *Providers) Close() { p.pool.Close() }

// warmUp starts the providers that are installed for a folder, so that they are ready by the time its modules are read.
func (p *Providers) warmUp(files host.Files, dir string) {
	for address, version := range module.LockedProviders(files, dir) {
		_, _ = p.installed(dir, address, version) // Whoever needs the provider gets its error.
	}
}

var errNotInstalled = errors.New("it is not installed. Run init, or add -download")

// installed returns the provider that the engine would run in a folder. The version is empty if none is locked.
func (p *Providers) installed(dir, address, version string) (*plugin.Provider, error) {
	if own, isOverridden := p.overrides()[module.WithoutRegistry(address)]; isOverridden {
		own = module.Absolute(dir, own)
		return p.run(own, own, address, "")
	}
	for _, top := range dataDirsOf(dir) {
		if folder := plugin.PackageDir(filepath.Join(top, "providers"), address, version); folder != "" {
			return p.run(top, folder, address, version)
		}
	}
	return nil, errNotInstalled
}

// run starts the binary in a package's folder, which is in or below top. The version is empty for a dev_overrides.
func (p *Providers) run(top, folder, address, version string) (*plugin.Provider, error) {
	binary, err := plugin.BinaryIn(folder, address)
	if err != nil {
		return nil, err
	}
	return p.running.Get(binary, func() (*plugin.Provider, error) {
		if err := refuseTracked(p.ctx, top, binary); err != nil {
			return nil, err
		}
		if version == "" {
			return p.pool.Provider(binary, "")
		}
		return p.pool.Provider(binary, module.WithoutRegistry(address)+" "+version)
	})
}

// A ProviderRequest says which provider to download for a root module.
type ProviderRequest struct {
	// Dir has the dependency lock file, if there is one.
	Dir string
	// Source is as the modules write it. Locked is the version in the lock, or empty.
	Source, Locked string
}

// Provider returns the provider that a source address stands for in this deployment. It needs Options.Providers.
// Its error completes a sentence about the provider.
func (d *Deployment) Provider(source string) (*plugin.Provider, error) {
	return d.providers.Get(source, func() (*plugin.Provider, error) {
		if source == "hashicorp/terraform" || source == "terraform.io/builtin/terraform" {
			return plugin.Builtin, nil
		}
		locked, address := module.LockedProviders(d.Tree.Files(), d.Dir()), source
		if strings.Count(source, "/") < 2 {
			// The engine in use comes last, and so wins where the lock has the provider from both registries.
			for _, engine := range []module.Engine{module.OpenTofu, module.Terraform, d.Tree.Engine()} {
				if candidate := engine.RegistryHost() + "/" + source; locked[candidate] != "" {
					address = candidate
				}
			}
		}
		p := d.options.Providers
		provider, err := p.installed(d.Dir(), address, locked[address])
		if !errors.Is(err, errNotInstalled) || p.downloader == nil {
			return provider, err
		}
		folder, version, err := p.downloader.Provider(d.Tree, ProviderRequest{Dir: d.Dir(), Source: source, Locked: locked[address]})
		if err != nil {
			return nil, fmt.Errorf("it cannot be downloaded. %w", err)
		}
		return p.run(folder, folder, address, version)
	})
}

// HasProviders reports whether Provider may be called.
func (d *Deployment) HasProviders() bool { return d.options.Providers != nil }

// schema is the evaluator's view of the providers. The audit says why one has none.
func (d *Deployment) schema(source string, subject plugin.Subject) *plugin.Block {
	provider, err := d.Provider(source)
	if err != nil {
		return nil
	}
	schema, _ := provider.Schema(subject)
	return schema
}

// functions has none for the built-in provider, whose functions depend on the engine's release.
func (d *Deployment) functions(source string) (names []string, isKnown bool) {
	provider, err := d.Provider(source)
	if err != nil || provider == plugin.Builtin {
		return nil, false
	}
	schemas, err := provider.Schemas()
	if err != nil {
		return nil, false
	}
	return schemas.Types(plugin.Function), true
}

package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/store"
)

// A wantedProvider is what a root module asks for.
type wantedProvider struct {
	// address has the host of the engine's registry, unless the source names one.
	address string
	// constraint is the locked version, or else all the constraints of the modules.
	constraint string
	// hashes are those in the lock, with spaces between them.
	hashes string
}

// A providerCopy is a package in the cache.
type providerCopy struct{ folder, version string }

// packageName is the one entry in an item of the cache: the package's folder, or a link to it in a local mirror.
const packageName = "package"

// Provider implements deployment.Downloader.
func (d *Downloader) Provider(tree *module.Tree, request deployment.ProviderRequest) (folder, version string, err error) {
	wanted := wantedProvider{address: request.Source, constraint: cmp.Or(request.Locked, constraintsOn(tree, request.Source))}
	if strings.Count(request.Source, "/") < 2 {
		wanted.address = d.likelyEngine(tree).RegistryHost() + "/" + request.Source
	}
	wanted.hashes = strings.Join(module.LockedHashes(tree.Files(), request.Dir, wanted.address), " ")
	found, err := d.providers.Get(wanted, func() (providerCopy, error) { return d.getProvider(tree, request, wanted) })
	return found.folder, found.version, err
}

// constraintsOn joins what the modules of a tree demand of a provider's version.
func constraintsOn(tree *module.Tree, source string) string {
	var all []string
	for _, mod := range tree.Modules {
		for local, constraint := range mod.Config.ProviderConstraints {
			if module.WithoutRegistry(mod.Config.ProviderSource(local)) == module.WithoutRegistry(source) {
				all = append(all, constraint)
			}
		}
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), ", ")
}

func (d *Downloader) getProvider(tree *module.Tree, request deployment.ProviderRequest, wanted wantedProvider) (providerCopy, error) {
	origin, err := store.Open("providers", wanted.address)
	if err != nil {
		return providerCopy{}, unusableCache(err)
	}
	// Any other constraint can come to mean a newer version, so the engine has to resolve it again.
	exact := strings.TrimLeft(wanted.constraint, "= ")
	if _, err := version.NewVersion(exact); err != nil {
		exact = ""
	}
	if found, _ := findProvider(origin, exact, wanted.hashes); found.folder != "" {
		return found, nil
	}
	if err := d.beginDownloads(); err != nil {
		return providerCopy{}, err
	}
	release, err := origin.Hold(d.ctx)
	if err != nil {
		return providerCopy{}, unusableCache(err)
	}
	defer release()
	// Another run may have downloaded it meanwhile.
	if found, _ := findProvider(origin, exact, wanted.hashes); found.folder != "" {
		return found, nil
	}

	dir, err := os.MkdirTemp(host.RealPath(host.Disk, d.scratch), "")
	if err != nil {
		return providerCopy{}, err
	}
	// The engine takes a package from its plugin cache if it resolves the constraint as it did the last time.
	latest := "latest of " + wanted.constraint
	earlier, earlierItem := findProvider(origin, latest, "")
	if link := filepath.Join(dir, "cache", plugin.PackagePath(wanted.address, earlier.version)); earlier.folder != "" && exact == "" {
		_ = errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(earlier.folder, link)) // Without it, it downloads.
	}
	got, hashes, err := d.initProvider(dir, tree, request, wanted)
	if err != nil {
		return providerCopy{}, err
	}
	item := store.Item{Digest: earlierItem.Digest, Facts: map[string]string{"version": got.version, "hashes": hashes}}
	if got.folder != earlier.folder {
		item.Digest, err = origin.Add(func(draft string) error {
			kept := filepath.Join(draft, packageName)
			if !module.IsBelow(dir, got.folder) {
				// The engines only link to a package that is a folder on this machine.
				return errors.Join(os.Mkdir(draft, 0o700), os.Symlink(got.folder, kept))
			}
			return errors.Join(os.Mkdir(draft, 0o700), os.CopyFS(kept, os.DirFS(got.folder)))
		})
	}
	if err == nil {
		err = errors.Join(origin.Remember(got.version, item), origin.Remember(latest, item))
	}
	if found, _ := findProvider(origin, got.version, ""); found.folder != "" {
		return found, nil
	}
	return providerCopy{}, unusableCache(err)
}

// findProvider has no folder unless the cache has the package intact. Where a lock has hashes, the engine must have
// verified the package against one of them.
func findProvider(origin *store.Origin, key, hashes string) (providerCopy, store.Item) {
	item, isCached := origin.Find(key)
	dir, _ := origin.Dir(item) // Find has just read it.
	folder, err := filepath.EvalSymlinks(filepath.Join(dir, packageName))
	isKnown := func(hash string) bool { return slices.Contains(strings.Fields(item.Facts["hashes"]), hash) }
	if !isCached || err != nil || hashes != "" && !slices.ContainsFunc(strings.Fields(hashes), isKnown) {
		return providerCopy{}, store.Item{}
	}
	return providerCopy{folder, item.Facts["version"]}, item
}

// initProvider has the engine install one provider in dir, with the user's mirrors and credentials, and check it against
// the root module's lock. It returns the package's real folder, and the hashes that the engine has recorded.
func (d *Downloader) initProvider(
	dir string, tree *module.Tree, request deployment.ProviderRequest, wanted wantedProvider,
) (got providerCopy, hashes string, err error) {
	cli, err := d.engines.Get(request.Dir, func() (module.CLI, error) { return module.FindCLI(d.ctx, request.Dir, d.cli) })
	if err != nil {
		return got, "", err
	}
	requirement := map[string]cty.Value{"source": cty.StringVal(wanted.address)}
	if wanted.constraint != "" {
		requirement["version"] = cty.StringVal(wanted.constraint)
	}
	config := hclwrite.NewEmptyFile()
	config.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil).Body().
		SetAttributeValue("wanted", cty.ObjectVal(requirement))
	lock, _ := host.ReadFile(tree.Files(), filepath.Join(request.Dir, module.ProviderLock)) // An empty one locks nothing.
	err = errors.Join(os.WriteFile(filepath.Join(dir, "main.tf"), config.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, module.ProviderLock), lock, 0o600), os.MkdirAll(filepath.Join(dir, "cache"), 0o700))
	if err != nil {
		return got, "", err
	}

	_, _ = fmt.Fprintf(d.progress, "Getting the provider %s...\n", strings.TrimSpace(request.Source+" "+wanted.constraint))
	// The engines pass over their plugin cache for a provider that the lock lacks, unless they are told to trust it.
	trustsCache := "0"
	if request.Locked == "" {
		trustsCache = "1"
	}
	var stdout, stderr strings.Builder
	err = program.Run(d.ctx, cli.Path, program.Command{
		Dir: request.Dir, Args: []string{"-chdir=" + dir, "init", "-backend=false", "-input=false", "-no-color"},
		Stdout: &stdout, Stderr: &stderr,
		Env: append(os.Environ(), "TF_DATA_DIR=data", "TF_CLI_ARGS=", "TF_CLI_ARGS_init=", "TF_WORKSPACE=",
			"TF_PLUGIN_CACHE_DIR="+filepath.Join(dir, "cache"), "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE="+trustsCache),
	})
	if errors.Is(err, program.ErrFailed) {
		err = errors.New(complaintIn(stderr.String()))
	}
	if err != nil {
		return got, "", err
	}
	got.version = module.LockedProviders(host.Disk, dir)[wanted.address]
	got.folder, err = filepath.EvalSymlinks(filepath.Join(dir, "data", "providers", plugin.PackagePath(wanted.address, got.version)))
	return got, strings.Join(module.LockedHashes(host.Disk, dir, wanted.address), " "), err
}

func unusableCache(cause error) error {
	return fmt.Errorf("The cache cannot be used: %w. To move it, set %s", cause, store.DirVariable) //nolint:staticcheck // It is a sentence of a detail.
}

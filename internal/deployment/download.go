package deployment

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Downloader gets the modules that are not installed. The package install has one, which the command passes down.
type Downloader interface {
	// For returns what gets the modules of a deployment, by its inputs and its lock, and the engine that would do so.
	// The deployment has only the modules that are installed.
	For(installed *Deployment) (module.Fetch, module.Engine)
	// Provider returns the folder of a provider's package, and its version. The tree has the constraints on that.
	Provider(tree *module.Tree, request ProviderRequest) (folder, version string, err error)
}

// downloadedTrees are the trees that the deployments of one root module have. Most have the same, but a source or a
// version can depend on a variable.
type downloadedTrees struct {
	installed *module.Tree
	// last is the latest deployment that needed a tree of its own, and answers what each of its calls got.
	last    *Deployment
	answers []answer
}

type answer struct {
	call     *module.Module
	download module.Download
	failure  string
}

func ask(fetch module.Fetch, call *module.Module) (answer, error) {
	download, err := fetch(call)
	return answer{call, download, fmt.Sprint(err)}, err
}

// open returns the deployment with these options, and with its modules downloaded.
func (t *downloadedTrees) open(options Options) *Deployment {
	installed := Of(t.installed, options)
	fetch, engine := options.Downloader.For(installed)
	options.LikelyEngine = cmp.Or(options.LikelyEngine, engine)
	differs := func(earlier answer) bool {
		now, _ := ask(fetch, earlier.call) // The answer has the error's text.
		return now != earlier
	}
	if t.last != nil && !slices.ContainsFunc(t.answers, differs) {
		same := Of(t.last.Tree, options)
		same.Graph = t.last.Graph
		return same
	}

	var answers []answer
	tree, err := t.installed.WithDownloads(func(call *module.Module) (module.Download, error) {
		got, err := ask(fetch, call)
		answers = append(answers, got)
		return got.download, err
	}, cmp.Or(t.installed.Engine(), options.LikelyEngine))
	if err != nil {
		installed.Unreadable = append(installed.Unreadable, diag.FromError(err))
		return installed
	}
	t.last, t.answers = Of(tree, options), answers
	return t.last
}

// Installing returns the values that a source can use in a module of a tree which is still being read, given the
// inputs of this deployment.
func (d *Deployment) Installing(mod *module.Module) *eval.Scope {
	tree := *d.Tree
	tree.Root = mod.Root()
	return Of(&tree, d.options).Root.Installing().Of(mod)
}

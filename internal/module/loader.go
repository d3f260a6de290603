package module

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

const initAdvice = "Run terraform init or tofu init in the root module, with the same TF_DATA_DIR as now."

// A loader walks the calls from the root, as one engine sees them.
type loader struct {
	workDir  string
	manifest manifest
	engine   engine
	// configs has each folder by its path without symbolic links.
	configs map[string]*Config
	// modules has all that were read, also after an error.
	modules []*Module
	// tofuFile is the first file met that only OpenTofu reads.
	tofuFile string
}

func newLoader(workDir string, installed manifest, as engine) *loader {
	return &loader{workDir: workDir, manifest: installed, engine: as, configs: map[string]*Config{}}
}

func (l *loader) load(rootKey string) (*Tree, error) {
	root := &Module{Key: rootKey, Installed: Installed{Dir: "."}}
	if rootKey != "" {
		root.Installed = l.manifest[rootKey]
	}
	root.Path = absolute(l.workDir, root.Installed.Dir)
	if err := l.visit(root); err != nil {
		return nil, err
	}
	return &Tree{WorkDir: l.workDir, Root: root, Modules: l.modules}, nil
}

// visit ends on a module that calls itself too, since each level needs an entry of its own in the manifest.
func (l *loader) visit(module *Module) (err error) {
	if module.Config, err = l.config(module); err != nil {
		return err
	}
	l.modules = append(l.modules, module)
	for _, name := range slices.Sorted(maps.Keys(module.Config.Calls)) {
		child, err := l.child(module, module.Config.Calls[name])
		if err != nil {
			return err
		}
		module.Children = append(module.Children, child)
		if err := l.visit(child); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) child(parent *Module, call *Call) (*Module, error) {
	child := &Module{
		Address: strings.TrimPrefix(parent.Address+".module."+call.Name, "."),
		Key:     strings.TrimPrefix(parent.Key+"."+call.Name, "."),
		Parent:  parent,
		Call:    call,
	}
	var listed bool
	if child.Installed, listed = l.manifest[child.Key]; !listed {
		return nil, diag.Errorf(CodeNotInstalled, "%s is not installed\n%s", child.Address, initAdvice).At(call.Range).About(child.Address)
	}
	if call.Source.Literal && localSourceDiffers(call.Source.Text, child.Installed.Source) {
		return nil, diag.Errorf(CodeNotInstalled, "The source of %s has changed since it was installed\n%s", child.Address, initAdvice).
			At(call.Range).About(child.Address)
	}
	child.Path = absolute(l.workDir, child.Installed.Dir)
	return child, nil
}

// localSourceDiffers leaves two remote sources alone, as the manifest spells those in its own way.
func localSourceDiffers(written, installed string) bool {
	clean := func(source string) string { return path.Clean(strings.ReplaceAll(source, `\`, "/")) }
	return (IsLocal(written) || IsLocal(installed)) && clean(written) != clean(installed)
}

func (l *loader) config(module *Module) (*Config, error) {
	resolved, err := filepath.EvalSymlinks(module.Path)
	if config, parsed := l.configs[resolved]; parsed {
		return config, nil
	}
	var found folder
	if err == nil {
		found, err = listFolder(module.Path, l.engine)
	}
	if l.tofuFile == "" && found.tofuFile != "" {
		l.tofuFile = path.Join(module.Installed.Dir, found.tofuFile)
	}
	switch {
	case err != nil && module.Parent == nil:
		return nil, diag.Errorf(CodeUnreadable, "The working directory cannot be read\n%v", err)
	case err != nil:
		return nil, diag.Errorf(CodeNotInstalled, "The folder of %s cannot be read\n%v\n\n%s", module.Address, err, initAdvice)
	case module.Parent == nil && len(found.primary) == 0:
		return nil, diag.Errorf(CodeUnreadable, "The working directory holds no configuration\nThere is no .tf file in %s. Run this in a root module.", module.Path)
	}

	config, err := readConfig(module.Path, module.Installed.Dir, found)
	if err == nil {
		l.configs[resolved] = config
	}
	return config, err
}

package deployment

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// This file has what a comparison of two revisions of a repository needs.

// Empty returns a deployment that has nothing, for a comparison with one that is new.
func Empty(dir string) *Deployment {
	// A folder with one empty file cannot fail to be read.
	files := host.Memory(map[string][]byte{filepath.Join(dir, emptyFile): {}}, nil)
	opened, _ := OpenAuthored(dir, Options{Files: files, Recipes: true, isEmpty: true})
	return opened
}

// IsEmpty reports whether the deployment is from Empty.
func (d *Deployment) IsEmpty() bool { return d.options.isEmpty }

// LacksModule reports whether the deployment is a unit whose module could not be had.
func (d *Deployment) LacksModule() bool { return d.options.lacksModule }

// InMemory returns the deployment with the patches that it declares, given one as its authors wrote it. What guard patch
// has left on disk is for one revision only.
func (d *Deployment) InMemory() *Deployment {
	if patched, _ := patch.InMemory(d.Tree, d.Variables()); patched != d.Tree { // The audit reports what is refused.
		return Of(patched, d.options)
	}
	return d
}

// WithOtherModules opens the root module again as if init had not installed some calls, given by their addresses, and
// with another downloader.
func (d *Deployment) WithOtherModules(notInstalled []string, downloader Downloader) (*Deployment, error) {
	options := d.options
	options.notInstalled, options.Downloader = notInstalled, downloader
	return OpenAuthored(d.Tree.WorkDir, options)
}

// Original returns the absolute path of the file that the root module reads under a name. In a unit, that can be one
// which Terragrunt copies from the unit's folder.
func (d *Deployment) Original(name string) string {
	if unit := d.Definition.Unit; unit != nil && !filepath.IsAbs(name) {
		return unit.Place(hcl.Range{Filename: name}).Filename
	}
	return module.Absolute(d.Tree.WorkDir, name)
}

// LooksDeployed is false for a sample, and for what may be a module that nobody calls. It takes the deployment's name.
func (d *Deployment) LooksDeployed(name string) bool {
	config := d.Tree.Root.Config
	found, _ := d.backend()
	switch {
	case d.Definition.Origin >= Declared:
		return true
	case IsSample(name) || len(config.Symbols(addrs.Managed))+len(config.Calls) == 0:
		return false
	}
	return d.Definition.Origin == Discovered || found.at.Filename != "" || len(config.Providers) > 0 ||
		len(d.Root.UnsetVariables()) == 0 && !hasWord(name, []string{"module", "modules"})
}

// IsBackendFile reports whether a path from a root module is such as those of the files for -backend-config, as
// backend.hcl, env/prod.tfbackend and backends/prod.conf are.
func IsBackendFile(name string) bool {
	words, base := []string{"backend", "backends", "tfbackend"}, filepath.Base(name)
	hasSettings := slices.Contains([]string{".hcl", ".conf", ".config", ".tfvars"}, filepath.Ext(name)) && base != roots.UnitFile && base[0] != '.'
	return strings.Count(filepath.ToSlash(name), "/") < 2 && module.KindOf(base) != module.ConfigKind &&
		(hasWord(base, words) || hasSettings && hasWord(filepath.Dir(name), words))
}

// Opposite returns the settings for one side of a comparison, given what opens a root module on the other side.
//
// A variables file is a deployment only if it sets a variable. But where prod.tfvars gets its first line, or its only
// variable is removed, production exists before and after. So with these settings it need set one on just either side.
func (s *Settings) Opposite(open func(dir string) (*Deployment, error)) *Settings {
	paired := *s
	paired.setsVariableOpposite = func(dir, name string) bool {
		other, err := open(dir)
		if err != nil {
			return false
		}
		_, missing := other.Tree.Files().Stat(filepath.Join(dir, name))
		return missing == nil && len(other.Tree.Root.Config.Variables) > 0 && setsVariable(other.Tree, name)
	}
	return &paired
}

// AsOf returns the settings of an earlier revision, given its files and the working directory. To declare or to exclude
// a deployment changes nothing of what is deployed, so what only the later settings say holds for the earlier ones too.
func (s *Settings) AsOf(files host.Files, workDir string) *Settings {
	earlier, problems := ReadSettings(files, workDir)
	if len(problems) > 0 || earlier.Dir == "" {
		earlier = &Settings{declared: map[string][]Definition{}}
	}
	earlier.Dir, earlier.exclude = cmp.Or(s.Dir, earlier.Dir), s.exclude
	for dir, definitions := range s.declared {
		had := slices.DeleteFunc(slices.Clone(definitions), func(definition Definition) bool {
			return slices.ContainsFunc(definition.Inputs, func(input eval.Option) bool {
				_, missing := files.Stat(module.Absolute(dir, input.VarFile))
				return missing != nil
			})
		})
		if earlier.declared[dir] == nil && len(had) > 0 && HoldsConfiguration(files, dir) {
			earlier.declared[dir] = had
		}
	}
	return earlier
}

// DiffersFor reports whether two settings give one of a root module's deployments other inputs.
func (s *Settings) DiffersFor(other *Settings, dir, label string) bool {
	describe := func(settings *Settings) (texts []string) {
		for _, definition := range settings.declared[dir] {
			if definition.Label != label {
				continue
			}
			texts = append(texts, definition.Workspace)
			for _, input := range definition.Inputs {
				if texts = append(texts, input.VarFile); input.Given != nil {
					value, _ := eval.Literal(input.Given.Expr)
					texts = append(texts, input.Given.Name, value.GoString())
				}
			}
		}
		return texts
	}
	return !slices.Equal(describe(s), describe(other))
}

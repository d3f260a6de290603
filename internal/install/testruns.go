package install

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// resolveTestRuns gives the modules of test runs the packages of r, wherever they ask for the same ones. The engine
// would download the newest versions for them, also where a run only calls the root module through an example.
// Other packages are left to the engine. It returns an error for each of those that a vendored copy rules out.
func (s *session) resolveTestRuns(r *resolution) diag.Diagnostics {
	var found diag.Diagnostics
	for _, name := range s.testFiles() {
		for _, run := range s.runsIn(name) {
			choose := func(c call) (*packageCopy, error) {
				p, err := s.sameAsIn(r, c)
				if p == nil && err == nil {
					err = run.errorf(CodeVendorOutdated, "A module of the test run %q is not in %s\n"+
						"It comes from %s, which is not locked in a version that the run allows. "+
						"To lock and vendor it, call it from the configuration too, with count = 0, and run guard upgrade. "+
						"To download it, run terraform get or tofu get before guard init.",
						run.Call.Name, vendorDir, c.source.Parse())
				}
				if err != nil && s.vendored != nil && !s.isListed(c) {
					found = append(found, diag.FromError(err).At(run.Call.Range))
				}
				return p, err
			}
			if resolved := s.resolveTestRun(run, choose); resolved != nil {
				r.testRuns = append(r.testRuns, resolved)
			}
		}
	}
	return found
}

// resolveTestRun returns nil if the run's own module cannot be had or read.
func (s *session) resolveTestRun(run call, choose func(call) (*packageCopy, error)) *resolution {
	var p *packageCopy
	listed := module.Installed{Source: string(run.source), Dir: module.InstalledDir(s.WorkDir, ".", string(run.source))}
	if !module.IsLocal(listed.Source) {
		var err error
		if p, err = choose(run); err != nil {
			return nil
		}
		listed = s.listed(run, p)
	}
	resolved, err := s.resolveTree(choose, func(locate module.Locator) (*module.Tree, error) {
		return s.reader.From(run.Key, listed.Dir, locate)
	})
	if err != nil {
		return nil
	}
	if resolved.tree.Root.Installed = listed; p != nil {
		resolved.packages[""] = p
	}
	return resolved
}

// sameAsIn provides the package of r that fits a call of a test run, or nil if there is none.
func (s *session) sameAsIn(r *resolution, c call) (*packageCopy, error) {
	var same *packageCopy
	for _, mod := range r.tree.Modules {
		p := r.packages[mod.Address]
		if p == nil || p.entry.Source != c.source.Parse().String() || !module.Allows(c.constraint, p.entry.Version) {
			continue
		}
		// Where several versions are locked, a run that calls the root module gets that of the same block.
		if same == nil || strings.HasSuffix(c.Key, "."+mod.Key) {
			same = p
		}
	}
	switch {
	case same == nil:
		return nil, nil
	case module.IsBelow(s.scratch, same.root):
		return cmp.Or(s.installedAs(c.Key, same.entry), same), nil
	default:
		// The installed package may be patched, so it cannot be copied.
		return s.obtain(c, same.entry)
	}
}

// isListed reports whether the engine has installed a call's module already, and so will download nothing for it.
func (s *session) isListed(c call) bool {
	listed, exists := s.manifest[c.Key]
	return exists && source.Parse(listed.Source).String() == c.source.Parse().String() &&
		module.Allows(c.constraint, listed.Version)
}

// testDirectory returns the folder in which init looks for tests, besides the root module.
func (s *session) testDirectory() string {
	return cmp.Or(s.initArgs.Value("test-directory"), module.DefaultTestDir)
}

// testFiles lists the test files that the engine reads.
func (s *session) testFiles() []string {
	if s.noEngine != nil || !s.cli.AtLeast("1.6") {
		return nil
	}
	as := s.cli.Engine
	if !s.cli.AtLeast("1.8") {
		as = module.Terraform // OpenTofu had no files of its own yet.
	}
	return module.ReadBy(as, module.TestKind, module.TestFiles(host.Disk, s.WorkDir, s.testDirectory()))
}

// runsIn returns the module blocks of a test file's runs. It leaves what it cannot read for the engine to report.
func (s *session) runsIn(name string) []call {
	file, err := module.ReadTestFile(host.Disk, s.WorkDir, name)
	if err != nil {
		return nil
	}

	// The engines remove only this extension from the key.
	prefix := "test." + strings.ReplaceAll(strings.TrimSuffix(name, ".tftest.hcl"), "/", ".") + "."
	var calls []call
	for _, run := range file.Runs {
		name, written := run.Labels[0], run.Argument("module", "source").Literal()
		if written == "" || !hclsyntax.ValidIdentifier(name) {
			continue
		}
		called := &module.Module{Key: prefix + name, Address: "run." + name, Call: &module.Call{}}
		called.Call.Name, called.Call.Range = name, run.Module.Range
		calls = append(calls, call{
			Module: called, source: source.Written(written), constraint: run.Argument("module", "version").Literal(),
		})
	}
	return calls
}

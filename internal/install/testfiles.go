package install

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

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

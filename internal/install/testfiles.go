package install

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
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
	as := s.cli.Kind
	if !s.cli.AtLeast("1.8") {
		as = module.Terraform // OpenTofu had no files of its own yet.
	}
	return module.ReadBy(as, module.TestKind, module.TestFiles(s.WorkDir, s.testDirectory()))
}

// runsIn returns the module blocks of a test file's runs. It leaves what it cannot read for the engine to report.
func (s *session) runsIn(name string) []call {
	content, err := eval.ReadRegularFile(s.WorkDir, name)
	if err != nil {
		return nil
	}
	parsed, err := module.ParseFile(name, content)
	if err != nil {
		return nil
	}
	var file struct {
		Runs []struct {
			Name   string `hcl:"name,label"`
			Module *struct {
				Source  string    `hcl:"source"`
				Version string    `hcl:"version,optional"`
				Range   hcl.Range `hcl:",def_range"`
			} `hcl:"module,block"`
			Rest hcl.Body `hcl:",remain"`
		} `hcl:"run,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	_ = gohcl.DecodeBody(parsed.Body, nil, &file) // The runs that are well formed are decoded in any case.

	// The engines remove only this extension from the key.
	prefix := "test." + strings.ReplaceAll(strings.TrimSuffix(name, ".tftest.hcl"), "/", ".") + "."
	var calls []call
	for _, run := range file.Runs {
		if block := run.Module; block != nil && block.Source != "" && hclsyntax.ValidIdentifier(run.Name) {
			called := &module.Module{Key: prefix + run.Name, Address: "run." + run.Name, Call: &module.Call{}}
			called.Call.Name, called.Call.Range = run.Name, block.Range
			calls = append(calls, call{Module: called, source: source.Written(block.Source), constraint: block.Version})
		}
	}
	return calls
}

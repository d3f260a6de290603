package module

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// DefaultTestDir is where the engines look for tests, besides the root module.
const DefaultTestDir = "tests"

// TestFiles lists the test files that either engine reads, relative to workDir and with forward slashes.
func TestFiles(files host.Files, workDir, testDir string) []string {
	var names []string
	for _, folder := range slices.Compact([]string{".", path.Clean(filepath.ToSlash(testDir))}) {
		entries, _ := files.ReadDir(Absolute(workDir, folder)) // Most modules have no tests folder.
		for _, entry := range entries {
			if KindOf(entry.Name()) == TestKind && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, path.Join(folder, entry.Name()))
			}
		}
	}
	return names
}

// A TestFile is a file of the test command.
type TestFile struct {
	// Variables has the values that all its runs share.
	Variables map[string]*Argument
	Runs      []TestRun
}

// A TestRun is a run block.
type TestRun struct {
	*Nested

	// Variables has the run's own values, and those of its file that it does not replace.
	Variables map[string]*Argument
	// Module is the block that names the module under test. It is nil where the run tests the root module.
	Module *Nested
}

// ReadTestFile reads one of TestFiles. It leaves out blocks that are malformed, which the engines refuse.
func ReadTestFile(files host.Files, workDir, name string) (*TestFile, error) {
	content, err := ReadRegularFrom(files, Absolute(workDir, name))
	if err != nil {
		return nil, diag.Errorf(CodeUnreadable, "The test file %s cannot be read\nThe cause: %v.", name, err)
	}
	f, err := ParseFile(name, content)
	if err != nil {
		return nil, err
	}
	top, _, _ := f.Body.PartialContent(&hcl.BodySchema{
		Blocks: []hcl.BlockHeaderSchema{{Type: "variables"}, {Type: "run", LabelNames: []string{"name"}}},
	})
	file := &TestFile{Variables: map[string]*Argument{}}
	for _, block := range top.Blocks.OfType("variables") {
		maps.Copy(file.Variables, f.readBlock(block).Arguments)
	}
	for _, block := range top.Blocks.OfType("run") {
		run := TestRun{
			Nested:    &Nested{Body: f.readBlock(block), Type: block.Type, Labels: block.Labels, Range: block.DefRange},
			Variables: maps.Clone(file.Variables),
		}
		for _, variables := range run.Blocks("variables") {
			maps.Copy(run.Variables, variables.Arguments)
		}
		for _, called := range run.Blocks("module") {
			run.Module = called
		}
		file.Runs = append(file.Runs, run)
	}
	return file, nil
}

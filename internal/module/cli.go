package module

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/mattn/go-shellwords"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

// A CLI is the program of an engine, as it is installed on this machine.
type CLI struct {
	// Path is absolute.
	Path    string
	Engine  Engine
	Version *version.Version
}

// FindCLI returns the program at path, if that is not empty. Otherwise it looks on PATH for the engine that GUARD_ENGINE
// names, or else for the one that last ran init in workDir, or else for either.
func FindCLI(ctx context.Context, workDir, path string) (CLI, error) {
	candidates := []string{path}
	if path == "" {
		engine, err := EngineFromEnvironment()
		if err != nil {
			return CLI{}, err
		}
		switch cmp.Or(engine, lastUsed(workDir)) {
		case Terraform:
			candidates = []string{"terraform"}
		case OpenTofu:
			candidates = []string{"tofu"}
		default:
			candidates = []string{"terraform", "tofu"}
		}
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return identify(ctx, workDir, found)
		}
	}
	return CLI{}, diag.Errorf(CodeUnknownEngine, "Guard cannot find %s\n"+
		"Put it on PATH, give its path with -cli, or choose the other engine with GUARD_ENGINE.", diag.Choices(candidates))
}

func lastUsed(workDir string) Engine {
	// OpenTofu's view has every file that could tell. A configuration that cannot be read is the engine's to report.
	tree, err := LoadWith(workDir, Options{Partial: true, Outdated: true, Engine: OpenTofu})
	if err != nil {
		return ""
	}
	return tree.Engine()
}

// identify runs in the working directory, since a version manager can choose a version by it.
func identify(ctx context.Context, workDir, path string) (CLI, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return CLI{}, err
	}
	command := exec.CommandContext(ctx, path, "version")
	command.Dir, command.Env = workDir, append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_CLI_ARGS=", "TF_CLI_ARGS_version=")
	output, _ := command.Output() // A failure shows as output without a version.
	for line := range strings.Lines(string(output)) {
		name, number, _ := strings.Cut(strings.TrimSpace(line), " v")
		engine := Engine(strings.ToLower(name))
		parsed, err := version.NewVersion(number)
		if err == nil && (engine == Terraform || engine == OpenTofu) {
			return CLI{Path: path, Engine: engine, Version: parsed}, nil
		}
	}
	return CLI{}, diag.Errorf(CodeUnknownEngine, "%s is neither Terraform nor OpenTofu\nIts version command does not name either.", path)
}

// AtLeast reports whether the engine's version is the given release or a later one. A pre-release counts as its release.
func (c CLI) AtLeast(release string) bool {
	return c.Version.Core().GreaterThanOrEqual(version.Must(version.NewVersion(release)))
}

// ArgumentsFromEnvironment returns what the engine puts before the arguments of a command, in the engine's order.
func ArgumentsFromEnvironment(command string) (program.Arguments, error) {
	var all program.Arguments
	for _, name := range []string{"TF_CLI_ARGS_" + command, "TF_CLI_ARGS"} {
		// This is the engines' parser. Without options it expands nothing.
		words, err := new(shellwords.Parser).Parse(os.Getenv(name))
		if err != nil {
			return nil, diag.Errorf(diag.CodeInvalidArgument, "%s cannot be split into arguments\n"+
				"Close each quote in this environment variable, and put quotes around parentheses.", name)
		}
		all = append(all, words...)
	}
	return all, nil
}

package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/program"
)

// installFlags returns a command's own flags, followed by those that runInstall reads.
func installFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, []cli.Flag{fileFlag()}, variableFlags(), []cli.Flag{cliFlag(), formatFlag()})
}

// An installer is one of the commands of the package install.
type installer func(context.Context, install.Request) (install.Result, diag.Diagnostics)

// runInstall runs an installer and reports its result. engineArgs are the arguments that go to the engine's init.
func runInstall(ctx context.Context, command *cli.Command, engineArgs []string, run installer) error {
	request, err := installRequest(command, engineArgs)
	if err != nil {
		return err
	}
	ctx, stop := program.WithInterrupts(ctx)
	defer stop()
	result, found := run(ctx, request)
	return report(command, describeInstall(result, found), inWorkDir(command, found))
}

func installRequest(command *cli.Command, engineArgs []string) (install.Request, error) {
	variables, err := variablesOfInit(command)
	// With -recursive, a file is relative to each root, which checks it.
	if err == nil && !command.Bool("recursive") {
		err = checkVariables(command, variables)
	}
	root := command.Root()
	request := install.Request{
		WorkDir: workDir(command), CLI: command.String("cli"), File: command.String("file"),
		Variables: variables, InitArgs: engineArgs,
		Stdout: root.Writer, Stderr: root.ErrWriter, Progress: printableWriter{root.ErrWriter},
	}
	// Standard output carries one format: guard's, or the engine's JSON.
	if !printsText(command) {
		request.Stdout = root.ErrWriter
	} else if slices.Contains(engineArgs, "-json") {
		root.Writer = root.ErrWriter
	}
	return request, err
}

// describeInstall says what a command did. For one that failed, it only sums up what was compared.
func describeInstall(result install.Result, found diag.Diagnostics) string {
	if found.HasErrors() {
		return result.Closing
	}
	if result.Closing != "" {
		result.Summary = slices.Insert(result.Summary, 0, result.Closing)
	}
	if result.Patches.Blocks > 0 || result.Patches.Changed {
		result.Summary = append(result.Summary, describePatches(result.Patches))
	}
	return strings.Join(result.Summary, "\n")
}

// reportOptions returns how to present the changes between versions.
func reportOptions(command *cli.Command) compare.Options {
	return compare.Options{Check: command.Bool("check"), Affected: command.Bool("affected"), Fold: printsText(command)}
}

// A printableWriter takes whole lines, in which a package's file names could otherwise control the terminal.
type printableWriter struct{ out io.Writer }

func (w printableWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.out, format.Printable(string(line)))
	return len(line), err
}

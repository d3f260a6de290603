// Package cli is the guard command. It turns flags into one call of a domain package, and prints the diagnostics.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// An exitCode is the error of a command that has already printed why it failed.
type exitCode int

const (
	exitFailed exitCode = 1
	exitUsage  exitCode = 2
)

func (code exitCode) Error() string { return fmt.Sprintf("exit code %d", int(code)) }

// Run runs the command line args, which begins with the program's name, and returns the exit code.
func Run(ctx context.Context, version string, args []string) int {
	cli.HelpPrinter = func(w io.Writer, _ string, command any) { writeHelp(w, command.(*cli.Command)) }
	cli.VersionPrinter = printVersion

	root := newRoot(programName(args[0]), version, commands())
	err := root.Run(ctx, args)
	if err == nil {
		return 0
	}
	if code, printed := errors.AsType[exitCode](err); printed {
		return int(code)
	}
	_, _ = fmt.Fprintf(root.ErrWriter, "Error: %s\n", format.Printable(err.Error()))
	return int(exitFailed)
}

// programName is the name to use in help: guard, unless the user ran the provider's file.
func programName(path string) string {
	const provider = "terraform-provider-guard"
	if strings.HasPrefix(filepath.Base(path), provider) {
		return provider
	}
	return "guard"
}

func newRoot(name, version string, commands []*cli.Command) *cli.Command {
	root := &cli.Command{
		Name:      name,
		Version:   version,
		ArgsUsage: "COMMAND",
		Description: "Guard finds mistakes in Terraform and OpenTofu configurations before an apply does.\n" +
			"The same program is the guard provider. With -debug, it serves the provider for a debugger.",
		Flags:    globalFlags(),
		Commands: commands,
		Action:   showHelp,
		// The flags after a mistyped command are not the root's, and must not hide the suggestion.
		StopOnNthArg:                    new(1),
		HideHelpCommand:                 true,
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: configureCompletionCommand,
		// By default the library ends the process itself.
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	_ = root.Walk(applyConventions)
	return root
}

// applyConventions gives a command the behavior that all of guard's commands share. It never fails.
func applyConventions(command *cli.Command) error {
	// A comma is part of a value, as in -ignore '*.{zip,log}'.
	command.DisableSliceFlagSeparator = true
	command.ShellComplete = complete
	command.OnUsageError = func(_ context.Context, command *cli.Command, err error, _ bool) error {
		return usageErrorf(command, "%s", describeUsageError(command, err))
	}
	// The library calls this for -help beside an argument.
	command.CommandNotFound = func(_ context.Context, command *cli.Command, _ string) {
		writeHelp(command.Root().Writer, command)
	}

	action := command.Action
	command.Action = func(ctx context.Context, command *cli.Command) error {
		if stray := command.Args().First(); command.ArgsUsage == "" && command.Args().Present() {
			return usageErrorf(command, "%s is not an option%s", quoteArgument(command, stray), suggestOption(command, stray))
		}
		err := checkEnvironment(command)
		if err == nil && command.Args().Present() {
			err = checkVariables(command, varOptions(command))
		}
		if err == nil {
			err = action(ctx, command)
		}
		if _, printed := errors.AsType[exitCode](err); err == nil || printed {
			return err
		}
		return report(command, "", inWorkDir(command, diag.Diagnostics{diag.FromError(err)}))
	}
	return nil
}

// usageErrorf prints what is wrong with the command line and the command's help, and returns exit code 2.
func usageErrorf(command *cli.Command, message string, args ...any) error {
	stderr := command.Root().ErrWriter
	_, _ = fmt.Fprintf(stderr, "Error: %s\n\n", format.Printable(fmt.Sprintf(message, args...)))
	writeHelp(stderr, command)
	return exitUsage
}

package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// report prints the diagnostics of one or more root modules in the chosen format, and returns exit code 1 if any is
// an error. It prints notes too, so a command leaves out those that the user did not ask for. Call it once in a run.
//
// Text goes to standard error, and is followed by the closing line, if there is one, on standard output.
// Any other format goes alone to standard output.
func report(command *cli.Command, closing string, roots ...format.Root) error {
	return reportWith(command, format.Options{}, closing, roots...)
}

// reportWith is report with the options that only some commands have.
func reportWith(command *cli.Command, options format.Options, closing string, roots ...format.Root) error {
	program := command.Root()
	out := program.Writer
	if printsText(command) {
		out = program.ErrWriter
	}
	options.Format, options.Color, options.Version = chosenFormat(command), usesColor(command, out), program.Version
	if options.Closing = closing; printsText(command) && options.Review != nil {
		if err := format.WriteOverview(program.Writer, options.Review); err != nil {
			return err
		}
	}
	if err := format.Write(out, options, roots...); err != nil {
		return err
	}
	if printsText(command) && closing != "" {
		if _, err := fmt.Fprintln(program.Writer, format.Printable(closing)); err != nil {
			return err
		}
	}
	if hasErrors(roots) {
		return exitFailed
	}
	return nil
}

func hasErrors(roots []format.Root) bool {
	return slices.ContainsFunc(roots, func(root format.Root) bool { return root.Diagnostics.HasErrors() })
}

// inWorkDir is the argument of report for a command that has one root module.
func inWorkDir(command *cli.Command, diagnostics diag.Diagnostics) format.Root {
	return format.Root{Dir: workDir(command), Diagnostics: diagnostics}
}

func chosenFormat(command *cli.Command) format.Format {
	return cmp.Or(format.Format(command.String("format")), format.Text)
}

// printsText reports whether standard output is for a person. If not, nothing but report may write to it.
func printsText(command *cli.Command) bool { return chosenFormat(command) == format.Text }

func usesColor(command *cli.Command, out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) &&
		!command.Bool("no-color") && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

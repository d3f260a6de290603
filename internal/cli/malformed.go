package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// isPlainWord reports whether a message may repeat an argument that guard does not understand. It must be spelled like
// the name of an option or a command, and cannot be the rest of a value that the shell has split, as in -var pw=a b.
func isPlainWord(command *cli.Command, argument string) bool {
	return strings.Trim(argument, "abcdefghijklmnopqrstuvwxyz-") == "" && len(varOptions(command)) == 0
}

// quoteArgument returns the subject of a message about an argument that guard does not understand.
func quoteArgument(command *cli.Command, argument string) string {
	if isPlainWord(command, argument) {
		return strconv.Quote(argument)
	}
	return "an argument"
}

// varOptions returns the -var options that have been parsed so far.
func varOptions(command *cli.Command) []eval.Option {
	if findFlag(command, "var") == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(typedVariables(command)), func(option eval.Option) bool { return option.Var == "" })
}

// checkVariables refuses -var NAME VALUE and the like, before guard takes the value for a folder or an address and
// names it, or the engine quotes the option.
func checkVariables(command *cli.Command, options []eval.Option) error {
	for _, option := range options {
		if err := option.Check(host.Disk, workDir(command)); err != nil {
			return err
		}
	}
	return nil
}

// describeUsageError rewords the errors of the library, which quote whatever they refuse.
func describeUsageError(command *cli.Command, err error) string {
	const undefined = "flag provided but not defined"
	if name, isUndefined := strings.CutPrefix(err.Error(), undefined+": -"); isUndefined {
		if isPlainWord(command, name) {
			return err.Error() + suggestOption(command, name)
		}
		return undefined + suggestOption(command, name)
	}
	if rest, isInvalid := strings.CutPrefix(err.Error(), "invalid value "); isInvalid {
		value, _ := strconv.QuotedPrefix(rest) // Without one, nothing is taken out.
		return "invalid value" + strings.ReplaceAll(rest, value, "")
	}
	return err.Error()
}

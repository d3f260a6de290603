package cli

import "github.com/urfave/cli/v3"

// commands lists guard's commands in the order of the help. Each has a file of its own.
//
// A command's Usage is its line in the list, ArgsUsage names its arguments, and Description is the text of its help.
// One with no ArgsUsage accepts no arguments. Its Action returns the result of report, a usageErrorf, or any other
// error, which is then reported as a diagnostic.
func commands() []*cli.Command {
	return []*cli.Command{
		auditCommand(),
		reviewCommand(),
		whyCommand(),
		movedCommand(),
		initCommand(),
		upgradeCommand(),
		diffCommand(),
		vendorCommand(),
		patchCommand(),
		lockCommand(),
		versionCommand(),
		helpCommand(),
	}
}

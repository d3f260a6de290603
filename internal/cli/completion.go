package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// configureCompletionCommand adapts the library's command, which prints a script for each shell.
func configureCompletionCommand(command *cli.Command) {
	shells := []string{"bash", "zsh", "fish"}
	command.Hidden = false
	command.Usage = "Print a script that completes commands and options in a shell"
	command.ArgsUsage = "SHELL"
	command.Description = "Prints a completion script. Load it when your shell starts:\n\n" +
		"  source <(guard completion bash)    # in ~/.bashrc, with the package bash-completion\n" +
		"  source <(guard completion zsh)     # in ~/.zshrc, after compinit\n" +
		"  guard completion fish | source     # in ~/.config/fish/config.fish"
	command.Commands = slices.DeleteFunc(command.Commands, func(shell *cli.Command) bool {
		return !slices.Contains(shells, shell.Name)
	})
	command.Action = func(_ context.Context, command *cli.Command) error {
		return usageErrorf(command, "Name a shell: %s.", diag.Choices(shells))
	}
	_ = command.Walk(applyConventions)
}

// complete prints the candidates for the next word as "word:description". The shell filters them by what is typed,
// and offers file names if there are none.
func complete(_ context.Context, command *cli.Command) {
	offer := func(word, description string) {
		_, _ = fmt.Fprintln(command.Root().Writer, strings.TrimSuffix(word+":"+description, ":"))
	}
	// The scripts end the command line with a flag of their own. Before it is the current word if that begins with
	// a dash, and otherwise the previous word.
	last := os.Args[len(os.Args)-2]
	flag := findFlag(command, strings.TrimLeft(last, "-"))
	switch isFlag := strings.HasPrefix(last, "-"); {
	case isFlag && flag != nil && flag.Names()[0] == "format":
		for _, name := range format.Names(command.Name) {
			offer(name, "")
		}
	case isFlag && flag != nil && takesValue(flag):
	case isFlag:
		for _, flag := range flagsOf(command) {
			offer("-"+flag.Names()[0], describeFlag(flag).meaning)
		}
	default:
		if command.Name == "help" {
			command = command.Root()
		}
		for _, sub := range command.Commands {
			offer(sub.Name, sub.Usage)
		}
	}
}

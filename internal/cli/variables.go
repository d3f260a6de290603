package cli

import (
	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// variableFlags returns -var and -var-file. They share one list, since the last of them wins whichever it is.
func variableFlags() []cli.Flag {
	options := new([]eval.Option)
	return []cli.Flag{
		&cli.GenericFlag{
			Name:  "var",
			Usage: "Set a root variable, as `NAME=VALUE`. Give it once for each variable.",
			Value: variableValue{options, func(text string) eval.Option { return eval.Option{Var: text} }},
		},
		&cli.GenericFlag{
			Name:  "var-file",
			Usage: "Read root variables from `FILE`, relative to the root module. Give it once for each file.",
			Value: variableValue{options, func(text string) eval.Option { return eval.Option{VarFile: text} }},
		},
	}
}

// variableOptions returns the values of variableFlags, in the order of the command line.
func variableOptions(command *cli.Command) []eval.Option {
	return *findFlag(command, "var").(*cli.GenericFlag).Value.(variableValue).options
}

// variablesOfInit returns the variables that the engine's init would get: those that TF_CLI_ARGS gives it, and then
// those of variableFlags.
func variablesOfInit(command *cli.Command) ([]eval.Option, error) {
	fromEnvironment, err := module.ArgumentsFromEnvironment("init")
	var variables []eval.Option
	for _, option := range fromEnvironment.Options("var", "var-file") {
		if option.Name == "var" {
			variables = append(variables, eval.Option{Var: option.Value})
		} else {
			variables = append(variables, eval.Option{VarFile: option.Value})
		}
	}
	return append(variables, variableOptions(command)...), err
}

// A variableValue accepts any text, because the library would print a value that it refuses.
type variableValue struct {
	options *[]eval.Option
	option  func(text string) eval.Option
}

func (v variableValue) Set(text string) error {
	*v.options = append(*v.options, v.option(text))
	return nil
}

func (variableValue) String() string { return "" }
func (variableValue) Get() any       { return nil }

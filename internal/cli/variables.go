package cli

import (
	"os"
	"path/filepath"
	"slices"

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

// variableOptions returns the variables that a plan would get: those that TF_CLI_ARGS and TF_CLI_ARGS_plan give it,
// and then those of variableFlags.
func variableOptions(command *cli.Command) []eval.Option {
	ambient, _ := variablesInEnvironment("plan") // checkEnvironment has refused what cannot be read.
	return append(ambient, typedVariables(command)...)
}

// checkEnvironment refuses a TF_CLI_ARGS that cannot be split, for a command that takes variables from it.
func checkEnvironment(command *cli.Command) (err error) {
	if findFlag(command, "var") != nil {
		_, err = variablesInEnvironment("plan")
	}
	return err
}

// typedVariables returns the values of variableFlags, in the order of the command line.
func typedVariables(command *cli.Command) []eval.Option {
	return *findFlag(command, "var").(*cli.GenericFlag).Value.(variableValue).options
}

// variablesOfInit returns the variables that the engine's init would get: those that TF_CLI_ARGS gives it, and then
// those of variableFlags. The plan's come before both, as the patches must suit the plan. Of those it leaves out a
// file that a later step may write, and one that each of several root modules would need.
func variablesOfInit(command *cli.Command) ([]eval.Option, error) {
	ofPlan, _ := variablesInEnvironment("plan") // checkEnvironment has refused what cannot be read.
	ofPlan = slices.DeleteFunc(ofPlan, func(option eval.Option) bool {
		_, err := os.Stat(module.Absolute(workDir(command), option.VarFile))
		return option.VarFile != "" && (err != nil || command.Bool("recursive") && !filepath.IsAbs(option.VarFile))
	})
	ofInit, err := variablesInEnvironment("init")
	return slices.Concat(ofPlan, ofInit, typedVariables(command)), err
}

// variablesInEnvironment returns the variables that TF_CLI_ARGS gives one of the engine's commands.
func variablesInEnvironment(subcommand string) ([]eval.Option, error) {
	fromEnvironment, err := module.ArgumentsFromEnvironment(subcommand)
	var variables []eval.Option
	for _, option := range fromEnvironment.Options("var", "var-file") {
		if option.Name == "var" {
			variables = append(variables, eval.Option{Var: option.Value, IsAmbient: true})
		} else {
			variables = append(variables, eval.Option{VarFile: option.Value, IsAmbient: true})
		}
	}
	return variables, err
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

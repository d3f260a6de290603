package program

import (
	"os"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// Arguments are those of one of the engine's commands, after its name.
type Arguments []string

// ArgumentsFromEnvironment returns what the engine puts before the arguments of a command, in the engine's order.
func ArgumentsFromEnvironment(command string) (Arguments, error) {
	var all Arguments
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

// An Option is an argument that has a value, without its dashes.
type Option struct{ Name, Value string }

// Options returns each use of the named options, in their order, whether an equals sign or a space precedes the value.
func (a Arguments) Options(names ...string) []Option {
	var found []Option
	for i, argument := range a {
		flag, value, hasValue := strings.Cut(argument, "=")
		if !hasValue && i+1 < len(a) {
			value, hasValue = a[i+1], true
		}
		for _, name := range names {
			if hasValue && (flag == "-"+name || flag == "--"+name) {
				found = append(found, Option{name, value})
			}
		}
	}
	return found
}

// Value returns the value that the last use of an option gives, or "".
func (a Arguments) Value(name string) string {
	if given := a.Options(name); len(given) > 0 {
		return given[len(given)-1].Value
	}
	return ""
}

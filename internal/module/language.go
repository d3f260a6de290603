package module

import (
	"slices"
	"strings"
)

// metaArguments has the arguments and nested blocks that the engines read themselves, by the type of a top-level block.
// Any other belongs to a provider or a called module. It is what Terraform 1.16 and OpenTofu 1.13 have between them.
var metaArguments = map[string][]string{
	"module": {
		"count", "depends_on", "for_each", "ignore_nested_deprecations", "lifecycle", "providers", "source", "version",
	},
	"resource":  {"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"},
	"data":      {"count", "depends_on", "for_each", "lifecycle", "provider"},
	"ephemeral": {"count", "depends_on", "for_each", "lifecycle", "provider"},
	"action":    {"count", "for_each", "provider"},
	"provider":  {"alias", "for_each", "version"},
}

// IsMetaArgument reports whether the engines themselves read the argument or nested block of this name, in a top-level
// block of a type such as resource or module.
func IsMetaArgument(blockType, name string) bool {
	return slices.Contains(metaArguments[blockType], name)
}

// escapeBlock holds arguments whose names would otherwise be read as meta-arguments.
const escapeBlock = "_"

// languageBlocks has the nested blocks that the language defines, which JSON does not tell from arguments.
// Each is given by its path, with the number of its labels.
var languageBlocks = map[string]int{
	"module._": 0, "module.lifecycle": 0, "provider._": 0,
	"resource._": 0, "resource.connection": 0, "resource.provisioner": 1, "resource.provisioner.connection": 0,
	"resource.lifecycle": 0, "resource.lifecycle.precondition": 0, "resource.lifecycle.postcondition": 0,
	"resource.lifecycle.action_trigger": 0, "data._": 0,
	"data.lifecycle": 0, "data.lifecycle.precondition": 0, "data.lifecycle.postcondition": 0,
	"ephemeral._": 0, "ephemeral.lifecycle": 0,
	"ephemeral.lifecycle.precondition": 0, "ephemeral.lifecycle.postcondition": 0,
	"variable.validation": 0, "output.precondition": 0, "check.assert": 0, "check.data": 2, "action.config": 0,
	"removed.lifecycle": 0, "removed.connection": 0, "removed.provisioner": 1,
	"terraform.required_providers": 0, "terraform.backend": 1, "terraform.cloud": 0, "terraform.encryption": 0,
	"language.compatible_with": 0, "run.variables": 0, "run.module": 0, "run.assert": 0,
}

// hasProviderSchema reports whether a provider defines what the body at a path holds, so that it can have dynamic
// blocks.
func hasProviderSchema(path string) bool {
	top, _, _ := strings.Cut(path, ".")
	return top != "module" && metaArguments[top] != nil || strings.HasPrefix(path, "check.data")
}

// A meaning is how the engines read the expression of an argument.
type meaning int

const (
	evaluated meaning = iota
	// addresses is a list of things to wait for, each of which can be in quotes.
	addresses
	// unevaluated is a type, a constant, or a name that is no reference.
	unevaluated
)

func meaningOf(path, name string) meaning {
	if path == "check.data" {
		path = "data"
	}
	switch {
	case name == "depends_on" && path != "locals" && !strings.Contains(path, "."):
		return addresses
	case name == "replace_triggered_by" && path == "resource.lifecycle":
		return addresses
	case path == "variable", path == "language", path == "moved", path == "removed",
		path == "terraform.required_providers":
		return unevaluated
	case slices.Contains(unevaluatedArguments[path], name):
		return unevaluated
	}
	return evaluated
}

var unevaluatedArguments = map[string][]string{
	"module": {"providers"}, "resource": {"provider"}, "data": {"provider"}, "ephemeral": {"provider"},
	"action": {"provider"}, "import": {"provider"}, "output": {"type"}, "run": {"providers", "expect_failures"},
	"resource.provisioner": {"on_failure", "when"}, "removed.provisioner": {"on_failure", "when"},
	"resource.lifecycle": {"ignore_changes"}, "resource.lifecycle.action_trigger": {"actions", "events", "on_failure"},
}

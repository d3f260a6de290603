package patch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/varflag"
)

const blockType = "guard_patch"

// changingArguments are the arguments that say what a patch changes.
var changingArguments = []string{
	"after", "remove_depends_on", "prevent_destroy", "create_before_destroy", "ignore_changes", "set", "blocks",
	"remove", "polyfill", "required_version", "provider_versions", "diff",
}

// argumentsOf reads a guard_patch block. The result is incomplete if that adds to the block's problems.
func argumentsOf(workDir string, block *eval.Declared) record.Arguments {
	if len(block.Problems) > 0 {
		return record.Arguments{}
	}
	arguments := record.Arguments{
		Dir:                 RelativeDir(workDir, block.String("dir")),
		Targets:             block.Strings("targets", addrs.ValidatePattern),
		After:               block.Strings("after", addrs.ValidatePattern),
		RemoveDependsOn:     block.Strings("remove_depends_on", addrs.ValidatePattern),
		PreventDestroy:      block.Bool("prevent_destroy"),
		CreateBeforeDestroy: block.Bool("create_before_destroy"),
		IgnoreChanges:       block.Strings("ignore_changes", ValidateIgnoreChanges),
		Remove:              block.Strings("remove", ValidateRemove),
		RequiredVersion:     validString(block, "required_version", ValidateConstraint),
		Diff:                validString(block, "diff", ValidateDiff),
	}
	if polyfill := block.Bool("polyfill"); polyfill != nil {
		arguments.Polyfill = *polyfill
	}
	var err error
	if arguments.Set, err = Literals(block.Value("set")); err != nil {
		block.Invalid("set", err)
	}
	if arguments.Blocks, err = BlockLiterals(block.Value("blocks")); err != nil {
		block.Invalid("blocks", err)
	}
	if arguments.ProviderVersions, err = ProviderVersions(block.Value("provider_versions")); err != nil {
		block.Invalid("provider_versions", err)
	}
	if len(arguments.Targets) == 0 && len(block.Problems) == 0 {
		block.Invalid("targets", errors.New("must have at least one pattern"))
	}
	block.RefuseOthers(append([]string{"dir", "targets", "severity"}, changingArguments...)...)
	return arguments
}

// validString returns a string argument, which must be null or pass validate.
func validString(block *eval.Declared, name string, validate func(string) error) string {
	before := len(block.Problems)
	text := block.String(name)
	if len(block.Problems) > before || block.Value(name).IsNull() {
		return ""
	}
	if err := validate(text); err != nil {
		block.Invalid(name, err)
	}
	return text
}

// RelativeDir spells the argument dir as the record does, so that it stays valid when the checkout moves.
func RelativeDir(workDir, dir string) string {
	if dir == "" {
		return ""
	}
	relative, err := filepath.Rel(workDir, module.RealPath(module.Absolute(workDir, dir)))
	if err == nil && filepath.IsAbs(dir) {
		dir = relative
	}
	return filepath.ToSlash(filepath.Clean(dir))
}

// sameArguments compares as the record stores them, where an empty list is the same as none.
func sameArguments(a, b record.Arguments) bool { return bytes.Equal(encode(a), encode(b)) }

// encode cannot fail, as a record has only strings, numbers and bools.
func encode[T record.Arguments | *record.Record](value T) []byte {
	content, _ := json.MarshalIndent(value, "", "  ")
	return append(content, '\n')
}

// ignoreAll is the entry of ignore_changes that stands for the keyword all.
const ignoreAll = "*"

// ValidateIgnoreChanges returns an error that completes a sentence about an entry of ignore_changes.
func ValidateIgnoreChanges(entry string) error {
	if attributePath(entry) == "all" {
		return errors.New(`must be "*" to ignore all attributes, in place of the keyword all`)
	}
	if entry != ignoreAll && attributePath(entry) == "" {
		return errors.New(`must be the path of an attribute, such as tags["Name"] or scaling_config[0].desired_size, ` +
			`or "*" for all`)
	}
	return nil
}

// attributePath writes a path anew from its steps, so that nothing else in the text can reach the module. It is "" for
// an invalid one.
func attributePath(text string) string {
	const longest = 4096
	if len(text) > longest {
		return ""
	}
	// The parser of expressions also takes the legacy form a.0.b.
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	path, isPath := expr.(*hclsyntax.ScopeTraversalExpr)
	if diags.HasErrors() || !isPath {
		return ""
	}
	for _, step := range path.Traversal {
		if index, isIndex := step.(hcl.TraverseIndex); isIndex && limits.CheckResult(index.Key) != nil {
			return ""
		}
	}
	return string(hclwrite.TokensForTraversal(path.Traversal).Bytes())
}

// isMetaArgument reports whether a name in a resource block is the engine's, and not the provider's.
func isMetaArgument(name string) bool {
	return module.IsMetaArgument("resource", name) || name == "_" || name == "dynamic"
}

// Literals writes each attribute of the argument set as a literal. Its error completes a sentence about that argument.
func Literals(set cty.Value) (map[string]string, error) {
	if set.IsNull() {
		return nil, nil
	}
	literals, err := literalsOf(set)
	for _, name := range slices.Sorted(maps.Keys(literals)) {
		if isMetaArgument(name) {
			return nil, fmt.Errorf("cannot change the meta-argument %s", name)
		}
		if name == "required_providers" {
			return nil, errors.New("cannot change required_providers, which is a block of the module and not of " +
				"a resource. Use provider_versions for that, and blocks for the nested blocks of a resource")
		}
	}
	return literals, err
}

func isObject(value cty.Value) bool { return value.Type().IsObjectType() || value.Type().IsMapType() }

func literalsOf(arguments cty.Value) (map[string]string, error) {
	if !isObject(arguments) {
		return nil, errors.New("must be an object of arguments, such as { force_update_version = true }")
	}
	if err := limits.CheckResult(arguments); err != nil {
		return nil, fmt.Errorf("is %w", err)
	}
	literals := map[string]string{}
	for key, value := range arguments.Elements() {
		if !hclsyntax.ValidIdentifier(key.AsString()) {
			return nil, errors.New("has a key that is not the name of an argument. " +
				"To reach into a nested block, make its dotted name a key of blocks")
		}
		text, err := varflag.Literal(value)
		if err != nil {
			return nil, fmt.Errorf("cannot be written: %w", err)
		}
		literals[key.AsString()] = strings.TrimSpace(string(hclwrite.Format([]byte(text))))
	}
	return literals, nil
}

// BlockLiterals is Literals for each attribute of the argument blocks. It leaves out those that are null.
func BlockLiterals(blocks cty.Value) (map[string]map[string]string, error) {
	if blocks.IsNull() {
		return nil, nil
	}
	if !isObject(blocks) {
		return nil, errors.New(`must be an object of nested blocks, such as { timeouts = { create = "1h" } }`)
	}
	all := map[string]map[string]string{}
	for key, arguments := range blocks.Elements() {
		name := key.AsString()
		if err := validateDottedName(name); err != nil {
			return nil, fmt.Errorf("has a key that %w", err)
		}
		if arguments.IsNull() {
			continue
		}
		var err error
		if all[name], err = literalsOf(arguments); err != nil {
			return nil, fmt.Errorf("has a value, for %s, that %w", name, err)
		}
	}
	return all, nil
}

// maxNameParts bounds a dotted name, as each part costs a parse of the file.
const maxNameParts = 32

func validateDottedName(name string) error {
	parts := strings.Split(name, ".")
	switch {
	case len(parts) > maxNameParts:
		return fmt.Errorf("has more than %d parts", maxNameParts)
	case slices.ContainsFunc(parts, func(part string) bool { return !hclsyntax.ValidIdentifier(part) }):
		return errors.New("must be a name, or names with dots between them, such as block_device_mappings.ebs")
	case slices.Contains(parts, "dynamic"):
		return errors.New("must name a dynamic block by its type alone, without the words dynamic and content")
	case isMetaArgument(parts[0]):
		return fmt.Errorf("names the meta-argument %s, which only diff can change in this way", parts[0])
	}
	return nil
}

// ValidateRemove returns an error that completes a sentence about an entry of remove.
func ValidateRemove(name string) error {
	// No other argument of a patch changes these, and no address depends on them.
	removable := []string{
		"connection", "provisioner", "lifecycle.precondition", "lifecycle.postcondition",
		"lifecycle.replace_triggered_by",
	}
	if slices.Contains(removable, name) {
		return nil
	}
	return validateDottedName(name)
}

// ValidateConstraint returns an error that completes a sentence about a version constraint.
func ValidateConstraint(constraint string) error {
	if _, err := version.NewConstraint(constraint); err != nil {
		return errors.New(`must be a version constraint, such as ">= 1.6"`)
	}
	return nil
}

// ProviderVersions reads the argument provider_versions, and leaves out the constraints that are null.
// Its error completes a sentence about that argument.
func ProviderVersions(versions cty.Value) (map[string]string, error) {
	versions, err := convert.Convert(versions, cty.Map(cty.String))
	if err != nil {
		return nil, errors.New(`must be a map of version constraints, such as { aws = ">= 5.95" }`)
	}
	if versions.IsNull() {
		return nil, nil
	}
	constraints := map[string]string{}
	for key, constraint := range versions.Elements() {
		if constraint.IsNull() {
			continue
		}
		if err := ValidateConstraint(constraint.AsString()); err != nil {
			return nil, fmt.Errorf("has a value, for %q, that %w", key.AsString(), err)
		}
		constraints[key.AsString()] = constraint.AsString()
	}
	return constraints, nil
}

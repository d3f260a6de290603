package patch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/varflag"
)

const blockType = "guard_patch"

// changingArguments are the arguments that say what a patch changes.
var changingArguments = []string{
	"after", "remove_depends_on", "prevent_destroy", "create_before_destroy", "ignore_changes", "set", "polyfill",
}

// argumentsOf reads a guard_patch block. The result is incomplete if that adds to the block's problems.
func argumentsOf(workDir string, block *eval.Declared) record.Arguments {
	if len(block.Problems) > 0 {
		return record.Arguments{}
	}
	arguments := record.Arguments{
		Dir:                 RelativeDir(workDir, block.String("dir")),
		Targets:             block.Strings("targets", module.ValidatePattern),
		After:               block.Strings("after", module.ValidatePattern),
		RemoveDependsOn:     block.Strings("remove_depends_on", module.ValidatePattern),
		PreventDestroy:      block.Bool("prevent_destroy"),
		CreateBeforeDestroy: block.Bool("create_before_destroy"),
		IgnoreChanges:       block.Strings("ignore_changes", ValidateIgnoreChanges),
	}
	if polyfill := block.Bool("polyfill"); polyfill != nil {
		arguments.Polyfill = *polyfill
	}
	var err error
	if arguments.Set, err = Literals(block.Value("set")); err != nil {
		block.Invalid("set", err)
	}
	if len(arguments.Targets) == 0 && len(block.Problems) == 0 {
		block.Invalid("targets", errors.New("must have at least one pattern"))
	}
	block.RefuseOthers(append([]string{"dir", "targets", "severity"}, changingArguments...)...)
	return arguments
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

// Literals writes each attribute of the argument set as a literal. Its error completes a sentence about that argument.
func Literals(set cty.Value) (map[string]string, error) {
	if set.IsNull() {
		return nil, nil
	}
	if !set.Type().IsObjectType() && !set.Type().IsMapType() {
		return nil, errors.New("must be an object of arguments, such as { force_update_version = true }")
	}
	if err := limits.CheckResult(set); err != nil {
		return nil, fmt.Errorf("is %w", err)
	}
	reserved := []string{
		"_", "connection", "count", "depends_on", "dynamic", "for_each", "lifecycle", "provider", "provisioner",
	}
	literals := map[string]string{}
	for key, value := range set.Elements() {
		switch name := key.AsString(); {
		case !hclsyntax.ValidIdentifier(name):
			return nil, errors.New("has a key that is not the name of a top-level argument")
		case slices.Contains(reserved, name):
			return nil, fmt.Errorf("cannot change the meta-argument %s", name)
		default:
			text, err := varflag.Literal(value)
			if err != nil {
				return nil, fmt.Errorf("cannot be written: %w", err)
			}
			literals[name] = strings.TrimSpace(string(hclwrite.Format([]byte(text))))
		}
	}
	return literals, nil
}

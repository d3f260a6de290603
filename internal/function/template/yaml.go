package template

import (
	"errors"
	"fmt"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// yamlDecodeCost reads the document first with a parser that bounds its depth and leaves its aliases alone. cty's does neither.
func yamlDecodeCost(budget *limits.Budget, args []cty.Value) error {
	text := args[0].AsString()
	if err := budget.Spend(256 + 2*float64(len(text))); err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		if strings.Contains(err.Error(), "exceeded max depth") {
			return fmt.Errorf("the YAML is %w", limits.ErrDepth)
		}
		var line int
		_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line)
		return invalidYAML(line)
	}
	return spendOnYAML(budget, &document, 0, map[*yaml.Node]bool{})
}

// spendOnYAML pays for a node each time that an alias repeats it.
func spendOnYAML(budget *limits.Budget, node *yaml.Node, depth int, expanding map[*yaml.Node]bool) error {
	if err := budget.Spend(8 + float64(len(node.Value))/limits.BytesPerStep); err != nil {
		return err
	}
	switch node.Kind {
	case yaml.AliasNode:
		if expanding[node] {
			return invalidYAML(node.Line)
		}
		expanding[node] = true
		defer delete(expanding, node)
		return spendOnYAML(budget, node.Alias, depth, expanding)
	case yaml.ScalarNode:
		return checkYAMLScalar(node)
	case yaml.MappingNode, yaml.SequenceNode:
		if depth++; depth > limits.MaxDepth {
			return fmt.Errorf("the YAML is %w", limits.ErrDepth)
		}
	}
	for i, child := range node.Content {
		if err := spendOnYAML(budget, child, depth, expanding); err != nil {
			return err
		}
		// A number that is a key is printed.
		if node.Kind == yaml.MappingNode && i%2 == 0 && len(child.Value) < 2*limits.MaxExponent {
			if number, notOne := cty.ParseNumberVal(strings.ReplaceAll(child.Value, "_", "")); notOne == nil {
				size, _ := budget.Weigh(number)
				_ = budget.Spend(2 * size.Printing)
			}
		}
	}
	return budget.Err()
}

func checkYAMLScalar(node *yaml.Node) error {
	const textStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	if tagged := node.Style&yaml.TaggedStyle != 0; tagged && node.Tag == "!!str" || !tagged && node.Style&textStyles != 0 {
		return nil
	}
	if err := limits.CheckNumberText(strings.ReplaceAll(node.Value, "_", "")); err != nil {
		return fmt.Errorf("the number on line %d of the YAML is %w", node.Line, err)
	}
	return nil
}

func explainYAML(_ []cty.Value, err error) error {
	located, _ := errors.AsType[ctyyaml.Error](err)
	return invalidYAML(located.Line)
}

func invalidYAML(line int) error {
	const problem = "the text is not one valid YAML document, with strings for keys and only standard tags"
	if line == 0 {
		return errors.New(problem)
	}
	return fmt.Errorf("%s; see near its line %d", problem, line)
}

// yamlEncodeCost allows for the indentation of each line, and a string may have a line for every byte.
func yamlEncodeCost(budget *limits.Budget, args []cty.Value) error {
	size, err := budget.Weigh(args[0])
	if err != nil {
		return err
	}
	return budget.Spend(64 + size.Printing + 16*size.Steps + float64(size.Bytes)*float64(size.Depth)/limits.BytesPerStep)
}

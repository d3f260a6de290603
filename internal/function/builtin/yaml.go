package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// checkYAML reads the document first with a parser that bounds its depth and leaves its aliases alone. cty's does neither.
func checkYAML(args []cty.Value) error {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(args[0].AsString()), &document); err != nil {
		if strings.Contains(err.Error(), "exceeded max depth") {
			return fmt.Errorf("the YAML is %w", limits.ErrDepth)
		}
		var line int
		_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &line)
		return invalidYAML(line)
	}
	_, err := yamlSizes{}.measure(&document)
	return err
}

// A yamlSize is that of a node with its aliases expanded.
type yamlSize struct{ bytes, depth int }

// yamlSizes remembers the nodes that have an anchor. A node has no entry while it is being measured.
type yamlSizes map[*yaml.Node]*yamlSize

func (sizes yamlSizes) measure(node *yaml.Node) (yamlSize, error) {
	if node.Kind == yaml.AliasNode {
		if sizes[node.Alias] == nil {
			return yamlSize{}, invalidYAML(node.Line)
		}
		return *sizes[node.Alias], nil
	}
	size := yamlSize{bytes: 1 + len(node.Value)}
	if node.Kind == yaml.ScalarNode {
		if err := checkYAMLScalar(node); err != nil {
			return size, err
		}
	}
	for _, child := range node.Content {
		part, err := sizes.measure(child)
		size = yamlSize{bytes: size.bytes + part.bytes, depth: max(size.depth, part.depth)}
		if err := cmp.Or(err, limits.CheckBytes(float64(size.bytes))); err != nil {
			return size, err
		}
	}
	if node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode {
		if size.depth++; size.depth > limits.MaxDepth {
			return size, fmt.Errorf("the YAML is %w", limits.ErrDepth)
		}
	}
	if node.Anchor != "" {
		sizes[node] = new(size)
	}
	return size, nil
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

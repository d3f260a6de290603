package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// traits are what can show that two things of different names are one.
type traits struct {
	name              string
	description, uses set
}

type set map[string]bool

// overlap is the share of two sets that is common to both, from 0 to 1.
func (s set) overlap(other set) float64 {
	shared := 0
	for member := range s {
		if other[member] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(s)+len(other)-shared))
}

func wordsOf(text string) set {
	words := set{}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		words[strings.TrimSuffix(word, "s")] = true
	}
	return words
}

// likeness is 0 unless one trait is strong evidence of a rename, or two of them agree.
func likeness(before, after traits) float64 {
	name := wordsOf(before.name).overlap(wordsOf(after.name))
	description, uses := before.description.overlap(after.description), before.uses.overlap(after.uses)
	undescribed := len(before.description) == 0 || len(after.description) == 0
	if description >= 0.8 || uses >= 0.5 || name >= 0.5 && (undescribed || description >= 0.5 || uses > 0) {
		return name + description + uses
	}
	return 0
}

// findRenames returns the likely new name of each removed thing that has one. The best matches are made first.
func findRenames(removed, added []traits) map[string]string {
	type match struct {
		from, to string
		score    float64
	}
	var matches []match
	for _, before := range removed {
		for _, after := range added {
			if score := likeness(before, after); score > 0 {
				matches = append(matches, match{before.name, after.name, score})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	renamed, taken := map[string]string{}, set{}
	for _, best := range matches {
		if renamed[best.from] == "" && !taken[best.to] {
			renamed[best.from], taken[best.to] = best.to, true
		}
	}
	return renamed
}

func namesOnly(names []string) []traits {
	all := make([]traits, len(names))
	for i, name := range names {
		all[i].name = name
	}
	return all
}

func descriptionOf(block *module.Block) set {
	return wordsOf(textOf(literal(block.Arguments["description"])))
}

// variableTraits takes a variable's uses to be the arguments that read it.
func variableTraits(config *module.Config, names []string) []traits {
	readers := map[string]set{}
	for address, block := range blocksOf(config) {
		for place, expr := range argumentsOf(block) {
			for _, traversal := range expr.Variables() {
				if reference, _ := module.ParseReference(traversal); reference.Kind == module.InputValue {
					if readers[reference.Name] == nil {
						readers[reference.Name] = set{}
					}
					readers[reference.Name][address+"."+place] = true
				}
			}
		}
	}
	all := namesOnly(names)
	for i, name := range names {
		all[i].description, all[i].uses = descriptionOf(&config.Variables[name].Block), readers[name]
	}
	return all
}

// outputTraits takes an output's use to be the text of its value.
func outputTraits(config *module.Config, names []string) []traits {
	all := namesOnly(names)
	for i, name := range names {
		all[i].description = descriptionOf(config.Outputs[name])
		if value := config.Outputs[name].Arguments["value"]; value != nil && len(value.Expr.Variables()) > 0 {
			all[i].uses = set{string(value.Expr.Range().SliceBytes(value.File.Source)): true}
		}
	}
	return all
}

// blocksOf returns all that can refer to a variable or an output, by address.
func blocksOf(config *module.Config) map[string]*module.Block {
	blocks := map[string]*module.Block{}
	for prefix, named := range map[string]map[string]*module.Block{
		"local.": config.Locals, "output.": config.Outputs, "check.": config.Checks,
	} {
		for name, block := range named {
			blocks[prefix+name] = block
		}
	}
	for symbol, resource := range config.Resources {
		blocks[symbol.String()] = &resource.Block
	}
	for name, call := range config.Calls {
		blocks["module."+name] = &call.Block
	}
	for name, provider := range config.Providers {
		blocks["provider."+name.Local+"."+name.Alias] = provider
	}
	return blocks
}

// argumentsOf returns a block's arguments by path, those of its nested blocks too. A dynamic block counts as a plain one.
func argumentsOf(block *module.Block) map[string]hcl.Expression {
	arguments := map[string]hcl.Expression{}
	for name, argument := range block.Arguments {
		arguments[name] = argument.Expr
	}
	for _, definition := range block.Definitions {
		if body, isNative := definition.Body.(*hclsyntax.Body); isNative {
			maps.Copy(arguments, nestedArguments(body, ""))
		}
	}
	return arguments
}

func nestedArguments(body *hclsyntax.Body, prefix string) map[string]hcl.Expression {
	arguments := map[string]hcl.Expression{}
	for name, attribute := range body.Attributes {
		arguments[prefix+name] = attribute.Expr
	}
	for _, nested := range body.Blocks {
		step := nested.Type + "."
		if nested.Type == "content" {
			step = ""
		} else if nested.Type == "dynamic" && len(nested.Labels) == 1 {
			step = nested.Labels[0] + "."
		}
		maps.Copy(arguments, nestedArguments(nested.Body, prefix+step))
	}
	return arguments
}

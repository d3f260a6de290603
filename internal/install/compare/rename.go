package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// traits are the evidence that a removed variable or output and an added one are the same thing, renamed. Unlike a typo,
// for which there is diag.DidYouMean, a rename need not resemble the old name: "a" can become "disk_size" and keep its
// description, or still be read by the same arguments, which are its uses.
type traits struct {
	name                     string
	words, description, uses set
	// kind is empty where it can be any.
	kind string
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

// kindOf tells apart the types between which no value can be carried over.
func kindOf(ty cty.Type) string {
	switch {
	case ty == cty.DynamicPseudoType:
		return ""
	case ty == cty.Bool:
		return "switch"
	case ty.IsPrimitiveType():
		return "text"
	case ty.IsObjectType() || ty.IsMapType():
		return "mapping"
	}
	return "sequence"
}

// likeness is 0 unless the kinds agree, and one trait is strong evidence of a rename or two of them agree.
func likeness(before, after traits) float64 {
	if before.kind != after.kind && before.kind != "" && after.kind != "" {
		return 0
	}
	name := before.words.overlap(after.words)
	description, uses := before.description.overlap(after.description), before.uses.overlap(after.uses)
	undescribed := len(before.description) == 0 || len(after.description) == 0
	if description >= 0.8 || uses >= 0.5 || name >= 0.5 && (undescribed || description >= 0.5 || uses > 0) {
		return name + description + uses
	}
	return 0
}

// A match is a removed and an added thing that are alike, by their indexes.
type match struct {
	from, to int
	score    float64
}

// A clue is one member of one of the traits.
type clue struct {
	trait  int
	member string
}

func (t traits) clues() []clue {
	var clues []clue
	for trait, members := range []set{t.words, t.description, t.uses} {
		for member := range members {
			clues = append(clues, clue{trait, member})
		}
	}
	return clues
}

// findMatches returns the pairs that are alike, the best first. It compares only those that share a rare clue: one that
// many have points to none of them, and comparing all with all takes time that grows with the square.
func findMatches(removed, added []traits) []match {
	const mostSharing = 32
	having := map[clue][]int{}
	for to, after := range added {
		for _, clue := range after.clues() {
			having[clue] = append(having[clue], to)
		}
	}
	var matches []match
	for from, before := range removed {
		var candidates []int
		for _, clue := range before.clues() {
			if len(having[clue]) <= mostSharing {
				candidates = append(candidates, having[clue]...)
			}
		}
		slices.Sort(candidates)
		for _, to := range slices.Compact(candidates) {
			if score := likeness(before, added[to]); score > 0 {
				matches = append(matches, match{from, to, score})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches
}

// findRenames returns the sorted names that likely take the place of each removed thing. There are several where it
// seems split. The best matches are made first, and no name is given twice.
func findRenames(removed, added []traits) map[string][]string {
	matches := findMatches(removed, added)
	best, taken := map[int]match{}, map[int]bool{}
	for _, m := range matches {
		if _, isMatched := best[m.from]; !isMatched && !taken[m.to] {
			best[m.from], taken[m.to] = m, true
		}
	}
	renamed := map[string][]string{}
	for _, m := range matches {
		first, name := best[m.from], removed[m.from].name
		// As rules is in ingress_rules.
		qualifies := func(to int) bool { return strings.Contains("_"+added[to].name+"_", "_"+name+"_") }
		isAsGood := m.score >= 0.9*first.score || qualifies(m.to) && qualifies(first.to)
		if m == first || !taken[m.to] && isAsGood {
			renamed[name], taken[m.to] = append(renamed[name], added[m.to].name), true
			slices.Sort(renamed[name])
		}
	}
	return renamed
}

// renamedTo continues a summary that says what was removed.
func renamedTo(successors []string) string {
	switch len(successors) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(", likely renamed to %q", successors[0])
	default:
		return ", likely replaced by " + diag.Join(diag.Abridged(diag.Quoted(successors), 4, "other"), "and")
	}
}

func namesOnly(names []string) []traits {
	all := make([]traits, len(names))
	for i, name := range names {
		all[i].name, all[i].words = name, wordsOf(name)
	}
	return all
}

func descriptionOf(block *module.Block) set {
	return wordsOf(textOf(literal(block.Arguments["description"])))
}

func attributeTraits(object cty.Type, names []string) []traits {
	all := namesOnly(names)
	for i, name := range names {
		all[i].kind = kindOf(object.AttributeType(name))
	}
	return all
}

// variableTraits takes a variable's uses to be the arguments that read it. Where it has no type, its default shows one.
func variableTraits(config *module.Config, names []string) []traits {
	all, readers := namesOnly(names), readersIn(config)
	for i, name := range names {
		variable := config.Variables[name]
		ty, _ := variable.Constraint()
		all[i].kind = cmp.Or(kindOf(ty), kindOf(defaultOf(variable).Type()))
		all[i].description, all[i].uses = descriptionOf(&variable.Block), set{}
		for _, found := range readers[addrs.Symbol{Kind: addrs.InputValue, Name: name}] {
			all[i].uses[found.block.String()+"."+found.path] = true
		}
	}
	return all
}

// outputTraits takes an output's use to be the text of its value.
func outputTraits(config *module.Config, names []string) []traits {
	all := namesOnly(names)
	for i, name := range names {
		all[i].description = descriptionOf(config.Outputs[name])
		if value := config.Outputs[name].Arguments["value"]; value != nil && len(value.Expr.Variables()) > 0 {
			all[i].uses = set{value.Code(): true}
		}
	}
	return all
}

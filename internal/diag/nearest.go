package diag

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

const (
	// Edit distance is quadratic, and nobody mistypes a name longer than this.
	longestName     = 256
	mostSuggestions = 3
	editsOfATypo    = 2
)

// Nearest returns the first of Suggestions, if there is one. Prefer DidYouMean, unless the name needs another form in
// the message, as a flag does with its dash.
func Nearest(name string, candidates []string) (nearest string, found bool) {
	if similar := Suggestions(name, candidates); len(similar) > 0 {
		return similar[0], true
	}
	return "", false
}

// Suggestions returns the candidates that name was most likely meant for, best first. That is the one that it
// misspells, or else up to three that share words with it, as desired_size does with desired_capacity.
// Case is ignored, and of equally good candidates the one that sorts first wins.
func Suggestions(name string, candidates []string) []string {
	if len(name) > longestName {
		return nil
	}
	spelling, edits, found := nearestSpelling(name, candidates)
	if found && edits <= editsOfATypo {
		return []string{spelling}
	}
	// More edits can turn one real word into another: cluster_name is closer to name than to cluster_tags.
	similar := sharingWords(name, candidates)
	if found && (len(similar) == 0 || lastWord(similar[0]) != lastWord(name) || lastWord(spelling) == lastWord(name)) {
		return []string{spelling}
	}
	return similar
}

// DidYouMean returns a question that offers the Suggestions for a name, or "" if there are none.
func DidYouMean(name string, candidates []string) string {
	if likely := Suggestions(name, candidates); len(likely) > 0 {
		return "Did you mean " + Join(Quoted(likely), "or") + "?"
	}
	return ""
}

// Closest returns the candidate whose part is the fewest edits from a name, however many those are. It is for a caller
// that knows one of the candidates to be meant, such as the only resources of a type in a module. There must be one.
func Closest(name string, candidates []string, part func(string) string) string {
	return slices.MinFunc(candidates, func(a, b string) int {
		return levenshtein.Distance(name, part(a), nil) - levenshtein.Distance(name, part(b), nil)
	})
}

// IsTypo reports whether a name is within two edits of a candidate. A very short name must be nearer.
func IsTypo(name string, candidates []string) bool {
	if len(name) > longestName {
		return false
	}
	_, edits, found := nearestSpelling(name, candidates)
	return found && edits <= editsOfATypo
}

// IsSlip reports whether a name is a candidate with one letter dropped, added, changed or swapped with the next.
// Unlike IsTypo, it is strict enough to tell a mistake from a new word: urldecode is two edits from urlencode.
func IsSlip(name string, candidates []string) bool {
	return len(name) <= longestName && slices.ContainsFunc(candidates, func(candidate string) bool {
		for i := 1; i < len(name) && len(name) == len(candidate); i++ {
			if candidate == name[:i-1]+name[i:i+1]+name[i-1:i]+name[i+1:] {
				return true
			}
		}
		return levenshtein.Distance(name, strings.ToLower(candidate), nil) <= 1 || strings.EqualFold(name, candidate)
	})
}

func lastWord(name string) string { return name[strings.LastIndexAny(name, "_.")+1:] }

func nearestSpelling(name string, candidates []string) (nearest string, edits int, found bool) {
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	// Two edits cover swapped letters, but would turn any very short name into any other.
	least := min(max(2, length/3), length/2)

	for _, candidate := range candidates {
		if len(candidate) > len(name)+least*utf8.UTFMax {
			continue
		}
		distance := levenshtein.Distance(name, strings.ToLower(candidate), nil)
		if distance < least || distance == least && (!found || candidate < nearest) {
			nearest, least, found = candidate, distance, true
		}
	}
	return nearest, least, found
}

func sharingWords(name string, candidates []string) []string {
	words := wordsOf(name)
	if len(words) == 0 {
		return nil
	}
	// Half of a name's words must be shared. An address needs more, as its first words only say where it is.
	needed := (len(words) + 1) / 2
	if strings.Contains(name, ".") {
		needed = len(words)/2 + 1
	}

	scores := map[string]float64{}
	for _, candidate := range candidates {
		if len(candidate) > longestName {
			continue
		}
		if score := similarity(words, wordsOf(candidate), needed); score > 0 {
			scores[candidate] = score
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), strings.Compare(a, b))
	})
	return ranked[:min(len(ranked), mostSuggestions)]
}

// similarity is 0 unless the needed number of words is shared, and they are a third of the candidate's. Where each name
// also has words of its own, they must be half, and more than "name": layer_name is no way to write domain_name.
// A word in the same place counts for more, and the last one most, since it says what the thing is.
func similarity(words, candidate []string, needed int) float64 {
	shared, score := 0, 0.0
	for i, word := range words {
		switch position := slices.Index(candidate, word); {
		case position < 0:
			continue
		case i == len(words)-1 && position == len(candidate)-1:
			score += 1.75
		case i == position:
			score += 1.5
		default:
			score++
		}
		shared++
	}
	bothDiffer := shared < len(words) && shared < len(candidate)
	isOnlyName := shared == 1 && slices.Contains(words, "name") && slices.Contains(candidate, "name")
	if shared < needed || 3*shared < len(candidate) || bothDiffer && (2*shared < len(candidate) || isOnlyName) {
		return 0
	}
	return score / float64(max(len(words), len(candidate)))
}

// wordsOf splits a name at underscores, dots and the capitals of camelCase. A hyphen does not split, as regions that
// share "east" are not alike. Numbers are left out, and so are words that most names could have.
func wordsOf(name string) []string {
	var words []string
	start, previous := 0, rune(0)
	for i, r := range name + "_" {
		separates := r == '_' || r == '.'
		if separates || unicode.IsUpper(r) && unicode.IsLower(previous) {
			if word := strings.ToLower(name[start:i]); isDistinctive(word) {
				words = append(words, word)
			}
			if start = i; separates {
				start++
			}
		}
		previous = r
	}
	return words
}

func isDistinctive(word string) bool {
	switch word {
	case "module", "data", "this", "aws", "azurerm", "google", "create", "enable", "enabled", "use", "is", "id", "ids":
		return false
	}
	first, _ := utf8.DecodeRuneInString(word)
	return len(word) > 1 && unicode.IsLetter(first)
}

package diag

import (
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// Edit distance is quadratic, and nobody mistypes a name longer than this.
const longestName = 256

// Nearest returns the candidate that name most likely misspells, if any is close enough.
// Case counts for nothing, and of equally near candidates the one that sorts first wins.
func Nearest(name string, candidates []string) (nearest string, found bool) {
	if len(name) > longestName {
		return "", false
	}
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
	return nearest, found
}

package providers

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// mask stands for a value in a provider's message.
	mask = "..."
	// A shorter text is too likely to be in a message by chance.
	shortestTelling = 4
	longestMessage  = 2000
)

var (
	allowedValues = regexp.MustCompile(`(?i)one of:? \[[^\]]*\]`)
	quotation     = regexp.MustCompile(`"((?:[^"\\]|\\.)+)"|\B'([^']+)'\B`)
)

// withoutValues takes values out of a provider's message, and keeps its limits, its lists of allowed values and the
// names of arguments. refused has the values that the message is about, and others has all in the body. None is a secret.
//
//	expected retention_in_days to be one of [0 1 3 5], got 45    becomes    ... to be one of [0 1 3 5], got ...
func withoutValues(message string, refused, others, names []string) string {
	isHidden := make([]bool, len(message))
	set := func(from, to int, hidden bool) {
		for i := from; i < to; i++ {
			isHidden[i] = hidden
		}
	}
	// Another argument's 32 says nothing about "longer than 32 characters".
	telling := slices.DeleteFunc(slices.Clone(others), func(value string) bool {
		_, notANumber := strconv.ParseFloat(value, 64)
		return len(value) < shortestTelling || notANumber == nil && len(value) < 2*shortestTelling
	})
	for _, value := range slices.Concat(refused, respelt(refused), telling) {
		for _, at := range occurrences(message, value) {
			// The value a is not the word in "must be a number".
			isWord := at[0] > 0 && message[at[0]-1] == ' ' && strings.HasPrefix(message[at[1]:], " ") && !strings.ContainsFunc(value, isNoLowerLetter)
			if (!isWord || len(value) >= shortestTelling) && !slices.Contains(names, value) {
				set(at[0], at[1], true)
			}
		}
	}
	// A provider also quotes a piece of a value, or a corrected one.
	for _, at := range quotation.FindAllStringIndex(message, -1) {
		piece := strings.ToLower(message[at[0]+1 : at[1]-1])
		if !slices.Contains(names, piece[strings.LastIndex(piece, ".")+1:]) && slices.ContainsFunc(refused, func(value string) bool {
			value = strings.ToLower(value)
			return strings.Contains(value, piece) || len(piece) > shortestTelling && strings.HasPrefix(value, piece[:shortestTelling+1])
		}) {
			set(at[0]+1, at[1]-1, true)
		}
	}
	for _, at := range allowedValues.FindAllStringIndex(message, -1) {
		if !isHidden[at[0]] {
			set(at[0], at[1], false)
		}
	}

	var shown strings.Builder
	for i, letter := range message {
		if shown.Len() > longestMessage {
			return shown.String() + mask
		} else if !isHidden[i] {
			shown.WriteRune(letter)
		} else if i == 0 || !isHidden[i-1] {
			shown.WriteString(mask)
		}
	}
	return shown.String()
}

// respelt returns the numbers among some values as providers also write them, such as 1.500000 and 1e+30.
func respelt(values []string) (spellings []string) {
	for _, value := range values {
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			spellings = append(spellings, fmt.Sprintf("%f", number), fmt.Sprintf("%g", number), fmt.Sprintf("%.10g", number))
		}
	}
	return spellings
}

// occurrences returns where a message has a value, in any case, and as it is or with escapes. It skips those inside a
// longer word or number.
func occurrences(message, value string) [][]int {
	if value == "" || len(value) > len(message) {
		return nil
	}
	escaped := strconv.Quote(value)
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(escaped[1:len(escaped)-1]) + "|" + regexp.QuoteMeta(value))
	if err != nil {
		// The value is too large for a pattern.
		return [][]int{{0, len(message)}}
	}
	return slices.DeleteFunc(pattern.FindAllStringIndex(message, -1), func(at []int) bool {
		before, _ := utf8.DecodeLastRuneInString(message[:at[0]])
		after, _ := utf8.DecodeRuneInString(message[at[1]:])
		return len(value) < 2*shortestTelling && (isOfName(before) || isOfName(after))
	})
}

func isOfName(letter rune) bool {
	return letter == '_' || unicode.IsLetter(letter) || unicode.IsDigit(letter)
}

func isNoLowerLetter(letter rune) bool { return !unicode.IsLower(letter) }

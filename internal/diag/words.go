package diag

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// A list of choices can be repeated in thousands of messages, so it is cut short.
const mostChoices = 20

// Join writes "a, b and c", with any conjunction.
func Join(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Choices writes "a, b or c", and counts the rest of a long list.
func Choices(words []string) string {
	return ChoicesOf(words, func(word string) string { return word })
}

// ChoicesOf is Choices for things that must be put into words first.
func ChoicesOf[T any](choices []T, word func(T) string) string {
	return Join(AbridgedOf(choices, mostChoices, "other", word), "or")
}

// Quoted returns each name in quotes.
func Quoted(names []string) []string {
	return lists.Map(names, strconv.Quote)
}

// Count writes "1 element" or "2 elements".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Kind names the outermost level of a type, with its article.
func Kind(ty cty.Type) string {
	switch {
	case ty.IsObjectType():
		return "an object"
	case ty.IsTupleType():
		return "a tuple of " + Count(ty.Length(), "element")
	case ty.IsListType():
		return "a list"
	case ty.IsSetType():
		return "a set"
	case ty.IsMapType():
		return "a map"
	default:
		return "a " + ty.FriendlyName()
	}
}

// Abridged keeps the first words of a long list, and counts the rest under a noun, as in "3 other files".
// With no noun it says "3 more". It never counts a single word, which takes no more room than its count.
func Abridged(words []string, most int, noun string) []string {
	return AbridgedOf(words, most, noun, func(word string) string { return word })
}

// AbridgedOf is Abridged for things that must be put into words first. It words only those that it keeps.
func AbridgedOf[T any](things []T, most int, noun string, word func(T) string) []string {
	var words []string
	for i, thing := range things {
		if rest := len(things) - i; i == most && rest > 1 {
			if noun == "" {
				return append(words, fmt.Sprintf("%d more", rest))
			}
			return append(words, Count(rest, noun))
		}
		words = append(words, word(thing))
	}
	return words
}

// Sentences joins those that are not empty into a paragraph.
func Sentences(all ...string) string { return joinWritten(all, " ") }

// Paragraphs joins those that are not empty, with a blank line between them.
func Paragraphs(all ...string) string { return joinWritten(all, "\n\n") }

func joinWritten(texts []string, separator string) string {
	return strings.Join(lists.Filter(texts, func(text string) bool { return text != "" }), separator)
}

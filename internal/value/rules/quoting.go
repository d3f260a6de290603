package rules

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

const (
	inDoubleQuotes = "is wrapped in literal double quotes. A wrapper has probably JSON-encoded it: " +
		"-var and TF_VAR_ take a string as it is, so pass it without them."
	inSingleQuotes = "is wrapped in literal single quotes. They were probably meant for a shell that never saw them: " +
		"pass it without them."
	inEscapedQuotes = "is wrapped in literal quotes with backslashes. A wrapper has probably escaped it once too often: " +
		"pass it without them."
	encodedTwice = "contains JSON that was encoded twice. " +
		"A wrapper has probably JSON-encoded text that was JSON already: encode it once."
	nullAsText = `is the text "null". A wrapper has probably JSON-encoded a null, but a string variable takes its text as it is: ` +
		"leave the variable out, or pass the null in a .tfvars.json file."
	pythonAdvice = " as text. A wrapper such as Ansible has probably printed it, not encoded it: " +
		"pass it as HCL or in a .tfvars.json file, to a variable with a collection type."
)

// Quoting finds the strings in a value that a wrapper has encoded wrongly.
func Quoting(value cty.Value) (finding.Result, error) {
	found := new(finding.Collector)
	finding.Leaves(value, func(at finding.Path, leaf cty.Value) {
		switch {
		case !leaf.IsKnown():
			if couldBeDamaged(leaf) {
				found.Undecided()
			}
		case leaf.Type() == cty.String:
			if damage := damageOf(leaf.AsString()); damage != "" {
				found.Addf(CodeMisquoted, at, "%s %s", at, damage)
			}
		}
	})
	return found.Result()
}

func couldBeDamaged(unknown cty.Value) bool {
	if unknown.Type() == cty.String {
		return !rulesOutDamage(strings.TrimSpace(unknown.Range().StringPrefix()))
	}
	return containsStrings(unknown.Type())
}

// rulesOutDamage reports whether no text that begins this way is encoded wrongly.
func rulesOutDamage(start string) bool {
	return !strings.HasPrefix("null", start) && !strings.Contains(`"'\[{`, start[:1])
}

func containsStrings(ty cty.Type) bool {
	switch {
	case ty.IsCollectionType():
		return containsStrings(ty.ElementType())
	case ty.IsTupleType():
		return slices.ContainsFunc(ty.TupleElementTypes(), containsStrings)
	case ty.IsObjectType():
		return slices.ContainsFunc(slices.Collect(maps.Values(ty.AttributeTypes())), containsStrings)
	}
	return ty == cty.String || ty == cty.DynamicPseudoType
}

// damageOf says what is wrong with a text, as the end of a sentence, or nothing.
func damageOf(text string) string {
	text = strings.TrimSpace(text)
	if text == "" || rulesOutDamage(text) {
		return ""
	}
	decoded, isJSONString := decodeJSONString(text)
	switch {
	case text == "null":
		return nullAsText
	case isJSONString && isJSONDocument(decoded):
		return encodedTwice
	case isJSONString || isWrapped(text, `"`):
		return inDoubleQuotes
	case isWrapped(text, `'`):
		return inSingleQuotes
	case isWrapped(text, `\"`):
		return inEscapedQuotes
	case isJSONDocument(text):
		return ""
	case isPythonLiteral(text) && text[0] == '[':
		return "is a Python list" + pythonAdvice
	case isPythonLiteral(text):
		return "is a Python dict" + pythonAdvice
	}
	// A shell may have taken the outer quotes of the second encoding, and left its backslashes.
	if decoded, _ := decodeJSONString(`"` + text + `"`); isJSONDocument(decoded) {
		return encodedTwice
	}
	return ""
}

func decodeJSONString(text string) (decoded string, ok bool) {
	ok = text[0] == '"' && json.Unmarshal([]byte(text), &decoded) == nil
	return decoded, ok
}

// isJSONDocument leaves out numbers, bools and null: in quotes, those were encoded only once.
func isJSONDocument(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && strings.Contains(`"[{`, text[:1]) && json.Valid([]byte(text))
}

// isWrapped tells one pair of quotes around a whole text from a text that begins and ends with quoted words.
func isWrapped(text, quote string) bool {
	inside, opens := strings.CutPrefix(text, quote)
	inside, closes := strings.CutSuffix(inside, quote)
	return opens && closes && (!strings.Contains(inside, quote) || isJSONDocument(inside) || isPythonLiteral(inside))
}

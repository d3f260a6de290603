package schemacheck

import (
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// demand says what a keyword asks for, as the end of a sentence. The library's own messages quote the value.
func demand(violation *jsonschema.ValidationError) string {
	switch cause := violation.ErrorKind.(type) {
	case *kind.Type:
		return typeDemand(cause)
	case *kind.Enum:
		if len(cause.Want) == 0 {
			return "is not allowed by the schema, whose enum is empty"
		}
		return "must be " + diag.ChoicesOf(cause.Want, encode)
	case *kind.Const:
		return "must be " + encode(cause.Want)
	case *kind.Format:
		if cause.Want == "regex" {
			return "must be a regular expression in RE2 or ECMA-262 syntax"
		}
		if text, _ := cause.Got.(string); cause.Want == "date" && isMidnight(text) {
			return `must have the format "date", but is a timestamp. yamldecode turns an unquoted date into one, so put the date in quotes`
		}
		return fmt.Sprintf("must have the format %q", cause.Want)
	case *kind.Pattern:
		return "must match the pattern " + cause.Want
	case *kind.MinLength:
		return "must have at least " + diag.Count(cause.Want, "character")
	case *kind.MaxLength:
		return "must have at most " + diag.Count(cause.Want, "character")
	case *kind.Minimum:
		return "must be at least " + decimal(cause.Want)
	case *kind.Maximum:
		return "must be at most " + decimal(cause.Want)
	case *kind.ExclusiveMinimum:
		return "must be more than " + decimal(cause.Want)
	case *kind.ExclusiveMaximum:
		return "must be less than " + decimal(cause.Want)
	case *kind.MultipleOf:
		return "must be a multiple of " + decimal(cause.Want)
	case *kind.MinProperties:
		return "must have at least " + diag.Count(cause.Want, "attribute")
	case *kind.MaxProperties:
		return "must have at most " + diag.Count(cause.Want, "attribute")
	case *kind.MinItems:
		return "must have at least " + diag.Count(cause.Want, "element")
	case *kind.MaxItems:
		return "must have at most " + diag.Count(cause.Want, "element")
	case *kind.AdditionalItems:
		return "has " + diag.Count(cause.Count, "element") + " more than the schema allows"
	case *kind.UniqueItems:
		return fmt.Sprintf("must have no duplicates, but elements %d and %d are equal", cause.Duplicates[0], cause.Duplicates[1])
	case *kind.Contains:
		return containsDemand("least", 1, violation)
	case *kind.MinContains:
		return containsDemand("least", cause.Want, violation)
	case *kind.MaxContains:
		return containsDemand("most", cause.Want, violation)
	case *kind.Not:
		return "must not match the schema at " + relative(violation.SchemaURL) + "/not"
	default:
		return "must match the schema at " + relative(violation.SchemaURL)
	}
}

func containsDemand(bound string, count int, violation *jsonschema.ValidationError) string {
	return fmt.Sprintf("must have at %s %s matching the schema at %s/contains", bound, diag.Count(count, "element"), relative(violation.SchemaURL))
}

func typeDemand(mismatch *kind.Type) string {
	kinds := lists.Distinct(lists.Map(mismatch.Want, kindOf))
	given := kindOf(mismatch.Got)
	if mismatch.Got == "number" && slices.Contains(mismatch.Want, "integer") {
		given = "a number with a fraction"
	}
	return "must be " + diag.Join(kinds, "or") + ", but is " + given
}

// kindOf puts the name of a JSON type in Terraform's words.
func kindOf(name string) string {
	switch name {
	case "null":
		return name
	case "array":
		return "a list"
	case "boolean":
		return "a bool"
	case "integer", "object":
		return "an " + name
	default:
		return "a " + name
	}
}

func decimal(number *big.Rat) string {
	places, _ := number.FloatPrec()
	return number.FloatString(places)
}

// isMidnight reports whether a text is what yamldecode makes of a date.
func isMidnight(text string) bool {
	_, err := time.Parse(time.DateOnly+"T00:00:00Z", text)
	return err == nil
}

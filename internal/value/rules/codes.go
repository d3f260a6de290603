package rules

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeWrongCombination = diag.OfChecks.Code("wrong-combination",
		"Too many or too few of some related inputs are set. Set those that the message asks for.")
	CodeNotAllowed = diag.OfChecks.Code("not-allowed",
		"A string is not in the list of allowed values. Use one from the list.")
	CodeMalformedPrefix = diag.OfChecks.Code("malformed-prefix",
		"A value is not a CIDR prefix, or has host bits set. Write it as the message shows.")
	CodePrefixOutsideRange = diag.OfChecks.Code("prefix-outside-range",
		"A CIDR prefix is in none of the allowed ranges. Move it, or add a range.")
	CodeOverlappingPrefixes = diag.OfChecks.Code("overlapping-prefixes",
		"Two CIDR prefixes share addresses. Give each a range of its own.")
	CodeWrongVersion = diag.OfChecks.Code("wrong-version",
		"A version is malformed, or does not meet its constraint. Change one of the two.")
	CodeMisquoted = diag.OfChecks.Code("misquoted",
		"A wrapper encoded a string wrongly for -var or TF_VAR_. Pass it as the message says.")
)

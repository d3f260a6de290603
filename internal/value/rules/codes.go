package rules

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeWrongCombination means that too many or too few of some related inputs are set. Set those that the message asks for.
	CodeWrongCombination diag.Code = "wrong-combination"
	// CodeNotAllowed means that a string is not in the list of allowed values. Use one from the list.
	CodeNotAllowed diag.Code = "not-allowed"
	// CodeMalformedPrefix means that a value is not a CIDR prefix, or has host bits set. Write it as the message shows.
	CodeMalformedPrefix diag.Code = "malformed-prefix"
	// CodePrefixOutsideRange means that a CIDR prefix is in none of the allowed ranges. Move it, or add a range.
	CodePrefixOutsideRange diag.Code = "prefix-outside-range"
	// CodeOverlappingPrefixes means that two CIDR prefixes share addresses. Give each a range of its own.
	CodeOverlappingPrefixes diag.Code = "overlapping-prefixes"
	// CodeWrongVersion means that a version is malformed, or does not meet its constraint. Change one of the two.
	CodeWrongVersion diag.Code = "wrong-version"
	// CodeMisquoted means that a wrapper encoded a string wrongly for -var or TF_VAR_. Pass it as the message says.
	CodeMisquoted diag.Code = "misquoted"
)

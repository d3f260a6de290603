package blocks

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

var CodeInvalidBlock = diag.OfValues.Finding("invalid-block",
	"The engines refuse a block of the language as it is written, whatever the values: it lacks an argument, has one "+
		"too many, or contradicts another block. It is a warning where a release newer than guard may accept it.")

package eval

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeNotStatic = diag.OfAnyCommand.Code("not-static",
		"The command needs an argument of one of guard's blocks, and its value is sensitive or depends on "+
			"something that only a plan knows. Build it from literals, locals, pure functions and root variables.")
	CodeUnknownOutput = diag.OfValues.Finding("unknown-output",
		"A `terraform_remote_state` or a Terragrunt `dependency` reads an output that the other root module does not "+
			"declare. Correct the name, or add the output. It is a warning, as the state may still have it.")
)

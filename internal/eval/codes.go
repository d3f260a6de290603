package eval

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var CodeNotStatic = diag.OfAnyCommand.Code("not-static",
	"The command needs an argument of one of guard's blocks, and its value is sensitive or depends on "+
		"something that only a plan knows. Build it from literals, locals, pure functions and root variables.")

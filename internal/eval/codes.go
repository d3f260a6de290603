package eval

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

// CodeNotStatic means that the command needs an argument of one of guard's blocks, and that its value is sensitive or
// depends on something that only a plan knows. Build it from literals, locals, pure functions and root variables.
const CodeNotStatic diag.Code = "not-static"

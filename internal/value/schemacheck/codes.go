package schemacheck

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var CodeSchemaViolation = diag.OfChecks.Code("schema-violation",
	"A value does not match its JSON Schema. Change it as the message says.")

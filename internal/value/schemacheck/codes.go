package schemacheck

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

// CodeSchemaViolation means that a value does not match its JSON Schema. Change it as the message says.
const CodeSchemaViolation diag.Code = "schema-violation"

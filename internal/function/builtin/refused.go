package builtin

import (
	"fmt"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// needs returns what one of OpenTofu's functions needs that a provider's function does not have.
func needs(name string) string {
	switch name {
	case "abspath", "pathexpand", "templatefile", "file", "filebase64", "filebase64sha256", "filebase64sha512",
		"fileexists", "filemd5", "fileset", "filesha1", "filesha256", "filesha512":
		return "the file system"
	case "timestamp", "plantimestamp":
		return "the clock"
	case "bcrypt", "uuid":
		return "randomness"
	case "sensitive", "nonsensitive", "issensitive", "ephemeralasnull":
		return "the marks of values, which a provider does not see"
	}
	if strings.HasPrefix(name, "provider::") {
		return "a provider"
	}
	return ""
}

func notOffered(name string) error {
	if need := needs(name); need != "" {
		return safehcl.Refusal(fmt.Sprintf("%s needs %s; call it outside the template, and pass the value in vars", name, need))
	}
	names := append(Names(), "can", "templatestring", "try")
	if nearest, found := diag.Nearest(name, names); found {
		return fmt.Errorf("there is no function named %s; the nearest is %s", name, nearest)
	}
	return fmt.Errorf("there is no function named %s", name)
}

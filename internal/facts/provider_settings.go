package facts

import (
	"slices"
	"strings"
)

// IsInertSetting reports whether an argument of a provider block has no say in which objects the provider finds or
// makes, as max_retries has none. Any other, such as region, may lead it to others. The list is model-compiled.
func IsInertSetting(name string) bool {
	inert := []string{
		"alias", "version", "max_retries", "retry_mode", "allowed_account_ids", "forbidden_account_ids", "features",
		"request_timeout", "batching", "user_project_override", "billing_project", "resource_provider_registrations",
	}
	return slices.Contains(inert, name) || strings.HasPrefix(name, "skip_") || InheritedLabels[name] != Labels{}
}

// Labels says how a provider block's tags or labels reach its resources.
type Labels struct {
	// Inside is the argument of the setting that has the map, if the setting is a block.
	Inside string
	// Own is the argument of a resource that wins over them, and All is the attribute that has both.
	Own, All string
}

// InheritedLabels is by the setting of the provider block.
var InheritedLabels = map[string]Labels{
	"default_tags":   {Inside: "tags", Own: "tags", All: "tags_all"},
	"default_labels": {Own: "labels", All: "terraform_labels"},
}

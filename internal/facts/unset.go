package facts

import (
	"slices"
	"strings"
)

// An Unset says what a provider plans for an argument that a block leaves out or sets to null. The zero value stands
// for null. It covers the arguments that the other tables name, and is model-compiled from the providers' schemas.
type Unset struct {
	// Default is the text of a fixed default, such as application for the load_balancer_type of an aws_lb.
	Default string
	// IsInherited is set where the provider block's argument of the same name applies.
	IsInherited bool
	// IsComputed is set where the provider or the cloud chooses the value.
	IsComputed bool
}

// UnsetOf takes a managed resource type and one of its top-level arguments.
func UnsetOf(resourceType, argument string) Unset {
	switch {
	case argument == "load_balancer_type" && (resourceType == "aws_lb" || resourceType == "aws_alb"):
		return Unset{Default: "application"}
	case argument == "egress" && resourceType == "aws_network_acl_rule":
		return Unset{Default: "false"}
	case argument == "event_bus_name" && resourceType == "aws_cloudwatch_event_rule":
		return Unset{Default: "default"}
	case argument == "region" && strings.HasPrefix(resourceType, "aws_"),
		argument == "project" && strings.HasPrefix(resourceType, "google_"):
		return Unset{IsInherited: true}
	}
	// A range that is not written comes from an address manager.
	row := RangeRows()[resourceType]
	return Unset{IsComputed: slices.Contains(row.Ranges, argument) || slices.Contains(row.IPv6Ranges, argument) ||
		slices.Contains(Identifiers(resourceType), argument)}
}

package rules

import (
	"fmt"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/finding"
)

// The library compares each part of a constraint with the whole version, in quadratic time.
const longestVersion = 1024

// Version finds whether a version is outside a constraint. Both are strings. The error is about the constraint.
func Version(subject, constraint cty.Value) (*finding.List, error) {
	var constraints version.Constraints
	if constraint.IsKnown() {
		if len(constraint.AsString()) > longestVersion {
			return nil, fmt.Errorf("the constraint is longer than the limit of %d bytes", longestVersion)
		}
		var err error
		if constraints, err = version.NewConstraint(constraint.AsString()); err != nil {
			return nil, fmt.Errorf(`%q is not a version constraint. Write one such as "~> 10.0" or ">= 1.2, < 2.0"`, constraint.AsString())
		}
	}

	found := new(finding.List)
	if !subject.IsKnown() {
		found.Undecided()
		return found, nil
	}
	if subject.IsNull() {
		return found, nil
	}

	if len(subject.AsString()) > longestVersion {
		found.Addf("The version is longer than the limit of %d bytes.", longestVersion)
		return found, nil
	}

	switch parsed, err := version.NewVersion(subject.AsString()); {
	case err != nil:
		found.Addf(`%q is not a version. Write one such as "1.2.3".`, subject.AsString())
	case !constraint.IsKnown():
		found.Undecided()
	case constraints.Check(parsed):
	case parsed.Prerelease() != "" && constraints.Check(parsed.Core()):
		found.Addf("Version %s does not meet the constraint %q. A pre-release meets only a constraint that names a pre-release of the same version.", subject.AsString(), constraint.AsString())
	default:
		found.Addf("Version %s does not meet the constraint %q.", subject.AsString(), constraint.AsString())
	}
	return found, nil
}

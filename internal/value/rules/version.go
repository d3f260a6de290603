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
func Version(subject, constraint cty.Value) (finding.Result, error) {
	var constraints version.Constraints
	if constraint.IsKnown() {
		if len(constraint.AsString()) > longestVersion {
			return finding.Result{}, fmt.Errorf("the constraint is longer than the limit of %d bytes", longestVersion)
		}
		var err error
		if constraints, err = version.NewConstraint(constraint.AsString()); err != nil {
			return finding.Result{}, fmt.Errorf(
				`%q is not a version constraint. Write one such as "~> 10.0" or ">= 1.2, < 2.0"`,
				constraint.AsString(),
			)
		}
	}

	found := new(finding.Collector)
	if !subject.IsKnown() {
		found.Undecided()
		return found.Result()
	}
	if subject.IsNull() {
		return found.Result()
	}

	if len(subject.AsString()) > longestVersion {
		found.Addf(CodeWrongVersion, nil, "The version is longer than the limit of %d bytes.", longestVersion)
		return found.Result()
	}

	switch parsed, err := version.NewVersion(subject.AsString()); {
	case err != nil:
		found.Addf(CodeWrongVersion, nil, `%q is not a version. Write one such as "1.2.3".`, subject.AsString())
	case !constraint.IsKnown():
		found.Undecided()
	case constraints.Check(parsed):
	case parsed.Prerelease() != "" && constraints.Check(parsed.Core()):
		found.Addf(CodeWrongVersion, nil, "Version %s does not meet the constraint %q. "+
			"A pre-release meets only a constraint that names a pre-release of the same version. "+
			`If the suffix is only a vendor's label, remove it first: split("-", version)[0].`,
			subject.AsString(), constraint.AsString())
	default:
		found.Addf(CodeWrongVersion, nil, "Version %s does not meet the constraint %q.", subject.AsString(), constraint.AsString())
	}
	return found.Result()
}

package engines

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A Release is one version of an engine, or a series such as 1.8.
type Release struct {
	Engine module.Engine
	// Version reads 1.8 or 1.8.5. Where it is empty, the release has all that any release of the engine has.
	Version string
}

var (
	// oldest is the first series that the features describe.
	oldest = map[module.Engine]string{module.Terraform: "1.5", module.OpenTofu: "1.6"}
	// newestTested is the last series on which the tests try the features.
	newestTested = map[module.Engine]string{module.Terraform: "1.15", module.OpenTofu: "1.11"}
	// firstUnknown is the series after the last one whose sources the features were read from.
	firstUnknown = map[module.Engine]string{module.Terraform: "1.18", module.OpenTofu: "1.14"}
)

// ParseRelease reads terraform@1.8 or opentofu@1.9.1. Its error completes a sentence about the text.
func ParseRelease(text string) (Release, error) {
	parts := regexp.MustCompile(`^(terraform|opentofu|tofu)@v?(\d{1,4}\.\d{1,4}(?:\.\d{1,4})?)$`).
		FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return Release{}, errors.New("must be an engine and a version, such as terraform@1.8 or opentofu@1.9.1")
	}
	release := Release{Engine: module.OpenTofu, Version: parts[2]}
	if parts[1] == string(module.Terraform) {
		release.Engine = module.Terraform
	}
	if first := oldest[release.Engine]; !release.atLeast(first) {
		return Release{}, fmt.Errorf("must be %s or later, as guard knows no earlier one",
			Release{release.Engine, first})
	}
	return release, nil
}

// String returns the name for messages, such as OpenTofu 1.9.
func (r Release) String() string {
	name := "Terraform"
	if r.Engine == module.OpenTofu {
		name = "OpenTofu"
	}
	return strings.TrimSpace(name + " " + r.Version)
}

func (r Release) atLeast(series string) bool {
	return r.Version == "" || !mustVersion(r.Version).LessThan(mustVersion(series))
}

// isNewerThanTable reports whether the release may have features that the table denies it. Without a version, only the
// root module can tell, by asking for a later release than all that guard knows.
func (r Release) isNewerThanTable(root *module.Config) bool {
	unknown := firstUnknown[r.Engine]
	if r.Version != "" {
		return r.atLeast(unknown)
	}
	for minor := range mustVersion(unknown).Segments()[1] {
		if len(unmetConstraints(root, Release{r.Engine, fmt.Sprint("1.", minor)})) == 0 {
			return false
		}
	}
	return true
}

func (r Release) has(f *feature) bool {
	first := f.first(r.Engine)
	return first != never && r.atLeast(first)
}

// meets reports whether the release fits the constraints. A series does if any of its releases would.
func (r Release) meets(constraints version.Constraints) bool {
	if strings.Count(r.Version, ".") > 1 {
		return constraints.Check(mustVersion(r.Version))
	}
	const mostPatches = 100
	candidates := make([]*version.Version, mostPatches)
	for patch := range candidates {
		candidates[patch] = mustVersion(fmt.Sprintf("%s.%d", r.Version, patch))
	}
	return slices.ContainsFunc(candidates, constraints.Check)
}

func mustVersion(text string) *version.Version { return version.Must(version.NewVersion(text)) }

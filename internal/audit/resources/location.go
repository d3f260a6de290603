package resources

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// parentAt returns a text that is equal for two arguments that refer to the same object.
func parentAt(r *snapshot.Resource, path string) (string, snapshot.Presence) {
	if r.Field(path).Unknown && r.IsDeclared() && !r.Sets(path) {
		return "", snapshot.Unset
	}
	found := r.TracedFields(path)
	if len(found) == 0 {
		return "", snapshot.Unset
	}
	if len(found) > 1 || found[0].Unknown {
		return "", snapshot.Unsure
	}
	// The ID of a bucket's setting is that of the bucket, and modules pass it on so that others wait for the setting.
	if target := found[0].Target; target != nil && target != r && target.Cloud == network.AWS {
		if kind := facts.Of(target.Type()); kind.Clash == facts.Overwritten {
			return parentAt(target, kind.Parent[0])
		}
	}
	return referenceTo(r.Cloud, found[0]), snapshot.Given
}

// referenceTo spells an ID that is not known yet as the name that it will equal, where there is one.
func referenceTo(cloud network.Cloud, f snapshot.Field) string {
	if f.Target != nil {
		if kind := facts.Of(f.Target.Type()); kind.IDIsName && f.Target.Field(kind.Name[0]).Text != "" {
			return f.Target.Field(kind.Name[0]).Text
		}
	}
	if cloud == network.Azure {
		return strings.ToLower(f.Identity())
	}
	return f.Identity()
}

// A location is where an object is, as far as that bears on its name. Equal ones are certainly the same place.
type location struct {
	// parents has the arguments that say what the object is in.
	parents string
	// account is the provider configuration or, for a global name, its service. Two that differ can still be one.
	account string
	// region is the partition, for a name that is global in AWS.
	region string
}

// providerDefaults are the arguments that Google's provider fills in from its own configuration.
var providerDefaults = []string{"project", "region", "zone", "location"}

// locate reports whether the location is known. That of a resource without a provider configuration can be unknown.
func locate(r *snapshot.Resource, scope facts.Scope, parents []string) (at location, known bool) {
	needsAccount := scope != facts.Global
	for _, path := range parents {
		text, presence := parentAt(r, path)
		if presence == snapshot.Unsure {
			return at, false
		}
		at.parents += fmt.Sprintf("%q", text)
		needsAccount = needsAccount || presence == snapshot.Unset && slices.Contains(providerDefaults, path)
	}
	if needsAccount {
		if at.account = r.ProviderBlock().Account; at.account == "" {
			return at, false
		}
	} else {
		at.account = r.ProviderBlock().Service
	}
	if scope == facts.Region {
		at.region = regionOf(r, "region")
		// Without a region of its own, a resource is in that of its provider configuration.
		_, region := parentAt(r, "region")
		return at, at.region != "" || region == snapshot.Unset || !r.Sets("region")
	}
	if scope == facts.Global && r.Cloud == network.AWS {
		at.region = partitionOf(regionOf(r, "region"))
	}
	return at, true
}

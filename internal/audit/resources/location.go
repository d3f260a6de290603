package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// A certainty says how much a plan and its source show of an argument.
type certainty int

const (
	// isGiven has a value, which is known or can be told from others by where it will come from.
	isGiven certainty = iota
	// isUnset is null, or is left to the provider.
	isUnset
	// isOpen has a value that guard cannot compare, or may have one.
	isOpen
)

// nameAt returns a text that is equal for two arguments that will hold the same name. Names that are unknown are the
// same if they are copies of one attribute, such as the id of a random_pet.
func (t *tracer) nameAt(r *resource, path string) (string, certainty) {
	planned := r.field(path)
	if !planned.unknown {
		return planned.text, certaintyOf(planned.text)
	}
	if r.config != nil && !r.sets(path) {
		return "", isUnset
	}
	members, found := t.argument(r, path)
	if !found || len(members) != 1 {
		return "", isOpen
	}
	if len(t.toFields(members)) == 0 {
		return "", isUnset
	}
	for _, origin := range slices.Backward(members[0].CopyOf()) {
		if owner := t.resourceOf(origin); owner != nil {
			return fmt.Sprintf("\x00%d.%s", owner.ordinal, origin.Name), isGiven
		}
	}
	return "", isOpen
}

func certaintyOf(text string) certainty {
	if text == "" {
		return isUnset
	}
	return isGiven
}

// parentAt returns a text that is equal for two arguments that refer to the same object.
func (t *tracer) parentAt(r *resource, path string) (string, certainty) {
	if r.field(path).unknown && r.config != nil && !r.sets(path) {
		return "", isUnset
	}
	found := t.fields(r, path)
	if len(found) == 0 {
		return "", isUnset
	}
	if len(found) > 1 || found[0].unknown {
		return "", isOpen
	}
	// The ID of a bucket's setting is that of the bucket, and modules pass it on so that others wait for the setting.
	if target := found[0].target; target != nil && target != r && target.cloud == network.AWS {
		if kind := facts.Of(target.typeName); kind.Clash == facts.Overwritten {
			return t.parentAt(target, kind.Parent[0])
		}
	}
	return referenceTo(r.cloud, found[0]), isGiven
}

// referenceTo spells an ID that is not known yet as the name that it will equal, where there is one.
func referenceTo(cloud network.Cloud, f field) string {
	if f.target != nil {
		if kind := facts.Of(f.target.typeName); kind.IDIsName && f.target.field(kind.Name[0]).text != "" {
			return f.target.field(kind.Name[0]).text
		}
	}
	if cloud == network.Azure {
		return strings.ToLower(f.identity())
	}
	return f.identity()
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
func (a *auditor) locate(r *resource, scope facts.Scope, parents []string) (at location, known bool) {
	needsAccount := scope != facts.Global
	for _, path := range parents {
		text, certain := a.tracer.parentAt(r, path)
		if certain == isOpen {
			return at, false
		}
		at.parents += fmt.Sprintf("%q", text)
		needsAccount = needsAccount || certain == isUnset && slices.Contains(providerDefaults, path)
	}
	if needsAccount {
		if at.account = a.accountOf(r); at.account == "" {
			return at, false
		}
	}
	if !needsAccount {
		at.account = a.serviceOf(r)
	}
	if scope == facts.Region {
		at.region = a.regionOf(r, "region")
		// Without a region of its own, a resource is in that of its provider configuration.
		return at, at.region != "" || !r.sets("region")
	}
	if scope == facts.Global && r.cloud == network.AWS {
		at.region = partitionOf(a.regionOf(r, "region"))
	}
	return at, true
}

// serviceOf returns how a provider block points away from the public cloud, or "". A name is global only within one
// service, and the AWS provider also talks to other vendors' object stores.
func (a *auditor) serviceOf(r *resource) string {
	provider := a.providerOf(r)
	if provider == nil {
		return ""
	}
	var service string
	for _, name := range []string{"endpoints", "environment", "metadata_host", "universe_domain"} {
		if setting := provider.Expressions[name]; setting != nil {
			encoded, _ := json.Marshal(setting) // It was decoded from JSON.
			service += string(encoded)
		}
	}
	return service
}

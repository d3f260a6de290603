package resources

import (
	"fmt"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// SharedNames claims each name that another deployment cannot have too.
var SharedNames = &rule.Rule{
	Name:  "shared-names",
	Doc:   "Two deployments give a resource the same name, where that must be unique.",
	Reads: rule.AsPatched,
	Runs:  rule.AmongOthers,
	Check: claimNames,
}

func claimNames(pass *rule.Pass) {
	reporter := &configurationReporter{pass}
	for _, r := range pass.Snapshot().After {
		this, makesOne := claimOf(r)
		if !makesOne || this.kind.Clash == facts.Overwritten {
			continue
		}
		if place, isKnown := placeAmongDeployments(this); isKnown {
			found := diag.Warningf(CodeDuplicateName, "Two deployments have one %s, which must be unique\n"+
				"Both give a resource of type %s the same %[1]s, %[3]s. The second apply fails, or both manage one object. "+
				"Rename the one that is not applied yet, as a new name replaces an object that exists.", this.kind.Name[0], r.Type(), describeScope(this.kind))
			found.Claim = fmt.Sprint(this.name, place)
			at := argument(r, this.kind.Name[0])
			pass.Report(reporter.blame(at).Apply(identified(found, at)))
		}
	}
}

// placeAmongDeployments is locate for what means the same in any deployment. The address of a resource or of a provider
// block does not, so each part must be known as text.
func placeAmongDeployments(c claim) (at location, isKnown bool) {
	for _, path := range c.kind.Unique() {
		if c.Field(path).Text == "" {
			return at, false
		}
	}
	for _, path := range c.kind.Parent {
		at.parents += fmt.Sprintf("%q", c.Field(path).Text)
	}
	switch region := regionOf(c.Resource, "region"); {
	case c.kind.Scope == facts.Region:
		at.region = region
	case c.Cloud == network.AWS:
		at.region = partitionOf(region)
	}
	if c.kind.Scope != facts.Global {
		at.account = accountOf(c.Resource)
	}
	return at, c.ProviderBlock().Service == "" &&
		(c.kind.Scope == facts.Global || at.account != "") && (c.kind.Scope != facts.Region || at.region != "")
}

// accountOf returns the AWS account or the Azure subscription that a resource's provider block names, or "".
func accountOf(r *snapshot.Resource) string {
	instance, block := r.Source()
	setting := func(name string) *eval.Value { return instance.Scope.ProviderSetting(block.Provider, name) }
	text := func(value *eval.Value) string {
		written, _ := eval.Text(value.Value)
		return written
	}
	if allowed := setting("allowed_account_ids").Elements(); len(allowed) == 1 {
		return text(allowed[0])
	}
	if roles := setting("assume_role").Elements(); len(roles) > 0 {
		// Of a chain of roles the last counts. It reads arn:aws:iam::ACCOUNT:role/NAME.
		if parts := strings.Split(text(roles[len(roles)-1].Get("role_arn")), ":"); len(parts) > 4 {
			return parts[4]
		}
	}
	return strings.ToLower(text(setting("subscription_id")))
}

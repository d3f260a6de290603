package snapshot

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// A Resource is one instance of a resource or a data source, either before or after an apply.
type Resource struct {
	// Address is the text of At, as the engines print it.
	Address string
	At      addrs.Address
	// Provider is the source of its provider, and Cloud is empty unless that is one of the three clouds'.
	Provider string
	Cloud    network.Cloud
	// Actions are what an apply does to it. They are nil for one as it is before.
	Actions tfjson.Actions
	// Prior is the same instance before the apply, or nil.
	Prior *Resource
	// LacksSource is set once a reference of it could not be traced, because the configuration is missing or is not
	// the one that was planned.
	LacksSource bool

	origin
	// ordinal numbers the resources that exist after the apply.
	ordinal int
	// isUnplanned is set where no plan has looked at the resource, so that guard lacks its ID even if it exists.
	// isImported is set for such a one that an import block names.
	isUnplanned, isImported bool
}

// An origin has what a plan and a configuration each know of a resource in their own way.
type origin interface {
	// Value returns all attributes as an object. Its unknown parts are unknown, and its secrets are marked.
	Value() cty.Value
	// attribute returns one of those, without the cost of the others. It is null if there is none.
	attribute(name string) cty.Value

	// IsDeclared reports whether the configuration has the block. That of a destroyed object can be gone.
	IsDeclared() bool
	// sets reports whether the block has an argument or a nested block.
	sets(name string) bool
	// Source returns where the arguments are evaluated, and the block. Both are nil if the configuration is missing, or
	// cannot have this instance.
	Source() (*eval.Instance, *module.Resource)
	// block is the block of Source, which can be at hand without the instance.
	block() *module.Resource
	// Agrees reports whether the Source of an argument, such as name or disk.size, is what the values came from.
	Agrees(path string) bool
	// owner returns the resource that has an attribute, as it is after the apply, or nil.
	owner(attribute eval.Attribute) *Resource

	// ProviderBlock returns what is known of the provider configuration that the resource uses.
	ProviderBlock() ProviderBlock
}

// A ProviderBlock is a provider configuration, as far as that says where its resources are.
type ProviderBlock struct {
	// Account is a text that two resources share only if they are in one account or subscription. It is empty where that
	// cannot be told, as for OpenTofu's provider blocks with for_each.
	Account string
	// Region is its argument region, or "" if that is not known.
	Region string
	// Service says how it points away from the public cloud, and is empty if it does not. A name is global only within
	// one service, and the AWS provider also talks to other vendors' object stores.
	Service string
}

// serviceSettings are the arguments of a provider block that make its Service.
var serviceSettings = []string{"endpoints", "environment", "metadata_host", "universe_domain"}

func cloudOf(provider string) network.Cloud {
	switch path.Base(provider) {
	case "aws":
		return network.AWS
	case "google", "google-beta":
		return network.GCP
	case "azurerm":
		return network.Azure
	default:
		return ""
	}
}

// Type returns the type, such as aws_vpc.
func (r *Resource) Type() string { return r.At.Type() }

// QualifiedType is the Type with the prefix of a data source, such as data.aws_vpc. The tables of facts have these.
func (r *Resource) QualifiedType() string { return string(r.At.Last().Kind) + r.Type() }

// IsData reports whether it is a data source.
func (r *Resource) IsData() bool { return r.At.Last().Kind == addrs.Data }

// IsNew reports whether an apply creates or replaces the resource.
func (r *Resource) IsNew() bool {
	return !r.isImported && slices.Contains(r.Actions, tfjson.ActionCreate)
}

// IsChanged reports whether an apply creates, replaces or updates the resource.
func (r *Resource) IsChanged() bool { return r.IsNew() || r.Actions.Update() }

// Changes reports whether an apply sends the cloud a new value at a path. What the cloud has already accepted is
// never reported, even where a rule would refuse it today.
func (r *Resource) Changes(path string) bool {
	if !r.Actions.Update() || r.Prior == nil {
		return r.IsChanged()
	}
	return !slices.EqualFunc(r.Fields(path), r.Prior.Fields(path), func(a, b Field) bool { return a.Text == b.Text })
}

// Sets reports whether the resource's block has the argument or nested block that a path begins with.
func (r *Resource) Sets(path string) bool {
	name, _, _ := strings.Cut(path, ".")
	return r.sets(name)
}

// Place returns where the configuration sets a path, or else the resource's block. It is zero if there is no block.
func (r *Resource) Place(path string) hcl.Range {
	block := r.block()
	if block == nil {
		return hcl.Range{}
	}
	name, inner, _ := strings.Cut(path, ".")
	nested := block.Blocks(name)
	switch {
	case len(nested) == 0:
		return block.RangeOf(name)
	case len(nested) == 1 && nested[0].Dynamic == nil && nested[0].Arguments[inner] != nil:
		return nested[0].Arguments[inner].Range
	}
	return nested[0].Range
}

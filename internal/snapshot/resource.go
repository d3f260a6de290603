package plan

import (
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// A resource is one instance of a resource or a data source, either before or after the apply.
type resource struct {
	address  string
	typeName string
	symbol   addrs.Symbol
	key      addrs.Key
	module   *moduleInstance
	// cloud is empty for a resource of any other provider.
	cloud network.Cloud
	// config is the resource's block as the plan records it. It is nil if the block has been removed.
	config *recordedResource

	attributes decoded
	actions    tfjson.Actions
	// prior is the same instance before the apply, or nil.
	prior *resource
	// ordinal numbers the resources that exist after the apply.
	ordinal int
}

// row is the resource's key in the tables, such as aws_vpc or data.aws_vpc.
func (r *resource) row() string { return string(r.symbol.Kind) + r.typeName }

func (r *resource) isData() bool { return r.symbol.Kind == addrs.Data }

// isNew reports whether the plan creates or replaces the resource.
func (r *resource) isNew() bool { return slices.Contains(r.actions, tfjson.ActionCreate) }

// isChanged reports whether the plan creates, replaces or updates the resource.
func (r *resource) isChanged() bool { return r.isNew() || r.actions.Update() }

// changes reports whether the apply sends the cloud a new value at a path. What the cloud has already accepted is
// never reported, even where a rule would refuse it today.
func (r *resource) changes(path string) bool {
	if !r.actions.Update() || r.prior == nil {
		return r.isChanged()
	}
	return !slices.EqualFunc(r.fields(path), r.prior.fields(path), func(a, b field) bool { return a.text == b.text })
}

// sets reports whether the resource's block has the argument or nested block that a path begins with.
func (r *resource) sets(path string) bool {
	name, _, _ := strings.Cut(path, ".")
	return r.config != nil && r.config.Arguments.get()[name] != nil
}

// A field is one string, number, bool or nested block in a resource. The zero value is one that is not set.
type field struct {
	text      string
	unknown   bool
	sensitive bool
	// target is the new resource whose ID or name this field will hold. The field is then not unknown, and has no text.
	target *resource
}

// shown returns the text for a message. Use it only for a zone, a range or an IP address.
func (f field) shown() string {
	if f.sensitive {
		return "(sensitive value)"
	}
	return f.text
}

// identity is equal for two fields that will hold the same ID or name. It is empty for one that is unknown or not set.
func (f field) identity() string {
	if f.target != nil {
		return "\x00" + strconv.Itoa(f.target.ordinal)
	}
	return f.text
}

func isUnknown(f field) bool { return f.unknown }

// fields returns what a resource has at a path of names with dots between them, through any lists on the way.
// It leaves out nulls and empty strings.
func (r *resource) fields(path string) []field { return r.attributes.collect(path, nil) }

// field is fields for a path with at most one value.
func (r *resource) field(path string) field {
	if found := r.fields(path); len(found) > 0 {
		return found[0]
	}
	return field{}
}

// ownField returns the resource's own ID or name, in the form in which a traced reference to it has it.
func (r *resource) ownField(name string) field {
	if own := r.field(name); !own.unknown || r.isData() {
		return own
	}
	return field{target: r}
}

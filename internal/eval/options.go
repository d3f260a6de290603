package eval

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Options are all that an evaluation takes from outside its tree of modules. They are given once, so no result depends
// on the order in which it is asked for. The zero value evaluates the modules alone.
type Options struct {
	// Assignments give the root variables their values. Of several for one variable, the last counts.
	Assignments []Assignment
	// Workspace, if set, is terraform.workspace. Otherwise that comes from the environment, as for the engine.
	Workspace string
	// Plan, if set, has the variables, resources and data sources. The assignments then only tell where the value of a
	// variable is written.
	Plan Plan
	// Holds, if set, returns the lines that defer a data source, as it takes the graph to know those. Without it, a data
	// source is deferred only by its unknown arguments.
	Holds func(scope *Scope, data addrs.Symbol) []*Hold
	// Recipes makes each unknown result remember the expression that made it, so that the type Recipes can compare it
	// with a value of another evaluation. That takes time, and without it such a comparison is Unsure.
	Recipes bool
	// Files, if set, takes the place of the tree's own for the functions that read files, and for the workspace.
	Files host.Files
	// Schemas, if set, gives each resource the type that its provider declares. A Plan's values stay as they are.
	Schemas Schemas
	// Functions, if set, tells which functions a provider has, given its source address.
	Functions func(provider string) (names []string, isKnown bool)
	// RemoteOutputs, if set, gives the data source terraform_remote_state the outputs of another root module.
	RemoteOutputs RemoteOutputs
	// Lacks, if set, evaluates as an older release does. Failure.Needs marks the failures that follow.
	Lacks Behavior
}

// Schemas tells the types of resources. With one, aws_instance.a.cpu_core_count is an unknown number and not just
// unknown, a configured value is converted as the provider gets it, and an attribute that the type lacks is a failure.
// It returns nil for a type that it does not know. The provider is a source address as the module writes it.
type Schemas func(provider string, subject plugin.Subject) *plugin.Block

// RemoteOutputs returns the outputs of the root module whose state an instance of terraform_remote_state reads, or nil
// if it cannot tell which root that is. settings is the instance's Body, with its backend, config and workspace.
type RemoteOutputs func(settings *Value) *Outputs

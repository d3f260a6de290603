// Package deployment opens a root module with the inputs that it gets, ready to be evaluated.
//
// Every command and data source that evaluates opens its root here, so that they all see the same values.
package deployment

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// Options say what a root module is deployed with. The zero value is a plan from empty state, with no options.
type Options struct {
	// Definition has the inputs of one of the root module's deployments.
	Definition Definition
	// Variables are the -var and -var-file options, in their order.
	Variables []eval.Option
	// VariablesUnknown makes every root variable unknown. A data source needs that, as the engine that runs it may have
	// been given variables which guard cannot see.
	VariablesUnknown bool
	// Plan, if set, was made from this root module, and has its real values.
	Plan Plan
	// Recipes records how each unknown value is made, which only a comparison of two deployments needs.
	Recipes bool
	// Providers, if set, runs the providers, which also tell the evaluator the types of resources.
	Providers *Providers
	// RemoteOutputs, if set, tells the evaluator the outputs of other roots.
	RemoteOutputs eval.RemoteOutputs
	// EngineVersion is the release that runs the deployment, if that is known. Releases differ in what waits for what.
	EngineVersion string

	// The rest says how to read the modules, so Of has no use for it.

	// Files, if set, takes the place of the disk and the environment.
	Files host.Files
	// LikelyEngine is the engine to read the files as, where that matters and neither GUARD_ENGINE nor init tells.
	LikelyEngine module.Engine
	// Vendored takes the modules that are not installed from the vendored copy, if there is one on disk.
	Vendored bool
	// Downloader, if set, gets the modules that are not installed. Their sources can depend on the inputs, so only a
	// deployment that As returns has them.
	Downloader Downloader
	// Shared, if set, spares parsing the local modules that another deployment has called too.
	Shared *module.SharedFiles

	// source is a unit's module, if that has been downloaded. lacksModule is set if it could not be had at all.
	source      module.Download
	lacksModule bool
	// isPartial is set for a module that is audited alone, though Terragrunt runs it only with other files.
	isPartial bool
	// notInstalled is as for module.Options. isEmpty is set by Empty.
	notInstalled []string
	isEmpty      bool
	lacks        eval.Behavior
}

// A Plan is what the engine has worked out for a deployment.
type Plan interface {
	eval.Plan

	// Changes reports whether any instance of a resource has a change, given its address without instance keys.
	Changes(block string) bool
}

// A Deployment is a root module and one set of inputs. Nothing in it is evaluated until it is asked for.
type Deployment struct {
	Tree       *module.Tree
	Definition Definition
	// Root is the scope of the root module.
	Root *eval.Scope
	// Assignments are what the environment, the variables files and the options give the root variables.
	Assignments []eval.Assignment
	// Unreadable has an error for each variables file or option that cannot be read. The rest is evaluated without it.
	Unreadable diag.Diagnostics
	// Graph says what waits for what.
	Graph func() *graph.Graph

	options Options
	holds   holds
	// providers is by source address.
	providers cache.Cache[string, *plugin.Provider]
	// downloaded is nil unless there is something to download. authored is set by WithDiffs, if it changes anything.
	downloaded *downloadedTrees
	authored   *Deployment
}

// Of is Open for modules that have been read. Several deployments can share one tree.
func Of(tree *module.Tree, options Options) *Deployment {
	d := &Deployment{Tree: tree, Definition: options.Definition, options: options}
	readAssignments := eval.ReadAssignments
	if unit := d.Definition.Unit; unit != nil {
		readAssignments = unit.Assignments
	}
	d.Assignments, d.Unreadable = readAssignments(tree, d.Variables())
	d.Graph = sync.OnceValue(func() *graph.Graph { return graph.New(tree, graph.TraitsOf(tree.Engine(), options.EngineVersion)) })
	d.holds = newHolds(d, options.Plan)
	evaluation := eval.Options{
		Assignments: d.Assignments, Workspace: options.Definition.Workspace, Plan: options.Plan, Holds: d.holds.on, Recipes: options.Recipes,
		RemoteOutputs: options.RemoteOutputs, Lacks: options.lacks,
	}
	if options.Providers != nil {
		evaluation.Schemas, evaluation.Functions = d.schema, d.functions
	}
	d.Root = eval.Root(tree, evaluation)
	if options.VariablesUnknown {
		d.Root = d.Root.WithUnknownVariables()
	}
	return d
}

// Variables returns the options that TF_CLI_ARGS gives, the inputs of the definition, and then the options of the
// command line.
func (d *Deployment) Variables() []eval.Option {
	typed := typedOptions(d.options.Variables)
	return slices.Concat(d.options.Variables[:len(d.options.Variables)-len(typed)], d.Definition.Inputs, typed)
}

// typedOptions returns the options after those from TF_CLI_ARGS, which come first.
func typedOptions(options []eval.Option) []eval.Option {
	for len(options) > 0 && options[0].IsAmbient {
		options = options[1:]
	}
	return options
}

// Lacking returns the deployment as a release evaluates it that lacks some behaviors, and that reads the given modules.
func (d *Deployment) Lacking(lacked eval.Behavior, tree *module.Tree) *Deployment {
	options := d.options
	options.lacks = lacked
	return Of(tree, options)
}

// Site returns a place in one of the deployment's modules, with the name that a trace gives it.
func (d *Deployment) Site(mod *module.Module, name string, at hcl.Range) explain.Site {
	return explain.Site{Step: diag.Step{Address: name, Range: at}, Tree: d.Tree, Module: mod}
}

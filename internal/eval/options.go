package eval

import "github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"

// Options are all that an evaluation takes from outside its tree of modules. They are given once, so no result depends
// on the order in which it is asked for. The zero value evaluates the modules alone.
type Options struct {
	// Assignments give the root variables their values. Of several for one variable, the last counts.
	Assignments []Assignment
	// Plan, if set, has the variables, resources and data sources. The assignments then only tell where the value of a
	// variable is written.
	Plan Plan
	// Holds, if set, returns the lines that defer a data source, as it takes the graph to know those. Without it, a data
	// source is deferred only by its unknown arguments.
	Holds func(scope *Scope, data addrs.Symbol) []*Hold
	// Recipes makes each unknown result remember the expression that made it, so that the type Recipes can compare it
	// with a value of another evaluation. That takes time, and without it such a comparison is Unsure.
	Recipes bool
}

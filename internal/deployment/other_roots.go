package deployment

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An otherRoot is a root module or a unit whose outputs another reads. The workspace is empty for the default one.
type otherRoot struct{ dir, workspace string }

// A chain is one deployment and the others that it reads, directly or not. Root modules can read each other's states,
// so a chain can come back to one that it is still working out. That read is then unknown.
//
// What rests on such a read depends on where the chain began. So it stays in the chain, and the repository keeps only
// what is the same for all. That also means that no core ever waits for another.
type chain struct {
	*Repository

	// own has nil for what is in progress.
	own map[otherRoot]*eval.Outputs
	// ownReads counts the answers that came from there.
	ownReads int
}

func (r *Repository) newChain() *chain {
	return &chain{Repository: r, own: map[otherRoot]*eval.Outputs{}}
}

func (c *chain) open(dir string, options Options) (*Deployment, error) {
	realDir := RealDir(c.files, dir)
	if !options.isPartial && c.IsUnit(realDir) {
		// A relative path of a state would start in Terragrunt's cache.
		options.RemoteOutputs = c.outputsOfState("")
		return openUnit(c.units.Read(realDir, c.outputsOfUnit), options)
	}
	options.RemoteOutputs = c.outputsOfState(realDir)
	return OpenAuthored(dir, options)
}

func (c *chain) outputsOfUnit(dir string) *eval.Outputs { return c.outputsOf(otherRoot{dir: dir}) }

// outputsOfState answers for a terraform_remote_state in a root module, if exactly one other keeps that state.
func (c *chain) outputsOfState(dir string) eval.RemoteOutputs {
	return func(settings *eval.Value) *eval.Outputs {
		backend, _ := eval.Text(settings.Get("backend").Value)
		name, isKnown := nameOfState(backend, dir, settings.Get("config"))
		if !isKnown || !settings.Get("workspace").IsKnown() || len(c.owners()[name]) != 1 {
			return nil
		}
		other := otherRoot{dir: c.owners()[name][0]}
		if workspace, _ := eval.Text(settings.Get("workspace").Value); workspace != defaultWorkspace {
			other.workspace = workspace
		}
		// A root module that reads its own state sees its past, and one with a folder for each environment can have
		// a backend that init overrides.
		if other.dir == dir {
			return nil
		}
		return c.outputsOf(other)
	}
}

func (c *chain) outputsOf(other otherRoot) *eval.Outputs {
	c.mutex.Lock()
	outputs, isShared := c.outputs[other]
	c.mutex.Unlock()
	if isShared {
		return outputs
	}
	if outputs, isOwn := c.own[other]; isOwn {
		c.ownReads++
		return outputs
	}
	before := c.ownReads
	c.own[other] = nil
	outputs = c.workOut(other)
	if c.own[other] = outputs; c.ownReads == before {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.outputs[other] = outputs
	}
	return outputs
}

// workOut returns nil for a root module that cannot be read. Its own audit says why.
func (c *chain) workOut(other otherRoot) *eval.Outputs {
	options := c.options
	options.Variables, options.Vendored = nil, true
	alone, err := c.open(other.dir, options)
	if err != nil || alone.options.lacksModule {
		return nil
	}
	definition, unsure := Definition{Workspace: other.workspace}, eval.Basis(0)
	fitting := slices.DeleteFunc(alone.Definitions(c.settings), func(one Definition) bool {
		return one.Origin == Declared && one.Workspace != other.workspace && (one.Workspace != defaultWorkspace || other.workspace != "")
	})
	if len(fitting) == 1 && fitting[0].Origin != Alone {
		definition = fitting[0]
	} else if len(fitting) != 1 {
		// Guard cannot tell which variables file made the state.
		unsure = eval.OnDefault
	}
	opened, err := alone.As(definition).WithDiffs().AsPatched()
	if err != nil {
		return nil
	}
	outputs := opened.Root.Outputs(RootName(c.workDir, other.dir), unsure, func(at hcl.Range) hcl.Range {
		if at = opened.place(at); at.Filename != "" {
			at.Filename = module.Absolute(opened.Dir(), filepath.FromSlash(at.Filename))
		}
		return at
	})
	outputs.IsPartial = definition.Unit != nil && definition.Unit.MayLackOutputs
	return outputs
}

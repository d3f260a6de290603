package deployment

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment/terragrunt"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An OtherRoot is a root module or a unit whose outputs another reads. The workspace is empty for the default one.
type OtherRoot struct{ Dir, Workspace string }

// A chain is one deployment and the others that it reads, directly or not. Root modules can read each other's states,
// so a chain can come back to one that it is still working out. That read is then unknown.
//
// What rests on such a read depends on where the chain began. So it stays in the chain, and the repository keeps only
// what is the same for all. That also means that no core ever waits for another.
type chain struct {
	*Repository

	// own has nil for what is in progress.
	own map[OtherRoot]*eval.Outputs
	// ownReads counts the answers that came from there.
	ownReads int
}

func (r *Repository) newChain() *chain {
	return &chain{Repository: r, own: map[OtherRoot]*eval.Outputs{}}
}

// A readOutputs answers for another root module that the one being opened reads.
type readOutputs func(OtherRoot) *eval.Outputs

// openWith opens a unit with the given reader.
func (r *Repository) openWith(dir string, options Options, units *terragrunt.Reader, read readOutputs) (*Deployment, error) {
	realDir := RealDir(r.files, dir)
	if !options.isPartial && r.IsUnit(realDir) {
		// A relative path of a state would start in Terragrunt's cache.
		options.RemoteOutputs = r.outputsOfState("", read)
		return openUnit(units.Read(realDir, func(dir string) *eval.Outputs { return read(OtherRoot{Dir: dir}) }), options)
	}
	options.RemoteOutputs = r.outputsOfState(realDir, read)
	return OpenAuthored(dir, options)
}

// outputsOfState answers for a terraform_remote_state in a root module, if exactly one other keeps that state.
func (r *Repository) outputsOfState(dir string, read readOutputs) eval.RemoteOutputs {
	return func(settings *eval.Value) *eval.Outputs {
		backend, _ := eval.Text(settings.Get("backend").Value)
		name, isKnown := nameOfState(backend, dir, settings.Get("config"))
		if !isKnown || !settings.Get("workspace").IsKnown() || len(r.owners()[name]) != 1 {
			return nil
		}
		other := OtherRoot{Dir: r.owners()[name][0]}
		if workspace, _ := eval.Text(settings.Get("workspace").Value); workspace != defaultWorkspace {
			other.Workspace = workspace
		}
		// A root module that reads its own state sees its past, and one with a folder for each environment can have
		// a backend that init overrides.
		if other.Dir == dir {
			return nil
		}
		return read(other)
	}
}

// ReadOtherRoots asks for the outputs of each terraform_remote_state, whether or not anything uses them.
func (d *Deployment) ReadOtherRoots() {
	for _, mod := range d.Tree.Modules {
		for symbol, block := range mod.Config.Resources {
			if symbol.Kind != addrs.Data || symbol.Type() != "terraform_remote_state" || d.options.RemoteOutputs == nil {
				continue
			}
			for _, scope := range d.Root.InstancesOf(mod) {
				for _, instance := range scope.Instances(&block.Block).Possible() {
					d.options.RemoteOutputs(instance.Body(&block.Body))
				}
			}
		}
	}
}

// Keepers returns those of a root module's deployments that may have made the state in a workspace.
func (r *Repository) Keepers(alone *Deployment, workspace string) []Definition {
	return slices.DeleteFunc(alone.Definitions(r.settings), func(one Definition) bool {
		return one.Origin == Declared && one.Workspace != workspace && (one.Workspace != defaultWorkspace || workspace != "")
	})
}

func (c *chain) outputsOf(other OtherRoot) *eval.Outputs {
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
func (c *chain) workOut(other OtherRoot) *eval.Outputs {
	options := c.options
	options.Variables, options.Vendored = nil, true
	alone, err := c.openWith(other.Dir, options, c.units, c.outputsOf)
	if err != nil || alone.options.lacksModule {
		return nil
	}
	definition, unsure := Definition{Workspace: other.Workspace}, eval.Basis(0)
	fitting := c.Keepers(alone, other.Workspace)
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
	outputs := opened.Root.Outputs(RootName(c.workDir, other.Dir), unsure, func(at hcl.Range) hcl.Range {
		if at = opened.place(at); at.Filename != "" {
			at.Filename = module.Absolute(opened.Dir(), filepath.FromSlash(at.Filename))
		}
		return at
	})
	outputs.Dir, outputs.Workspace = other.Dir, other.Workspace
	outputs.IsPartial = definition.Unit != nil && definition.Unit.MayLackOutputs
	return outputs
}

package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// mostTracedParts bounds the parts of one output whose sources are sought. The others are traced to the output itself.
const mostTracedParts = 200

// Outputs are those of a root module, as its state would have them once its code is applied. Unlike a Value, they hold
// on to no module and never change, so the deployments on all cores can share them.
type Outputs struct {
	// Root is the name of the root module, for messages.
	Root string
	// Dir and Workspace say whose state it is, for whoever made the outputs.
	Dir, Workspace string
	// IsPartial is set where the root module may have further outputs, in a file that guard does not have.
	IsPartial bool

	byName map[string]storedOutput
}

type storedOutput struct {
	*stored

	at       hcl.Range
	isSecret bool
}

// stored is a value with no more of its history than where it was written.
type stored struct {
	value cty.Value
	// source is zero if no line of the user's has the value. It has no address if that line is the output's own.
	source diag.Step
	parts  map[slot]*stored
}

// Outputs returns those of the scope's module. One that rests on an unsure assumption is unknown. place gives a range
// a file name that holds in any folder.
func (s *Scope) Outputs(root string, unsure Basis, place func(hcl.Range) hcl.Range) *Outputs {
	outputs := &Outputs{Root: root, byName: map[string]storedOutput{}}
	for _, name := range sortedKeys(s.Module.Config.Outputs) {
		value, left := s.Output(name), mostTracedParts
		if value.Basis()&unsure != 0 {
			value = computed(cty.DynamicVal)
		}
		outputs.byName[name] = storedOutput{
			stored: store(value, place, &left), at: place(s.Module.Config.Outputs[name].RangeOf("value")),
			isSecret: value.ContainsMarked(),
		}
	}
	return outputs
}

func store(value *Value, place func(hcl.Range) hcl.Range, left *int) *stored {
	result := &stored{}
	result.value, _ = value.UnmarkDeep()
	if value.hasParts() {
		result.parts = map[slot]*stored{}
		for at, part := range value.slots() {
			result.parts[at] = store(part, place, left)
		}
	} else if *left--; *left >= 0 && value.IsKnown() {
		for source := range value.EachContent() {
			if first := source.Steps[0]; source.Range.Filename != "" && (first.Module == nil || !first.Module.InPackage()) {
				if result.source.Range = place(source.Range); len(source.Steps) > 1 {
					result.source.Address = first.Address
				}
				break
			}
		}
	}
	return result
}

// Read returns the outputs as one object, given the name and the place of the block that reads them.
func (o *Outputs) Read(reader string, at hcl.Range) *Value { return o.over(nil, reader, at) }

// over is Read with defaults, which can be nil, for the outputs that the state lacks.
func (o *Outputs) over(defaults *Value, reader string, at hcl.Range) *Value {
	attributes := map[string]*Value{}
	for name, output := range o.byName {
		// A state does not keep an output that is null.
		if output.value.IsNull() {
			continue
		}
		cause := Cause{Kind: Undecided, Subject: reader + ".outputs." + name, Reason: "only the state of " + o.Root + " has", Range: at}
		value := output.restore(o, name, "", cause).Named("output."+name+" of "+o.Root, output.at)
		if output.isSecret {
			// Whether a secret stays one on its way through a state is up to the program that reads it.
			value = value.as(value.Mark(disputed))
		}
		attributes[name] = value
	}
	if defaults != nil {
		for name, fallback := range defaults.Attributes() {
			attributes[name] = cmp.Or(attributes[name], fallback)
		}
	}
	whole := objectOf(attributes)
	whole.basis, whole.otherRoot = OnOtherRoot, o
	return whole
}

// restore takes the cause of the unknown parts. An ID that is known only after apply in the other root module has long
// been applied, so a plan here knows it, and only guard does not.
func (s *stored) restore(of *Outputs, name, path string, cause Cause) *Value {
	value := &Value{Value: s.value}
	switch {
	case !s.value.IsKnown():
		value.Value, value.cause = cty.UnknownVal(s.value.Type()), &cause
		value.madeAsOutputOf(of, name, path)
	case s.parts != nil:
		value.find = func(at slot) *Value { return s.parts[at].restore(of, name, fmt.Sprint(path, at), cause) }
	case s.source.Range.Filename != "":
		if value.written = &s.source.Range; s.source.Address != "" {
			return value.Named(s.source.Address, s.source.Range)
		}
	}
	return value
}

// remoteOutputs returns the attribute outputs of a terraform_remote_state. It returns nil where the other root module
// is not known, or the data source is not read until apply.
func (r resourceInstance) remoteOutputs() *Value {
	if r.Scope.options.RemoteOutputs == nil || r.deferred("outputs") != nil {
		return nil
	}
	settings, defaults := r.Body(&r.block.Body), r.configured("defaults")
	outputs := r.Scope.options.RemoteOutputs(settings)
	if outputs == nil || !defaults.IsKnown() {
		return nil
	}
	whole := outputs.over(defaults, r.Scope.AddressOf(r.name()), r.block.Range)
	whole.guards = []*Value{settings}
	return whole
}

// An UnknownOutput is a warning about a read of an output that another root module does not declare.
type UnknownOutput struct {
	diag.Diagnostic

	Module *module.Module
}

// UnknownOutputs returns those that the evaluation has met so far, in any module.
func (s *Scope) UnknownOutputs() []UnknownOutput { return s.unknownOutputs }

// absentOutput returns the value of a name that an object lacks, if that object is the outputs of another root module,
// and otherwise nil. That is no failure, as the state may have what the code does not.
func (f frame) absentOutput(whole *Value, name string, at hcl.Range) *Value {
	origin := whole
	for origin != nil && origin.otherRoot == nil {
		origin = origin.copyOf
	}
	if origin == nil || !origin.Type().Equals(whole.Type()) {
		return nil
	}
	outputs := origin.otherRoot
	declared := sortedKeys(outputs.byName)
	// try(dependency.net.outputs.ipv6_cidr, null) is meant for an output that only some root modules have.
	if !outputs.IsPartial && !slices.Contains(declared, name) && (!f.isCatching || diag.IsTypo(name, declared)) {
		found := diag.Warningf(CodeUnknownOutput, "%s has no output %q\nA plan fails here once that root module is applied, "+
			"unless try or a mock hides it. %s", outputs.Root, name,
			cmp.Or(diag.DidYouMean(name, declared), "Add the output there, or correct the name.")).At(at).Of(name, "")
		found.Group.Key = at.String()
		f.scope.unknownOutputs = append(f.scope.unknownOutputs, UnknownOutput{found, f.scope.Module})
		return unknownBecause(Cause{Kind: Failed, Subject: "the output " + name, Reason: "is not declared", Range: at})
	}
	f.risks++
	return Unknown("the output "+name, "the state of "+outputs.Root+" may not have", at).madeAsOutputOf(outputs, name, "")
}

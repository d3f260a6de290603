package eval

import "github.com/zclconf/go-cty/cty"

// remoteOutputs returns the attribute outputs of a terraform_remote_state, as it would be once the other root module
// has been applied. It returns nil where that root is not known, or the data source is not read until apply.
func (r resourceInstance) remoteOutputs() *Value {
	if r.Scope.options.RemoteOutputs == nil || r.deferred("outputs") != nil {
		return nil
	}
	settings, defaults := r.Body(&r.block.Body), r.configured("defaults")
	declared, found := r.Scope.options.RemoteOutputs(r.Instance, settings)
	if !found || !defaults.IsKnown() {
		return nil
	}
	outputs := map[string]*Value{}
	if defaults.hasParts() && isKeyed(defaults.Type()) {
		for at, fallback := range defaults.slots() {
			outputs[at.name] = fallback.withMarksOf(defaults)
		}
	}
	for name, output := range declared {
		// A state does not keep an output that is null.
		if output.IsNull() {
			continue
		}
		stored := r.asStored(output, "outputs."+name)
		// Whether a secret stays one on its way through a state is up to the engine that reads it.
		if plain, marks := stored.UnmarkDeep(); len(marks) > 0 {
			stored = stored.as(plain.Mark(disputed))
		}
		outputs[name] = stored
	}
	whole := objectOf(outputs)
	whole.basis, whole.guards = OnOtherRoot, []*Value{settings}
	return whole
}

// asStored returns a value of another root module as its state has it. An ID that is known only after apply there has
// long been applied, so a plan here knows it, and only guard does not.
func (r resourceInstance) asStored(value *Value, name string) *Value {
	if value.IsWhollyKnown() {
		return value
	}
	if !value.IsKnown() {
		stored := r.decidedByProvider(name)
		stored.Value, stored.inputs = cty.UnknownVal(value.Type()).WithSameMarks(value.Value), []*Value{value}
		return stored
	}
	parts := map[slot]*Value{}
	for at, part := range value.slots() {
		parts[at] = part
	}
	return &Value{Value: value.Value, find: func(at slot) *Value { return r.asStored(parts[at], name) }}
}

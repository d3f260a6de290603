package change

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

// plannedObject describes a resource by the values that a plan has for it.
func plannedObject(r *snapshot.Resource) *moves.Object {
	object := &moves.Object{
		Address: r.At, Provider: r.Provider, Configuration: r.ProviderBlock().Account,
		Values: map[string]string{}, FromState: true,
	}
	addValues(object, r.Value(), "", false)
	return object
}

// addValues gives an object the values and the unknown parts at and below a path.
func addValues(object *moves.Object, value cty.Value, path string, isSecret bool) {
	isSecret = isSecret || value.IsMarked()
	value, _ = value.Unmark()
	if text, isText := eval.Text(value); isText {
		object.Values[path] = inNormalForm(text)
		object.HasSecret = object.HasSecret || isSecret && text != "" && value.Type() == cty.String
	} else if !value.IsKnown() {
		object.Unknown = append(object.Unknown, path)
	} else if !value.IsNull() {
		for key, element := range value.Elements() {
			name, _ := eval.Text(key)
			addValues(object, element, snapshot.Path(path, name), isSecret)
		}
	}
}

// inNormalForm writes a JSON object in one way, as a provider stores a policy as the cloud returns it.
func inNormalForm(text string) string {
	var document map[string]any
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || snapshot.UnmarshalExactly([]byte(text), &document) != nil {
		return text
	}
	normal, _ := json.Marshal(document) // It was JSON.
	return string(normal)
}

// addConfiguration tells a new object which arguments its block sets, and which attributes of other resources its
// unknown arguments will hold.
func addConfiguration(object *moves.Object, r *snapshot.Resource) {
	parts := r.Parts()
	if object.Configured = parts.Arguments(); parts == nil {
		for _, path := range slices.AppendSeq(slices.Clone(object.Unknown), maps.Keys(object.Values)) {
			object.Configured[snapshot.ArgumentOf(path)] = r.Sets(snapshot.ArgumentOf(path))
		}
	}
	for path, part := range parts {
		argument := snapshot.ArgumentOf(path)
		// A plan records nothing of a dynamic block, so only an argument can be told to have been edited since.
		if _, block := r.Source(); part.IsKnown() || block.Arguments[argument] != nil && !r.Agrees(argument) {
			continue
		}
		for _, member := range part.Members() {
			if copied := member.CopyOf(); len(copied) > 0 {
				object.References = append(object.References,
					moves.Reference{Argument: argument, To: copied[0].Owner(), Attribute: copied[0].Name})
			}
		}
	}
}

package plan

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/change/moves"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/facts"
)

// An objectChange is what a plan does to one object of a managed resource.
type objectChange struct {
	*resourceChange

	at addrs.Address
	// after is nil for an object that does not remain.
	after *resource
}

func (c *objectChange) destroys() bool { return slices.Contains(c.Change.Actions, tfjson.ActionDelete) }

func (a *auditor) objectChanges() []*objectChange {
	remaining := make(map[string]*resource, len(a.after))
	for _, r := range a.after {
		remaining[r.address] = r
	}
	var changes []*objectChange
	for _, planned := range a.tracer.plan.ResourceChanges {
		if planned.Mode != tfjson.ManagedResourceMode {
			continue
		}
		c := &objectChange{resourceChange: planned, at: addrs.Parse(planned.Address)}
		if c.at != nil {
			if planned.DeposedKey == "" {
				c.after = remaining[planned.Address]
			}
			changes = append(changes, c)
		}
	}
	return changes
}

func (a *auditor) objectOf(c *objectChange, attributes decoded) *moves.Object {
	object := &moves.Object{
		Address: c.at, Provider: c.ProviderName, Configuration: a.accountOf(a.newResource(&c.ResourceChange)),
		Values: map[string]string{}, FromState: true,
	}
	attributes.addTo(object, "")
	return object
}

func (a *auditor) oldObject(c *objectChange) *moves.Object {
	return a.objectOf(c, decoded{value: c.Change.Before, sensitive: c.Change.BeforeSensitive})
}

func (a *auditor) newObject(c *objectChange) *moves.Object {
	return a.objectOf(c, decoded{value: c.Change.After, unknown: c.Change.AfterUnknown})
}

// addConfiguration tells a new object which arguments its block sets, and which attributes of other resources its
// unknown arguments will hold.
func (s *source) addConfiguration(object *moves.Object, r *resource) {
	instance, block := s.instanceOf(r)
	if instance == nil {
		object.Configured = map[string]bool{}
		for _, path := range slices.AppendSeq(slices.Clone(object.Unknown), maps.Keys(object.Values)) {
			object.Configured[moves.ArgumentOf(path)] = r.sets(moves.ArgumentOf(path))
		}
		return
	}
	parts := moves.PartsOf(instance, block)
	object.Configured = parts.Arguments()
	for path, part := range parts {
		argument := moves.ArgumentOf(path)
		if part.IsKnown() || block.Arguments[argument] != nil && !s.Agrees(instance.Scope, &block.Block, argument) {
			continue
		}
		for _, member := range part.Members() {
			if copied := member.CopyOf(); len(copied) > 0 {
				object.References = append(object.References, moves.Reference{
					Argument: argument, To: copied[0].Owner(), Attribute: copied[0].Name,
				})
			}
		}
	}
}

// addTo gives an object the values and the unknown parts at and below a path.
func (d decoded) addTo(object *moves.Object, path string) {
	if d.unknown == true {
		object.Unknown = append(object.Unknown, path)
		return
	}
	switch value := d.value.(type) {
	case string:
		object.Values[path] = inNormalForm(value)
		object.HasSecret = object.HasSecret || value != "" && d.sensitive == true
	case bool:
		object.Values[path] = strconv.FormatBool(value)
	case json.Number:
		object.Values[path] = value.String()
	case []any:
		for i := range value {
			d.element(i).addTo(object, moves.Path(path, strconv.Itoa(i)))
		}
	case map[string]any:
		for name := range value {
			d.attribute(name).addTo(object, moves.Path(path, name))
		}
		unknown, _ := d.unknown.(map[string]any)
		for name := range unknown {
			if _, isListed := value[name]; !isListed {
				d.attribute(name).addTo(object, moves.Path(path, name))
			}
		}
	}
}

// inNormalForm writes a JSON object in one way, as a provider stores a policy as the cloud returns it.
func inNormalForm(text string) string {
	var document map[string]any
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || unmarshalExactly([]byte(text), &document) != nil {
		return text
	}
	normal, _ := json.Marshal(document) // It was JSON.
	return string(normal)
}

func losesData(c *objectChange) bool { return c.destroys() && facts.Of(c.Type).HoldsData }

// mostListed is how many addresses a message lists.
const mostListed = 10

// listOf returns the addresses as a paragraph, or "" for a single one, which the summary has.
func listOf(changes []*objectChange) string {
	if len(changes) == 1 {
		return ""
	}
	addresses := diag.AbridgedOf(changes, mostListed, "", func(c *objectChange) string { return c.Address })
	return "  " + strings.Join(addresses, "\n  ") + "\n\n"
}

// subjectOf begins a summary, as in "a.b and 2 other objects are".
func subjectOf(changes []*objectChange) string {
	if len(changes) == 1 {
		return changes[0].Address + " is"
	}
	return changes[0].Address + " and " + diag.Count(len(changes)-1, "other object") + " are"
}

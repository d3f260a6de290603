package snapshot

import (
	"bytes"
	"encoding/json"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// A recordedConfig is the configuration as a plan records it. It repeats a module's expressions for every call, so it
// can be most of the file. Unlike tfjson.Config, it decodes only those that are asked for.
type recordedConfig struct {
	Providers map[string]*tfjson.ProviderConfig `json:"provider_config"`
	Root      *recordedModule                   `json:"root_module"`
}

type recordedModule struct {
	Resources []*recordedResource                   `json:"resources"`
	Outputs   map[string]*lazy[tfjson.ConfigOutput] `json:"outputs"`
	Calls     map[string]*recordedCall              `json:"module_calls"`

	byAddress map[string]*recordedResource
}

// resource returns a block of the module, or nil. The module can be nil too.
func (m *recordedModule) resource(symbol addrs.Symbol) *recordedResource {
	if m == nil {
		return nil
	}
	if m.byAddress == nil {
		m.byAddress = map[string]*recordedResource{}
		for _, block := range m.Resources {
			if block != nil {
				m.byAddress[block.Address] = block
			}
		}
	}
	return m.byAddress[symbol.String()]
}

// A recordedBlock has what resource and module blocks share.
type recordedBlock struct {
	Arguments lazy[map[string]*tfjson.Expression] `json:"expressions"`
	Count     lazy[*tfjson.Expression]            `json:"count_expression"`
	ForEach   lazy[*tfjson.Expression]            `json:"for_each_expression"`
}

type recordedResource struct {
	recordedBlock

	Address     string `json:"address"`
	ProviderKey string `json:"provider_config_key"`
}

type recordedCall struct {
	recordedBlock

	Module *recordedModule `json:"module"`
}

// A lazy is JSON that is decoded on first use.
type lazy[T any] struct {
	encoded []byte
	value   T
}

// UnmarshalJSON keeps the text.
func (l *lazy[T]) UnmarshalJSON(encoded []byte) error {
	l.encoded = bytes.Clone(encoded)
	return nil
}

// get returns the zero value for JSON that is missing or of another shape, which then agrees with no source.
func (l *lazy[T]) get() T {
	var value T
	if l == nil {
		return value
	}
	if l.encoded != nil && json.Unmarshal(l.encoded, &value) == nil {
		l.value = value
	}
	l.encoded = nil
	return l.value
}

package plugin

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// An Encoded is a body as it travels: the message DynamicValue of the protocols.
type Encoded struct {
	Msgpack []byte `json:"msgpack"`
}

// Encode takes a body of this schema, without marks. Parts of it can be unknown.
func (b *Block) Encode(body cty.Value) (Encoded, error) {
	encoded, err := msgpack.Marshal(body, b.Type)
	return Encoded{encoded}, err
}

// A Diagnostic is a provider's error or warning. Its text can quote any value of the body, whole or in part.
type Diagnostic struct {
	Severity        string
	Summary, Detail string
	Attribute       Path
}

// IsError reports whether the diagnostic is more than a warning.
func (d Diagnostic) IsError() bool { return d.Severity == "ERROR" }

// A Path leads to a part of a body: the message AttributePath of the protocols. It has no steps for the whole.
type Path struct {
	Steps []struct {
		AttributeName, ElementKeyString *string
		ElementKeyInt                   *int64 `json:",string"`
	}
}

func (p Path) String() string { return fmt.Sprintf("%#v", p.Cty()) }

// Cty returns the same path for cty.
func (p Path) Cty() cty.Path {
	var path cty.Path
	for _, step := range p.Steps {
		switch {
		case step.AttributeName != nil:
			path = path.GetAttr(*step.AttributeName)
		case step.ElementKeyString != nil:
			path = path.IndexString(*step.ElementKeyString)
		case step.ElementKeyInt != nil:
			path = path.Index(cty.NumberIntVal(*step.ElementKeyInt))
		}
	}
	return path
}

var validationCalls = map[addrs.Kind]map[int]string{
	addrs.Managed:      {5: "ValidateResourceTypeConfig", 6: "ValidateResourceConfig"},
	addrs.Data:         {5: "ValidateDataSourceConfig", 6: "ValidateDataResourceConfig"},
	addrs.Ephemeral:    {5: "ValidateEphemeralResourceConfig", 6: "ValidateEphemeralResourceConfig"},
	ProviderBlock.Kind: {5: "PrepareProviderConfig", 6: "ValidateProviderConfig"},
}

// Validate asks the provider what it has against a body. A provider passes over the values that are unknown.
func (p *Process) Validate(ctx context.Context, subject Subject, body Encoded) ([]Diagnostic, error) {
	request := struct {
		TypeName     string          `json:"typeName"`
		Config       Encoded         `json:"config"`
		Capabilities map[string]bool `json:"clientCapabilities"`
	}{subject.Type, body, map[string]bool{"writeOnlyAttributesAllowed": true}}
	var response struct{ Diagnostics []Diagnostic }
	err := p.Call(ctx, validationCalls[subject.Kind][p.Protocol], request, &response)
	return response.Diagnostics, err
}

package plugin

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

// Builtin is the provider inside the engines. It has no binary to ask, so it accepts whatever fits these schemas.
var Builtin = &Provider{Schemas: sync.OnceValues(func() (*Schemas, error) {
	argument, result := &Attribute{Type: cty.DynamicPseudoType, Optional: true}, &Attribute{Type: cty.DynamicPseudoType, Computed: true}
	flag := &Attribute{Type: cty.Bool, Optional: true}
	// Terraform 1.16 has added this block.
	store := &Nested{Nesting: Single, Block: NewBlock(map[string]*Attribute{
		"input":   {Type: cty.DynamicPseudoType, Optional: true, WriteOnly: true},
		"version": argument, "sensitive": flag, "replace": flag, "output": result, "sensitive_output": result,
	}, nil)}
	schemas := &Schemas{encoded: map[Subject][]byte{}}
	for subject, block := range map[Subject]*Block{
		ProviderBlock: NewBlock(nil, nil),
		{addrs.Managed, "terraform_data"}: NewBlock(map[string]*Attribute{
			"input": argument, "triggers_replace": argument, "output": result, "id": {Type: cty.String, Computed: true},
		}, map[string]*Nested{"store": store}),
		{addrs.Data, "terraform_remote_state"}: NewBlock(map[string]*Attribute{
			"backend": {Type: cty.String, Required: true}, "workspace": {Type: cty.String, Optional: true},
			"config": argument, "defaults": argument, "outputs": result,
		}, nil),
	} {
		schemas.encoded[subject] = nil
		_, _ = schemas.decoded.Get(subject, func() (*Block, error) { return block, nil })
	}
	return schemas, nil
})}

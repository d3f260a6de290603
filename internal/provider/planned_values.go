package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// The resources that the audit evaluates too have their attributes converted in their domain packages, from and to cty.

// configAndState returns the two as objects. The state is null for a new resource, and in the second plan of a -replace.
func configAndState(req resource.ModifyPlanRequest) (config, state cty.Value, err error) {
	if config, err = toCty(req.Config.Raw); err == nil {
		state, err = toCty(req.State.Raw)
	}
	return config, state, err
}

// planExports plans the configuration as it is, with some computed attributes.
func planExports(req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, exports map[string]cty.Value) {
	configured, converted := attributesOf(req.Config.Raw), map[string]tftypes.Value{}
	for name, export := range exports {
		encoded, err := msgpack.Marshal(export, export.Type())
		if err == nil {
			converted[name], err = tfprotov6.DynamicValue{MsgPack: encoded}.Unmarshal(configured[name].Type())
		}
		if err != nil {
			resp.Diagnostics.Append(fatal(err)...)
			return
		}
	}
	resp.Plan.Raw = withAttributes(req.Config.Raw, converted)
}

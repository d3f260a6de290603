package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// checkingModel has the attributes that guard_audit, guard_module_lock, guard_order and guard_patch share.
type checkingModel struct {
	Severity types.String `tfsdk:"severity"`
	Passed   types.Bool   `tfsdk:"passed"`
	Failures types.List   `tfsdk:"failures"`
}

// withCheckingAttributes adds those of checkingModel to a data source's own.
func withCheckingAttributes(own map[string]schema.Attribute) map[string]schema.Attribute {
	own["severity"] = schema.StringAttribute{
		MarkdownDescription: severityDescription, Optional: true, Validators: severityValidators,
	}
	own["passed"] = schema.BoolAttribute{MarkdownDescription: passedDescription, Computed: true}
	own["failures"] = schema.ListAttribute{
		MarkdownDescription: failuresDescription, Computed: true, ElementType: types.StringType,
	}
	return own
}

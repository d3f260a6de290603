package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// plannedOnly is the lifecycle of a resource that does all its work at plan: apply only stores the planned state.
type plannedOnly struct{}

func (plannedOnly) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (plannedOnly) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (plannedOnly) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (plannedOnly) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

package provider

import (
	"context"
	"errors"
	"slices"
	"sync"

	tfdiag "github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// checkServer validates and plans guard_check instead of the framework, which still handles the schema, apply and state.
//
// A plan can hold thousands of checks, and the framework's walks over each one's schema cost many times
// more than the check itself. The framework also rejects any null in a required argument, even a message that is never needed.
type checkServer struct {
	tfprotov6.ProviderServer

	settings *settings
}

const checkTypeName = "guard_check"

func (s checkServer) ValidateResourceConfig(
	ctx context.Context,
	req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if req.TypeName != checkTypeName {
		return s.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	diags, err := validateCheck(req.Config)
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diags}, err
}

func (s checkServer) ValidateDataResourceConfig(
	ctx context.Context,
	req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	if req.TypeName != checkTypeName {
		return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
	}
	diags, err := validateCheck(req.Config)
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: diags}, err
}

// PlanResourceChange runs the check. If it plans a change, it runs again at apply, when everything is known.
func (s checkServer) PlanResourceChange(
	ctx context.Context,
	req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	if req.TypeName != checkTypeName {
		return s.ProviderServer.PlanResourceChange(ctx, req)
	}
	if destroying, err := req.ProposedNewState.IsNull(); destroying || err != nil {
		return &tfprotov6.PlanResourceChangeResponse{PlannedState: req.ProposedNewState}, err
	}
	config, configErr := req.Config.Unmarshal(checkType())
	prior, priorErr := req.PriorState.Unmarshal(checkType())
	if err := errors.Join(configErr, priorErr); err != nil {
		return nil, err
	}

	checked := evaluateCheck(config)
	planned, err := tfprotov6.NewDynamicValue(checkType(), planCheck(ctx, config, prior, checked))
	return &tfprotov6.PlanResourceChangeResponse{
		PlannedState: &planned,
		Diagnostics:  protocolDiagnostics(checked.diagnostics(s.settings.mode, !prior.IsNull())),
	}, err
}

// ReadResource has nothing to refresh.
func (s checkServer) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	if req.TypeName != checkTypeName {
		return s.ProviderServer.ReadResource(ctx, req)
	}
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState}, nil
}

// checkType is the type of the resource and of the data source.
var checkType = sync.OnceValue(func() tftypes.Type {
	var described resource.SchemaResponse
	new(checkResource).Schema(context.Background(), resource.SchemaRequest{}, &described)
	return described.Schema.Type().TerraformType(context.Background())
})

// validateCheck reports only invalid arguments. Failures have to wait for the plan, because
// validation runs without the provider's mode, and also where count is 0.
func validateCheck(encoded *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
	config, err := encoded.Unmarshal(checkType())
	if err != nil {
		return nil, err
	}
	checked := evaluateCheck(config)
	checked.found = slices.DeleteFunc(checked.found, func(found diag.Diagnostic) bool { return found.Severity != diag.Fatal })
	return protocolDiagnostics(checked.diagnostics(modeEnforce, false)), nil
}

func protocolDiagnostics(diags tfdiag.Diagnostics) []*tfprotov6.Diagnostic {
	converted := make([]*tfprotov6.Diagnostic, len(diags))
	for i, diagnostic := range diags {
		converted[i] = &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: diagnostic.Summary(), Detail: diagnostic.Detail()}
		if diagnostic.Severity() == tfdiag.SeverityWarning {
			converted[i].Severity = tfprotov6.DiagnosticSeverityWarning
		}
		if placed, is := diagnostic.(tfdiag.DiagnosticWithPath); is {
			converted[i].Attribute = protocolPath(placed.Path())
		}
	}
	return converted
}

func protocolPath(at path.Path) *tftypes.AttributePath {
	converted := tftypes.NewAttributePath()
	for _, step := range at.Steps() {
		switch step := step.(type) {
		case path.PathStepAttributeName:
			converted = converted.WithAttributeName(string(step))
		case path.PathStepElementKeyInt:
			converted = converted.WithElementKeyInt(int(step))
		case path.PathStepElementKeyString:
			converted = converted.WithElementKeyString(string(step))
		}
	}
	return converted
}

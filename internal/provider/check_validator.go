package provider

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// checkValidator validates guard_check in the framework's place. The framework refuses any null in a required
// argument, so also a null message that is never needed, and its walk over the schema is slow on many asserts.
//
// Only shapes are validated. Judging waits for the plan: validation runs without the provider's mode, and also where count is 0.
type checkValidator struct {
	tfprotov6.ProviderServer
}

const checkTypeName = "guard_check"

func (s checkValidator) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	if req.TypeName != checkTypeName {
		return s.ProviderServer.ValidateResourceConfig(ctx, req)
	}
	diags, err := validateCheck(req.Config)
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diags}, err
}

func (s checkValidator) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	if req.TypeName != checkTypeName {
		return s.ProviderServer.ValidateDataResourceConfig(ctx, req)
	}
	diags, err := validateCheck(req.Config)
	return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: diags}, err
}

// checkType is the type of the resource and of the data source.
var checkType = sync.OnceValue(func() tftypes.Type {
	var described resource.SchemaResponse
	new(checkResource).Schema(context.Background(), resource.SchemaRequest{}, &described)
	return described.Schema.Type().TerraformType(context.Background())
})

func validateCheck(encoded *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
	config, err := encoded.Unmarshal(checkType())
	if err != nil {
		return nil, fmt.Errorf("reading the configuration of %s: %w", checkTypeName, err)
	}
	judged := judgeCheck(config)
	judged.findings = slices.DeleteFunc(judged.findings, func(found finding) bool { return found.severity != severityFatal })
	return protocolDiagnostics(judged.diagnostics(modeEnforce, false)), nil
}

func protocolDiagnostics(diags diag.Diagnostics) []*tfprotov6.Diagnostic {
	converted := make([]*tfprotov6.Diagnostic, len(diags))
	for i, diagnostic := range diags {
		converted[i] = &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: diagnostic.Summary(), Detail: diagnostic.Detail()}
		if diagnostic.Severity() == diag.SeverityWarning {
			converted[i].Severity = tfprotov6.DiagnosticSeverityWarning
		}
		if placed, is := diagnostic.(diag.DiagnosticWithPath); is {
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

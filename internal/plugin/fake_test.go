package plugin_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// TestMain serves the fake provider where guard has started this binary through a link.
func TestMain(m *testing.M) {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "terraform-provider-") {
		os.Exit(m.Run())
	}
	record("start %d %q", os.Getpid(), os.Environ())
	if tf6server.Serve("example.com/acme/fake", func() tfprotov6.ProviderServer { return fake{} }) != nil {
		os.Exit(1)
	}
}

// record adds a line to the file named calls beside the link.
func record(format string, args ...any) {
	if file, err := os.OpenFile(filepath.Join(filepath.Dir(os.Args[0]), "calls"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_, _ = fmt.Fprintf(file, format+"\n", args...)
		_ = file.Close()
	}
}

// A fake has one type, fake_thing, whose argument named does says how it behaves. It panics on any call that guard
// must not make.
type fake struct{ tfprotov6.ProviderServer }

var thing = &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{
	{Name: "does", Type: tftypes.String, Optional: true},
	{Name: "text", Type: tftypes.String, Optional: true},
	{Name: "password", Type: tftypes.String, Optional: true, Sensitive: true},
	{Name: "token", Type: tftypes.String, Optional: true, WriteOnly: true},
	{Name: "sizes", Type: tftypes.Map{ElementType: tftypes.Number}, Optional: true},
	{Name: "rules", Optional: true, NestedType: &tfprotov6.SchemaObject{
		Nesting: tfprotov6.SchemaObjectNestingModeList,
		Attributes: []*tfprotov6.SchemaAttribute{
			{Name: "port", Type: tftypes.Number, Required: true}, {Name: "key", Type: tftypes.String, Optional: true, Sensitive: true},
		},
	}},
}, BlockTypes: []*tfprotov6.SchemaNestedBlock{{
	TypeName: "part", Nesting: tfprotov6.SchemaNestedBlockNestingModeSet,
	Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{{Name: "text", Type: tftypes.String, Optional: true}}},
}}}}

func (fake) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	record("schema")
	return &tfprotov6.GetProviderSchemaResponse{
		ResourceSchemas:    map[string]*tfprotov6.Schema{"fake_thing": thing},
		ServerCapabilities: &tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true},
	}, nil
}

func (fake) ValidateResourceConfig(
	_ context.Context, request *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	record("validate")
	config, err := request.Config.Unmarshal(thing.ValueType())
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	_ = tftypes.Walk(config, func(path *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		if text := ""; value.As(&text) == nil && text != "" {
			texts[string(path.LastStep().(tftypes.AttributeName))] = text
		}
		return true, nil
	})
	values := texts["text"] + texts["password"] + texts["token"] + texts["key"]
	mangled := fmt.Sprint(values, " ", strings.ToLower(values), " ", values[len(values)/4:], " ", base64.StdEncoding.EncodeToString([]byte(values)))
	fmt.Fprintln(os.Stderr, mangled)
	refusal := &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Refused " + mangled, Detail: mangled}
	verb, argument, _ := strings.Cut(texts["does"], " ")
	if argument != "" {
		refusal.Attribute = tftypes.NewAttributePath().WithAttributeName(argument)
	}
	if values == "" && (verb == "refuse" || verb == "warn") {
		verb = ""
	}
	switch verb {
	case "crash":
		panic(mangled)
	case "fail":
		return nil, fmt.Errorf("%s", mangled)
	case "hang":
		time.Sleep(time.Hour)
	case "warn":
		refusal.Severity = tfprotov6.DiagnosticSeverityWarning
	case "object":
		refusal.Summary, refusal.Detail = "It may have at most 3 letters", ""
	case "read":
		_, err := os.ReadFile(texts["text"])
		refusal.Summary, refusal.Detail = "It cannot be read", fmt.Sprint(err)
	case "":
		return &tfprotov6.ValidateResourceConfigResponse{}, nil
	}
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: []*tfprotov6.Diagnostic{refusal}}, nil
}

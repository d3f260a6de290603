// Package server serves a table of cty functions over protocol 6.
//
// The framework's values have no room for the refinements of unknown values,
// so calls are answered here, with cty's own encoding, and all else is passed on.
package server

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty/function"
)

type server struct {
	tfprotov6.ProviderServer

	specs      map[string]*function.Spec
	signatures func() map[string]*tfprotov6.Function
}

// Wrap adds functions, by name, to a provider that has none.
// The first sentence of a spec's description is the function's summary.
func Wrap(provider tfprotov6.ProviderServer, specs map[string]*function.Spec) tfprotov6.ProviderServer {
	return &server{
		ProviderServer: provider,
		specs:          specs,
		signatures: sync.OnceValue(func() map[string]*tfprotov6.Function {
			signatures := make(map[string]*tfprotov6.Function, len(specs))
			for name, spec := range specs {
				signatures[name] = signature(spec)
			}
			return signatures
		}),
	}
}

func (s *server) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	resp, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	resp.Functions = s.signatures()
	return resp, nil
}

func (s *server) GetMetadata(ctx context.Context, req *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	resp, err := s.ProviderServer.GetMetadata(ctx, req)
	if err != nil {
		return nil, err
	}
	for name := range s.specs {
		resp.Functions = append(resp.Functions, tfprotov6.FunctionMetadata{Name: name})
	}
	return resp, nil
}

func (s *server) GetFunctions(context.Context, *tfprotov6.GetFunctionsRequest) (*tfprotov6.GetFunctionsResponse, error) {
	return &tfprotov6.GetFunctionsResponse{Functions: s.signatures()}, nil
}

func (s *server) CallFunction(_ context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	spec, exists := s.specs[req.Name]
	if !exists {
		return &tfprotov6.CallFunctionResponse{Error: &tfprotov6.FunctionError{Text: "guard has no function named " + req.Name}}, nil
	}
	result, err := call(spec, req.Arguments)
	if err != nil {
		return &tfprotov6.CallFunctionResponse{Error: functionError(req.Name, err)}, nil
	}
	return &tfprotov6.CallFunctionResponse{Result: result}, nil
}

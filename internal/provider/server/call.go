package server

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

func call(spec *function.Spec, encoded []*tfprotov6.DynamicValue) (_ *tfprotov6.DynamicValue, err error) {
	// cty catches the panics of a function's own code, but not those of the encoding.
	defer func() {
		if cause := recover(); cause != nil {
			err = function.PanicError{Value: cause}
		}
	}()

	args, err := decodeArguments(spec, encoded)
	if err != nil {
		return nil, err
	}
	result, err := function.New(spec).Call(args)
	if err != nil {
		return nil, err
	}
	if err := limits.CheckResult(result); err != nil {
		return nil, fmt.Errorf("the result is %w", err)
	}
	packed, err := msgpack.Marshal(result, returnType(spec))
	if err != nil {
		return nil, fmt.Errorf("the result cannot be sent back: %w", err)
	}
	return &tfprotov6.DynamicValue{MsgPack: packed}, nil
}

func decodeArguments(spec *function.Spec, encoded []*tfprotov6.DynamicValue) ([]cty.Value, error) {
	args := make([]cty.Value, len(encoded))
	for i, argument := range encoded {
		param := spec.VarParam
		if i < len(spec.Params) {
			param = &spec.Params[i]
		}
		if param == nil {
			return nil, fmt.Errorf("too many arguments: it takes %d", len(spec.Params))
		}

		// OpenTofu sends a null argument as no bytes at all, so its own type is lost.
		if argument == nil || len(argument.MsgPack) == 0 {
			args[i] = cty.NullVal(param.Type)
			continue
		}

		var err error
		if args[i], err = msgpack.Unmarshal(argument.MsgPack, param.Type); err != nil {
			return nil, function.NewArgErrorf(i, "the value cannot be read: %s", err)
		}
		if err := limits.CheckDepth(args[i].Type()); err != nil {
			return nil, function.NewArgErrorf(i, "the value is %s", err)
		}
	}
	return args, nil
}

func functionError(name string, err error) *tfprotov6.FunctionError {
	// A panic's own text could quote an argument, so it is left out.
	if errors.As(err, new(function.PanicError)) {
		return &tfprotov6.FunctionError{Text: name + " had an internal error. This is a bug in guard: " +
			"please report it, with the types of the arguments"}
	}

	// The engines end the text with a full stop of their own, which must not follow another.
	failure := &tfprotov6.FunctionError{Text: strings.TrimRight(err.Error(), ".?! \t\r\n")}
	if argError := new(function.ArgError); errors.As(err, argError) {
		failure.FunctionArgument = new(int64(argError.Index))
	}
	return failure
}

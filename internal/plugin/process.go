// Package plugin treats providers as programs to ask: for their schemas, and whether they accept a body.
//
// Nothing here configures a provider, plans or reads. Those calls need credentials and a network, and an unconfigured
// AWS or Google provider crashes on them.
package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	// The SDK keeps the generated code of the protocols to itself, but these register their messages.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// A Process is a running provider. It is safe for concurrent use.
type Process struct {
	// Protocol is 5 or 6.
	Protocol int

	conn     *grpc.ClientConn
	patience time.Duration
	stop     func()
}

// Start runs a provider with env as its whole environment, besides what the handshake needs. patience is how long it
// may take to start, and then to answer each call. The process is killed when ctx ends. All that it prints is dropped,
// as its log can quote values.
func Start(ctx context.Context, binary string, env []string, patience time.Duration) (*Process, error) {
	// The socket is in a folder that only this user can enter.
	private, err := os.MkdirTemp("", "guard")
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(ctx)
	command := exec.CommandContext(ctx, binary)
	command.Dir = private
	command.Env = append([]string{"TMPDIR=" + private, "TMP=" + private, "HOME=" + private}, env...)
	tieToThisProcess(command)
	client := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: goplugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]goplugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC},
		Cmd:              command,
		SkipHostEnv:      true,
		StartTimeout:     patience,
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
		// There a plugin listens on a port, which any user could reach.
		AutoMTLS: runtime.GOOS == "windows",
	})
	process := &Process{patience: patience, stop: func() {
		// A provider that was never asked to change anything has nothing to finish.
		kill()
		client.Kill()
		_ = os.RemoveAll(private) // It is in the system's folder for temporary files.
	}}
	began := time.Now()
	connected, err := client.Client()
	if err != nil {
		isSilent := time.Since(began) >= patience
		process.stop()
		if _, cannotRun := errors.AsType[*os.PathError](err); cannotRun {
			return nil, err
		} else if isSilent {
			return nil, process.silence()
		}
		// The library's message would quote what the program has printed.
		return nil, errors.New("it exited at its start, or does not speak protocol 5 or 6")
	}
	process.Protocol, process.conn = client.NegotiatedVersion(), connected.(*goplugin.GRPCClient).Conn
	return process, nil
}

// Close kills the process, and waits until it is gone.
func (p *Process) Close() { p.stop() }

func (p *Process) silence() error { return fmt.Errorf("it gave no answer within %s", p.patience) }

// Call makes any call of the protocol, by its name in the process's version, such as PlanResourceChange. The request
// and the response are structs or maps that mirror the messages in protobuf's JSON, with names such as typeName.
func (p *Process) Call(ctx context.Context, method string, request, response any) error {
	in, out, err := messagesOf(p.Protocol, method)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(encoded, in); err != nil {
		return err
	}
	if err := p.invoke(ctx, method, in, out); err != nil {
		return err
	}
	return mirror(out, response)
}

func (p *Process) invoke(ctx context.Context, method string, in, out proto.Message) error {
	ctx, cancel := context.WithTimeout(ctx, p.patience)
	defer cancel()
	err := p.conn.Invoke(ctx, fmt.Sprintf("/tfplugin%d.Provider/%s", p.Protocol, method), in, out)
	switch code := status.Code(err); code {
	case codes.OK:
		return nil
	case codes.DeadlineExceeded:
		return p.silence()
	case codes.Unavailable:
		return fmt.Errorf("it exited during the call %s", method)
	default:
		// The status's own message is the provider's, and can quote a value.
		return fmt.Errorf("it failed the call %s with the status %s", method, code)
	}
}

// messagesOf returns an empty request and an empty response of a call.
func messagesOf(protocol int, method string) (request, response proto.Message, err error) {
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(
		protoreflect.FullName(fmt.Sprintf("tfplugin%d.Provider.%s", protocol, method)))
	if err != nil {
		return nil, nil, fmt.Errorf("protocol %d has no call %s", protocol, method)
	}
	call := found.(protoreflect.MethodDescriptor)
	return newMessage(call.Input().FullName()), newMessage(call.Output().FullName()), nil
}

func newMessage(name protoreflect.FullName) proto.Message {
	messageType, _ := protoregistry.GlobalTypes.FindMessageByName(name) // Both protocols are linked in whole.
	return messageType.New().Interface()
}

// mirror fills a struct from a message. The two protocols have the same names, so one struct serves for both.
func mirror(message proto.Message, into any) error {
	encoded, err := protojson.Marshal(message)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

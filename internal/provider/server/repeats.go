package server

import (
	"context"
	"path"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cache"
)

const (
	// maxRepeatBytes keeps large requests, which are seldom alike, from being stored.
	maxRepeatBytes = 4 << 10
	// maxRememberedBytes bounds the stored requests. Their answers are of about the same size.
	maxRememberedBytes = 1 << 20
)

// answerRepeatsOnce gives equal requests about a resource the answer that the first one got.
//
// A request does not name its instance, and holds values instead of expressions. So the instances of a module
// send the same bytes for a check that passes. It is done in gRPC because the SDK's logging costs more than the check.
func answerRepeatsOnce() grpc.UnaryServerInterceptor {
	type call struct{ method, request string }
	answers := cache.Cache[call, any]{MaxSize: maxRememberedBytes}

	return func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		message, _ := request.(proto.Message)
		if !isRepeatable(info.FullMethod) || proto.Size(message) > maxRepeatBytes {
			return handle(ctx, request)
		}
		encoded, err := proto.Marshal(message)
		if err != nil {
			return nil, err
		}
		return answers.GetSized(call{info.FullMethod, string(encoded)}, len(encoded), func() (any, error) { return handle(ctx, request) })
	}
}

// isRepeatable reports whether a call has no effect, and depends only on its request and on the provider block,
// which an engine sends once to each process. An apply is not repeatable, as each anchor must wait by itself.
func isRepeatable(fullMethod string) bool {
	switch path.Base(fullMethod) {
	case "ValidateResourceConfig", "UpgradeResourceState", "ReadResource", "PlanResourceChange":
		return true
	default:
		return false
	}
}

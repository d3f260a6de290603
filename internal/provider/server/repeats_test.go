package server

import (
	"context"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

func TestOnlySmallRepeatedQuestionsAreAnsweredOnce(t *testing.T) {
	intercept := answerRepeatsOnce()
	large := strings.Repeat("x", maxRepeatBytes)
	for i, row := range []struct {
		method, request string
		handled         bool
	}{
		{"PlanResourceChange", "a", true},
		{"PlanResourceChange", "a", false},
		{"PlanResourceChange", "b", true},
		{"ValidateResourceConfig", "a", true},
		{"PlanResourceChange", "a", false},
		{"PlanResourceChange", large, true},
		{"PlanResourceChange", large, true},
		{"ApplyResourceChange", "a", true},
		{"ApplyResourceChange", "a", true},
		{"ReadDataSource", "a", true},
		{"ReadDataSource", "a", true},
	} {
		handled, want := false, row.method+row.request
		info := &grpc.UnaryServerInfo{FullMethod: "/tfplugin6.Provider/" + row.method}
		answer, err := intercept(t.Context(), wrapperspb.String(row.request), info, func(context.Context, any) (any, error) {
			handled = true
			return want, nil
		})
		if err != nil || answer != want || handled != row.handled {
			t.Errorf("row %d: got %.30q and %v, handled: %t", i, answer, err, handled)
		}
	}
}

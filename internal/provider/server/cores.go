package server

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// useOneCore keeps small calls on one thread. Each passes through three goroutines, and waking other threads
// for them costs more than the call itself, and takes cores from the engine.
func useOneCore() { usualCores.Store(int64(runtime.GOMAXPROCS(1))) }

// usualCores is zero unless the process is on one core.
var usualCores atomic.Int64

// useAllCores undoes useOneCore for good, once there is work that gains from more.
func useAllCores() {
	if usual := usualCores.Swap(0); usual > 0 {
		runtime.GOMAXPROCS(int(usual))
	}
}

// ReadDataSource uses all cores, since most data sources parse or hash the modules.
func (s *server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	useAllCores()
	return s.ProviderServer.ReadDataSource(ctx, req)
}

// largeCallBytes is the size of an argument from which a function is worth more than one core.
const largeCallBytes = 16 << 10

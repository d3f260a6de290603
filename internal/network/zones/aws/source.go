// Package aws looks zones and instance types up in EC2, and caches the answers.
package aws

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

const defaultTimeout = 30 * time.Second

// A Source serves one provider configuration. It loads and contacts nothing until it is asked.
// It caches failures too, or each of a hundred resources would wait for its own timeout.
//
// A shared lookup runs with the context of its first caller. That is safe, because the CLI cancels all requests together.
type Source struct {
	config  Config
	clients cache.Cache[string, client]
	zones   cache.Cache[string, []catalog.Zone]
	// offerings has the lookup that covers each instance type. batching keeps one from starting before its types are listed.
	offerings cache.Cache[offeringKey, offeringsLookup]
	batching  sync.Mutex
}

type (
	offeringKey     struct{ region, instanceType string }
	offeringsLookup func() (map[string][]string, error)
)

// New returns a Source.
func New(config Config) *Source {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	return &Source{config: config}
}

// Zones returns all zones of a region.
func (s *Source) Zones(ctx context.Context, region string) ([]catalog.Zone, error) {
	return s.zones.Get(region, func() ([]catalog.Zone, error) {
		return lookUp(ctx, s, region, "DescribeAvailabilityZones", describeZones)
	})
}

// Offerings returns, for each instance type, the IDs of the zones that offer it.
// The types that are not cached share one lookup. Listing all of a region's would return thousands of rows.
func (s *Source) Offerings(ctx context.Context, region string, instanceTypes []string) (map[string][]string, error) {
	var missing []string
	lookUpMissing := sync.OnceValues(func() (map[string][]string, error) {
		return lookUp(ctx, s, region, "DescribeInstanceTypeOfferings",
			func(ctx context.Context, client client) (map[string][]string, error) {
				return describeOfferings(ctx, client, missing)
			})
	})
	lookups := make([]offeringsLookup, len(instanceTypes))
	s.batching.Lock()
	for i, instanceType := range instanceTypes {
		lookups[i], _ = s.offerings.Get(offeringKey{region, instanceType}, func() (offeringsLookup, error) {
			missing = append(missing, instanceType)
			return lookUpMissing, nil
		})
	}
	s.batching.Unlock()

	offerings := map[string][]string{}
	for i, instanceType := range instanceTypes {
		found, err := lookups[i]()
		if err != nil {
			return nil, err
		}
		offerings[instanceType] = slices.Clip(found[instanceType])
	}
	return offerings, nil
}

// lookUp makes a call to EC2 within the timeout, and explains its failure.
func lookUp[T any](ctx context.Context, s *Source, region, action string, call func(context.Context, client) (T, error)) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	client, err := s.clients.Get(region, func() (client, error) { return connect(ctx, s.config, region) })
	if err == nil {
		answer, err = call(ctx, client)
	}
	if err != nil {
		return answer, explain(ctx, err, action, s.config)
	}
	return answer, nil
}

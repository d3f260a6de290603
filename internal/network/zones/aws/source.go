// Package aws looks zones and instance types up in EC2, and asks for nothing twice.
package aws

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

const defaultTimeout = 30 * time.Second

// Config is the provider's aws block. Anything may be empty.
type Config struct {
	Profile, Endpoint                string
	RoleARN, ExternalID, SessionName string
	// Timeout bounds one lookup, with its credentials, retries and pages.
	Timeout time.Duration
}

// A Source serves one provider configuration. It loads and contacts nothing until it is asked.
// It remembers failures too, or each of a hundred resources would wait for its own time-out.
type Source struct {
	config Config

	lock      sync.Mutex
	clients   map[string]func(context.Context) (client, error)
	zones     map[string]func(context.Context) ([]catalog.Zone, error)
	offerings map[offeringKey]func(context.Context) (map[string][]string, error)
}

type offeringKey struct{ region, instanceType string }

// New returns a Source.
func New(config Config) *Source {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	return &Source{
		config:    config,
		clients:   map[string]func(context.Context) (client, error){},
		zones:     map[string]func(context.Context) ([]catalog.Zone, error){},
		offerings: map[offeringKey]func(context.Context) (map[string][]string, error){},
	}
}

// Zones returns all zones of a region.
func (s *Source) Zones(ctx context.Context, region string) ([]catalog.Zone, error) {
	s.lock.Lock()
	if s.zones[region] == nil {
		s.zones[region] = lookup(s, region, "DescribeAvailabilityZones", describeZones)
	}
	zones := s.zones[region]
	s.lock.Unlock()
	return zones(ctx)
}

// Offerings returns, for each instance type, the IDs of the zones that offer it.
// The types that nobody has asked for yet share one lookup. All of a region's would be thousands of rows.
func (s *Source) Offerings(ctx context.Context, region string, instanceTypes []string) (map[string][]string, error) {
	s.lock.Lock()
	var missing []string
	askMissing := lookup(s, region, "DescribeInstanceTypeOfferings", func(ctx context.Context, client client) (map[string][]string, error) {
		return describeOfferings(ctx, client, missing)
	})
	lookups := make([]func(context.Context) (map[string][]string, error), len(instanceTypes))
	for i, instanceType := range instanceTypes {
		key := offeringKey{region, instanceType}
		if s.offerings[key] == nil {
			s.offerings[key], missing = askMissing, append(missing, instanceType)
		}
		lookups[i] = s.offerings[key]
	}
	s.lock.Unlock()

	offerings := map[string][]string{}
	for i, instanceType := range instanceTypes {
		found, err := lookups[i](ctx)
		if err != nil {
			return nil, err
		}
		offerings[instanceType] = slices.Clip(found[instanceType])
	}
	return offerings, nil
}

// lookup prepares a call to EC2 that runs once, under a deadline. The caller holds the lock.
func lookup[T any](s *Source, region, action string, call func(context.Context, client) (T, error)) func(context.Context) (T, error) {
	if s.clients[region] == nil {
		s.clients[region] = once(func(ctx context.Context) (client, error) { return connect(ctx, s.config, region) })
	}
	connected := s.clients[region]

	return once(func(ctx context.Context) (answer T, err error) {
		ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
		defer cancel()
		client, err := connected(ctx)
		if err == nil {
			answer, err = call(ctx, client)
		}
		if err != nil {
			return answer, explain(ctx, err, action, s.config)
		}
		return answer, nil
	})
}

// once runs work with the context of its first caller. The others wait for it,
// which Ctrl-C cuts short for them too, since the CLI then cancels all requests together.
func once[T any](work func(context.Context) (T, error)) func(context.Context) (T, error) {
	var (
		done   sync.Once
		result T
		err    error
	)
	return func(ctx context.Context) (T, error) {
		done.Do(func() { result, err = work(ctx) })
		return result, err
	}
}

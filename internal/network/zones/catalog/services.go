package catalog

import (
	_ "embed"
	"slices"
	"sync"
)

//go:embed aws-services.json
var servicesJSON []byte

// A Service is an AWS service that cannot be used in some zones.
type Service struct {
	Title string `json:"name"`
	// Barred has those zones' IDs by region.
	Barred map[string][]string `json:"unsupported_zone_ids"`
}

// Bars reports whether the service cannot be used in the zone with this ID.
func (s Service) Bars(id string) bool {
	for _, ids := range s.Barred {
		if slices.Contains(ids, id) {
			return true
		}
	}
	return false
}

// Services returns the services by the names that users give them.
var Services = sync.OnceValue(func() map[string]Service {
	return decode[struct {
		Services map[string]Service `json:"services"`
	}](servicesJSON).Services
})

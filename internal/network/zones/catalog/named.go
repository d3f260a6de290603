package catalog

import (
	_ "embed"
	"regexp"
	"sync"
)

var (
	//go:embed gcp.json
	gcpJSON []byte
	//go:embed azure.json
	azureJSON []byte
)

// GCP returns the catalog of Google Cloud.
var GCP = sync.OnceValue(func() *Catalog { return readNamed("Google Cloud", gcpJSON, `^[a-z]+-[a-z]+[0-9]+-(?:ai[0-9]+)?[a-z]$`) })

// Azure returns the catalog of Azure, whose zones are numbers.
var Azure = sync.OnceValue(func() *Catalog { return readNamed("Azure", azureJSON, `^[0-9]$`) })

// readNamed reads the catalog of a cloud whose zones have names alone.
func readNamed(title string, content []byte, namePattern string) *Catalog {
	file := decode[struct {
		AsOf    string `json:"as_of"`
		Regions map[string]struct {
			Zones   []string `json:"zones"`
			AIZones []string `json:"ai_zones"`
		} `json:"regions"`
	}](content)

	c := &Catalog{
		Title: title, AsOf: file.AsOf, Regions: map[string][]Zone{}, regionByPrefix: map[string]string{},
		forms: []form{{pattern: regexp.MustCompile(namePattern)}},
	}
	for name, region := range file.Regions {
		zones := []Zone{}
		for _, zone := range region.Zones {
			zones = append(zones, Zone{Name: zone})
		}
		for _, zone := range region.AIZones {
			zones = append(zones, Zone{Name: zone, OnRequest: true})
		}
		c.Regions[name], c.regionByPrefix[name] = zones, name
	}
	return c
}

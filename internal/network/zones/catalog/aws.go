package catalog

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed aws.json
var awsJSON []byte

type awsFile struct {
	AsOf    string `json:"as_of"`
	Regions map[string]struct {
		IDs              []string `json:"zone_ids"`
		Names            []string `json:"zone_names"`
		ConstrainedIDs   []string `json:"constrained_zone_ids"`
		ConstrainedNames []string `json:"constrained_zone_names"`
	} `json:"regions"`
	RegionsWithoutData []string          `json:"regions_without_zone_data"`
	LocalZones         []awsLocalZone    `json:"local_zones"`
	WavelengthZones    []awsLocalZone    `json:"wavelength_zones"`
	Patterns           map[string]string `json:"naming_patterns"`
}

type awsLocalZone struct {
	Name          string `json:"name"`
	ID            string `json:"id"`
	AlternativeID string `json:"alternative_id"`
	Region        string `json:"region"`
}

// AWS returns the catalog of all AWS partitions.
var AWS = sync.OnceValue(func() *Catalog {
	file := decode[awsFile](awsJSON)
	c := &Catalog{Title: "AWS", AsOf: file.AsOf, Regions: map[string][]Zone{}, regionByPrefix: map[string]string{}}

	for name, region := range file.Regions {
		c.regionByPrefix[name] = name
		for _, id := range region.IDs {
			prefix, _, _ := strings.Cut(id, "-")
			c.regionByPrefix[prefix] = name
			c.Regions[name] = append(c.Regions[name], Zone{ID: id, Constrained: slices.Contains(region.ConstrainedIDs, id)})
		}
		for _, zone := range region.Names {
			c.Regions[name] = append(c.Regions[name], Zone{Name: zone, Constrained: slices.Contains(region.ConstrainedNames, zone)})
		}
	}
	for _, name := range file.RegionsWithoutData {
		c.Regions[name], c.regionByPrefix[name] = nil, name
	}
	for _, zone := range slices.Concat(file.LocalZones, file.WavelengthZones) {
		c.Regions[zone.Region] = append(c.Regions[zone.Region], Zone{Name: zone.Name, ID: zone.ID, Local: true})
		if zone.AlternativeID != "" {
			c.Regions[zone.Region] = append(c.Regions[zone.Region], Zone{ID: zone.AlternativeID, Local: true, OnRequest: true})
		}
	}
	for _, kind := range []string{"zone_id", "zone_name", "local_zone_id", "local_zone_name", "wavelength_zone_id", "wavelength_zone_name"} {
		c.forms = append(c.forms, form{
			pattern: regexp.MustCompile(file.Patterns[kind]),
			isID:    strings.HasSuffix(kind, "_id"),
			local:   !strings.HasPrefix(kind, "zone_"),
		})
	}
	return c
})

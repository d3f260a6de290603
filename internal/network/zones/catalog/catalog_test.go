package catalog

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryFileHasItsDateAndOrigin(t *testing.T) {
	type sourced struct{ Sources []string }
	for name, content := range map[string][]byte{"aws": awsJSON, "services": servicesJSON, "gcp": gcpJSON, "azure": azureJSON} {
		file := decode[struct {
			sourced

			AsOf     string `json:"as_of"`
			Notes    []string
			Services map[string]sourced
		}](content)
		if _, err := time.Parse("2006-01", file.AsOf); err != nil {
			t.Errorf("%s: as_of: %v", name, err)
		}
		if len(file.Notes) == 0 || len(file.Sources)+len(file.Services) == 0 {
			t.Errorf("%s lacks notes or sources", name)
		}
		for service, entry := range file.Services {
			if len(entry.Sources) == 0 {
				t.Errorf("the service %s has no source", service)
			}
		}
	}
}

func TestZonesAreWellFormedUniqueAndInTheirRegion(t *testing.T) {
	for _, c := range []*Catalog{AWS(), GCP(), Azure()} {
		if len(c.Regions) < 30 {
			t.Errorf("%s has only %d regions", c.Title, len(c.Regions))
		}
		for region, zones := range c.Regions {
			seen := map[string]bool{}
			for _, zone := range zones {
				for _, want := range []Zone{{ID: zone.ID, Local: zone.Local}, {Name: zone.Name, Local: zone.Local}} {
					text := want.ID + want.Name
					if text == "" {
						continue
					}
					if parsed, wellFormed := c.Parse(text); !wellFormed || parsed != want {
						t.Errorf("%s reads as %+v, want %+v", text, parsed, want)
					}
					if got := c.RegionOf(text); got != region && c != Azure() {
						t.Errorf("%s points to %q, but is in %s", text, got, region)
					}
					if seen[text] {
						t.Errorf("%s is twice in %s", text, region)
					}
					seen[text] = true
				}
			}
		}
	}
}

func TestAWSRegionsAgreeWithThemselves(t *testing.T) {
	file := decode[awsFile](awsJSON)
	pattern := regexp.MustCompile(file.Patterns["region"])
	for name, region := range file.Regions {
		if !pattern.MatchString(name) || slices.Contains(file.RegionsWithoutData, name) {
			t.Errorf("%s is malformed, or also listed as without data", name)
		}
		if len(region.IDs) < 2 || len(region.IDs) != len(region.Names) {
			t.Errorf("%s has %d IDs and %d names", name, len(region.IDs), len(region.Names))
		}
		for _, zone := range slices.Concat(region.ConstrainedIDs, region.ConstrainedNames) {
			if !slices.Contains(slices.Concat(region.IDs, region.Names), zone) {
				t.Errorf("the constrained %s is not in %s", zone, name)
			}
		}
	}
	for _, zone := range slices.Concat(file.LocalZones, file.WavelengthZones) {
		if _, found := file.Regions[zone.Region]; !found {
			t.Errorf("%s has no region", zone.Name)
		}
	}
}

func TestServicesBarIDsOfTheRightRegion(t *testing.T) {
	for name, service := range Services() {
		if service.Title == "" || len(service.Barred) == 0 {
			t.Errorf("%s lacks a name or barred zones", name)
		}
		for region, ids := range service.Barred {
			for _, id := range ids {
				if zone, _ := AWS().Parse(id); zone.ID == "" || AWS().RegionOf(id) != region {
					t.Errorf("%s bars %s, which is no ID of %s", name, id, region)
				}
			}
		}
	}
}

func TestAzureDisplayNamesReadAsTheirRegions(t *testing.T) {
	file := decode[struct {
		Regions map[string]struct {
			DisplayName string `json:"display_name"`
		}
	}](azureJSON)
	for name, region := range file.Regions {
		if strings.ToLower(strings.ReplaceAll(region.DisplayName, " ", "")) != name {
			t.Errorf("%q does not read as %s", region.DisplayName, name)
		}
	}
}

func TestRegionOfAZoneThatIsNotListed(t *testing.T) {
	for name, row := range map[string]struct {
		catalog    *Catalog
		text, want string
	}{
		"name":                       {AWS(), "us-west-2z", "us-west-2"},
		"ID":                         {AWS(), "usw2-az9", "us-west-2"},
		"Local Zone":                 {AWS(), "us-west-2-abc-1a", "us-west-2"},
		"region with one more digit": {GCP(), "europe-west19-a", ""},
		"malformed":                  {AWS(), "us-west-2", ""},
		"empty":                      {AWS(), "", ""},
	} {
		if got := row.catalog.RegionOf(row.text); got != row.want {
			t.Errorf("%s: got %q, want %q", name, got, row.want)
		}
	}
}

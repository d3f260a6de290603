// Package catalog holds the embedded facts about regions and zones. README.md says how to update them.
package catalog

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
)

// A Zone is an availability zone as far as a source knows it. One of Name and ID may be empty.
type Zone struct {
	Name, ID string
	// Local is set for AWS's Local and Wavelength Zones.
	Local bool
	// Constrained is set for a zone that newer accounts lack, or that EC2 reports as constrained.
	Constrained bool
	// OnRequest is set for a zone that is valid when asked for, but never chosen.
	OnRequest bool

	// Only EC2 knows these two. State is empty for an available zone.
	NotOptedIn bool
	State      string
	// Malformed is set for text that no source lists and that has the form of no name or ID, so it maps to nothing.
	Malformed bool
}

// The states of a zone that EC2 does not call available, but that can still be used.
const (
	StateConstrained = "constrained"
	StateInformation = "information"
)

// A Catalog is what guard knows of one cloud. The zero value knows nothing.
type Catalog struct {
	// Title is the cloud's name in messages.
	Title string
	// AsOf is the month of the data, such as 2026-11.
	AsOf string
	// Regions has nil for a region whose zones are not known, and an empty list for one that has none.
	// AWS maps names to IDs for each account, so an ordinary zone is listed once by ID and once by name.
	Regions map[string][]Zone

	// regionByPrefix has the beginnings of zone IDs and names, such as use1 and us-east-1.
	regionByPrefix map[string]string
	forms          []form
}

// Of returns the catalog of a cloud. That of any other text knows nothing.
func Of(cloud network.Cloud) *Catalog {
	switch cloud {
	case network.AWS:
		return AWS()
	case network.GCP:
		return GCP()
	case network.Azure:
		return Azure()
	default:
		return &Catalog{}
	}
}

// A form is one way in which a cloud writes its zones.
type form struct {
	pattern     *regexp.Regexp
	isID, local bool
}

// RegionNames returns the regions in order.
func (c *Catalog) RegionNames() []string { return slices.Sorted(maps.Keys(c.Regions)) }

// Parse returns what the form of a name or an ID tells of its zone, which need not exist.
// Text in no form of this cloud is taken for a name.
func (c *Catalog) Parse(text string) (zone Zone, wellFormed bool) {
	for _, form := range c.forms {
		switch {
		case !form.pattern.MatchString(text):
		case form.isID:
			return Zone{ID: text, Local: form.local}, true
		default:
			return Zone{Name: text, Local: form.local}, true
		}
	}
	return Zone{Name: text}, false
}

// RegionOf returns the region that a well-formed name or ID points to, or else "".
func (c *Catalog) RegionOf(text string) string {
	if _, wellFormed := c.Parse(text); !wellFormed {
		return ""
	}
	// The longest prefix wins, or europe-west10-a would be in europe-west1.
	for end := len(text); end > 0; end = strings.LastIndexFunc(text[:end], isLetterOrDash) {
		if region, found := c.regionByPrefix[text[:end]]; found {
			return region
		}
	}
	return ""
}

func isLetterOrDash(r rune) bool { return r < '0' || r > '9' }

// decode reads an embedded file, which the tests have read before.
func decode[T any](content []byte) T {
	var decoded T
	if err := json.Unmarshal(content, &decoded); err != nil {
		panic(err)
	}
	return decoded
}

package zones

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// hostLabel matches what EC2 could have as a region, also one that is newer than the catalog.
var hostLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z][a-z0-9-]{0,62}$`) })

// checkRegionSpelling reports a region that is wrapped or in the wrong case, which is wrong for any source.
func (p *planner) checkRegionSpelling(l *listing) bool {
	if p.locationUnknown() {
		return true
	}
	summary, remedy, wrong := describeWrapping(p.region)
	lower := strings.ToLower(p.region)
	if _, found := p.catalog.Regions[lower]; found && lower != p.region {
		summary, remedy = describeCase(p.region, lower)
		wrong = true
	}
	if wrong {
		l.fail(CodeUnknownRegion, p.regionPath(), "The region "+summary, p.regionOrigin(), remedy)
	}
	return !wrong
}

func (p *planner) regionPath() cty.Path {
	if p.RegionInherited {
		return nil
	}
	return cty.GetAttrPath("region")
}

func (p *planner) regionOrigin() string {
	if p.RegionInherited {
		return "It comes from aws_region in the provider block."
	}
	return ""
}

// regionHint guesses what was meant by a region that the catalog lacks.
func (p *planner) regionHint() string {
	if _, found := p.catalog.Regions[p.region]; found {
		return ""
	}
	if region := p.catalog.RegionOf(p.region); region != "" {
		return fmt.Sprintf("That is a zone. Its region is %s.", quote(region))
	}
	for _, cloud := range []Cloud{AWS, GCP, Azure} {
		if _, found := catalog.Of(cloud).Regions[p.region]; found {
			return strings.TrimSpace(fmt.Sprintf("%s If you mean the region in %s, set cloud = %q.",
				diag.DidYouMean(p.region, p.catalog.RegionNames()), catalog.Of(cloud).Title, cloud))
		}
	}
	return diag.DidYouMean(p.region, p.catalog.RegionNames())
}

// where names the region, or available, in a message.
func (p *planner) where() string {
	if p.listing.source.V == SourceGiven {
		return `"available"`
	}
	return p.region
}

package zones

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// maxEntries bounds size and each list, since zones are compared in pairs. No region has a tenth as many.
const maxEntries = 1000

// checkArguments reports the arguments that are invalid whatever the source says.
func (p *planner) checkArguments() {
	if !p.locationUnknown() && !p.Region.Set && !p.Available.Set && !p.Available.Unknown {
		remedy := "Set region, or give the zones to choose from in available."
		if p.Cloud.V == AWS {
			remedy = "Set region here, or aws_region in the provider block. " +
				"Guard does not read it from the environment or from the AWS provider."
		}
		p.invalid(cty.GetAttrPath("region"), "No region is set", remedy)
	}
	if isEmpty(p.Zones) && !p.mayAllowNone() {
		p.invalid(cty.GetAttrPath("zones"), "zones is empty",
			"Name at least one zone, set zones to null to have guard choose, or set allow_none = true.")
	}
	if p.Size.Set && (p.Size.V < 1 || p.Size.V > maxEntries) {
		p.invalid(cty.GetAttrPath("size"), fmt.Sprintf("size must be a whole number from 1 to %d", maxEntries),
			"Set it to null for all zones. For none, give the resource a count of 0.")
	}
	p.checkList("zones", p.Zones, nil)
	p.checkList("prefer", p.Prefer, nil)
	p.checkList("exclude", p.Exclude, nil)
	p.checkList("services", p.Services, p.checkService)
	p.checkList("instance_types", p.InstanceTypes, p.checkUnwrapped)
	if p.checkLength("available", len(p.Available.V)) {
		for _, entry := range p.Available.V {
			p.checkAvailable(entry)
		}
	}
}

func (p *planner) checkLength(argument string, length int) bool {
	if length > maxEntries {
		p.invalid(cty.GetAttrPath(argument), fmt.Sprintf("%s is longer than the limit of %d entries", argument, maxEntries))
	}
	return length <= maxEntries
}

func (p *planner) checkList(argument string, list List, check func(at cty.Path, text string)) {
	if !p.checkLength(argument, len(list.V)) {
		return
	}
	for i, entry := range list.V {
		switch at := element(argument, i); {
		case entry.Unknown:
		case !entry.Set:
			p.invalid(at, pathText(at)+" is null", "Remove it, for example with compact().")
		case check != nil:
			check(at, entry.V)
		}
	}
}

func (p *planner) checkService(at cty.Path, name string) {
	if p.Cloud.Set && p.Cloud.V != AWS {
		p.invalid(at, fmt.Sprintf("%s cannot be used with %s", pathText(at), p.catalog.Title),
			"Guard knows the barred zones of AWS services only. Use exclude.")
		return
	}
	if _, found := catalog.Services()[name]; !found {
		names := slices.Sorted(maps.Keys(catalog.Services()))
		p.invalid(at, pathText(at)+" is not a service that guard knows", diag.DidYouMean(name, names),
			"Guard knows the barred zones of: "+enumerate(names)+".", "For another service, put the zones that it bars in exclude.")
	}
}

func (p *planner) checkUnwrapped(at cty.Path, text string) {
	if text == "" {
		p.invalid(at, pathText(at)+" has an empty string", "Remove it, for example with compact().")
	} else if summary, remedy, wrapped := describeWrapping(text); wrapped {
		p.invalid(at, summary, remedy)
	}
}

func (p *planner) checkAvailable(entry AvailableZone) {
	at := cty.GetAttrPath("available")
	p.checkUnwrapped(at, entry.Text)
	if entry.ID == "" || entry.ID == entry.Text {
		return
	}
	p.checkUnwrapped(at, entry.ID)
	key, _ := p.catalog.Parse(entry.Text)
	value, wellFormed := p.catalog.Parse(entry.ID)
	if key.ID != "" || wellFormed && value.Name != "" {
		p.invalid(at, fmt.Sprintf("available maps %s to %s, which is not a name to an ID", quote(entry.Text), quote(entry.ID)),
			"Its keys are names and its values IDs, as in zipmap(names, zone_ids).")
	}
}

// describeWrapping explains a value in quotes or spaces. Guard refuses it rather than correct it.
func describeWrapping(text string) (summary, remedy string, wrapped bool) {
	bare, wrapping := diag.Unwrap(text)
	if wrapping == "" {
		return "", "", false
	}
	return fmt.Sprintf("%s holds %s", quote(text), wrapping),
		fmt.Sprintf("They are part of the value, so the cloud would get them too. "+
			"Correct it to %s where it is set, often in a -var or a TF_VAR_ variable.", quote(bare)), true
}

func describeCase(text, right string) (summary, remedy string) {
	return quote(text) + " is in the wrong case",
		fmt.Sprintf("Write %s. The cloud would get the value as it is, so guard does not correct it.", quote(right))
}

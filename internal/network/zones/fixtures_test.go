package zones

import (
	"context"
	"strconv"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// An account is a Lookup with fixed answers.
type account struct {
	zones                  []catalog.Zone
	offerings              map[string][]string
	zonesErr, offeringsErr error
}

func (a account) Zones(context.Context, string) ([]catalog.Zone, error) { return a.zones, a.zonesErr }

func (a account) Offerings(context.Context, string, []string) (map[string][]string, error) {
	if a.offeringsErr != nil {
		return nil, a.offeringsErr
	}
	return a.offerings, nil
}

// newAccount maps us-east-1a to the first ID number, us-east-1b to the second, and so on. Each zone offers t2.micro.
func newAccount(idNumbers ...int) account {
	a := account{offerings: map[string][]string{"m5.large": {"use1-az2", "use1-az4"}}}
	for i, number := range idNumbers {
		zone := catalog.Zone{Name: "us-east-1" + string(rune('a'+i)), ID: "use1-az" + strconv.Itoa(number)}
		a.zones, a.offerings["t2.micro"] = append(a.zones, zone), append(a.offerings["t2.micro"], zone.ID)
	}
	return a
}

func (a account) with(zones ...catalog.Zone) account {
	a.zones = append(zones, a.zones...)
	return a
}

// An option sets one argument of a request.
type option func(*Request)

func request(options ...option) Request {
	built := Request{Cloud: Known(AWS), Region: Known("us-east-1")}
	for _, set := range options {
		set(&built)
	}
	return built
}

// list reads elements between commas. A question mark is an unknown element, or alone an unknown list.
func list(text string) List {
	if text == "?" {
		return List{Unknown: true}
	}
	var elements []Value[string]
	for element := range strings.SplitSeq(text, ",") {
		switch element {
		case "?":
			elements = append(elements, Unknown[string]())
		case "null":
			elements = append(elements, Value[string]{})
		default:
			elements = append(elements, Known(element))
		}
	}
	return Known(elements)
}

// show is the inverse of list.
func show(list List) string {
	one := func(set, unknown bool, text string) string {
		if unknown {
			return "?"
		} else if !set {
			return "null"
		}
		return text
	}
	var texts []string
	for _, element := range list.V {
		texts = append(texts, one(element.Set, element.Unknown, element.V))
	}
	return one(list.Set, list.Unknown, strings.Join(texts, ","))
}

func given(text string) option         { return func(r *Request) { r.Zones = list(text) } }
func prefer(text string) option        { return func(r *Request) { r.Prefer = list(text) } }
func exclude(text string) option       { return func(r *Request) { r.Exclude = list(text) } }
func services(text string) option      { return func(r *Request) { r.Services = list(text) } }
func instanceTypes(text string) option { return func(r *Request) { r.InstanceTypes = list(text) } }
func size(count int) option            { return func(r *Request) { r.Size = Known(count) } }
func live(a account) option            { return func(r *Request) { r.Live = Known[Lookup](a) } }
func region(name string) option        { return func(r *Request) { r.Region = Known(name) } }

func in(cloud Cloud, name string) option {
	return func(r *Request) { r.Cloud, r.Region = Known(cloud), Known(name) }
}

// available reads elements between commas, each a text or name=ID.
func available(text string) option {
	return func(r *Request) {
		r.Available = Known([]AvailableZone{})
		for element := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
			name, id, _ := strings.Cut(element, "=")
			r.Available.V = append(r.Available.V, AvailableZone{Text: name, ID: id})
		}
	}
}

func localZones(r *Request)       { r.IncludeLocalZones = Known(true) }
func allowNone(r *Request)        { r.AllowNone = Known(true) }
func noZones(r *Request)          { r.Zones = List{Set: true} }
func noRegion(r *Request)         { r.Region = Value[string]{} }
func unknownRegion(r *Request)    { r.Region = Unknown[string]() }
func unknownCloud(r *Request)     { r.Cloud = Unknown[Cloud]() }
func unknownSize(r *Request)      { r.Size = Unknown[int]() }
func unknownAvailable(r *Request) { r.Available = Unknown[[]AvailableZone]() }
func unknownLookup(r *Request)    { r.Live = Known[Lookup](nil) }
func unknownBlock(r *Request)     { r.Live = Unknown[Lookup]() }

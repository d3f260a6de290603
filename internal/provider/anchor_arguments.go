package provider

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
)

const (
	defaultProbeInterval = 2 * time.Second
	defaultProbeTimeout  = 5 * time.Minute
)

var probeKinds = [...]string{"http", "tcp", "dns"}

// probeOptions are the arguments that only one kind of probe takes.
var probeOptions = []struct{ name, kind string }{
	{"status", "http"}, {"headers", "http"}, {"headers_wo", "http"}, {"ca_cert_pem", "http"}, {"insecure", "http"}, {"dns_server", "dns"},
}

type anchorWaits struct {
	createDelay, destroyDelay time.Duration
	probes                    []probe.Wait
}

// readAnchorWaits reads an anchor's arguments and refuses the bad ones. It passes over what is
// unknown, so one reading serves validate, where its result is dropped, and apply, where all is known.
func readAnchorWaits(anchor tftypes.Value) (anchorWaits, diag.Diagnostics) {
	var diags diag.Diagnostics
	arguments := argumentReader{values: attributesOf(anchor), at: path.Empty(), diags: &diags}
	waits := anchorWaits{
		createDelay:  readArgument(arguments, "create_delay", parseDelay, 0),
		destroyDelay: readArgument(arguments, "destroy_delay", parseDelay, 0),
	}
	for i, block := range elementsOf(arguments.values["wait_for"]) {
		if block.IsKnown() {
			waits.probes = append(waits.probes, readWait(argumentReader{values: attributesOf(block), at: path.Root("wait_for").AtListIndex(i), diags: &diags}))
		}
	}
	return waits, diags
}

// An argumentReader reads the arguments of one block.
type argumentReader struct {
	values map[string]tftypes.Value
	at     path.Path
	diags  *diag.Diagnostics
}

func (r argumentReader) refuse(name string, reason error) {
	r.diags.Append(invalidArgument(r.at.AtName(name), reason))
}

func readArgument[T any](r argumentReader, name string, parse func(string) (T, error), fallback T) T {
	if !isSet(r.values[name]) {
		return fallback
	}
	parsed, err := parse(rawAs[string](r.values[name]))
	if err != nil {
		r.refuse(name, err)
		return fallback
	}
	return parsed
}

func parseDelay(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, errors.New(`must be a duration such as "500ms", "30s" or "1h30m": with a unit, and not negative`)
	}
	return duration, nil
}

func parsePeriod(text string) (time.Duration, error) {
	duration, err := parseDelay(text)
	if err == nil && duration == 0 {
		return 0, errors.New("must be longer than zero")
	}
	return duration, err
}

func wholeNumber(value tftypes.Value, least, most int64) (number int, inRange bool) {
	var exact big.Float
	if value.IsNull() || value.As(&exact) != nil {
		return 0, false
	}
	whole, accuracy := exact.Int64()
	return int(whole), accuracy == big.Exact && least <= whole && whole <= most
}

func readWait(r argumentReader) probe.Wait {
	problemsBefore := len(*r.diags)
	wait := probe.Wait{
		Probe:     readProbe(r),
		Successes: 1,
		Interval:  readArgument(r, "interval", parsePeriod, defaultProbeInterval),
		Timeout:   readArgument(r, "timeout", parsePeriod, defaultProbeTimeout),
	}
	if !isSet(r.values["successes"]) {
		return wait
	}

	var inRange bool
	wait.Successes, inRange = wholeNumber(r.values["successes"], 1, math.MaxInt32)
	timingIsKnown := len(*r.diags) == problemsBefore && r.values["interval"].IsKnown() && r.values["timeout"].IsKnown()
	switch {
	case !inRange:
		r.refuse("successes", errors.New("must be a whole number from 1"))
	case timingIsKnown && float64(wait.Successes-1)*float64(wait.Interval) >= float64(wait.Timeout):
		r.refuse("successes", errors.New("cannot be reached: the intervals between that many tries outlast the timeout. Lower it, shorten interval or raise timeout"))
	}
	return wait
}

func readProbe(r argumentReader) probe.Probe {
	var given, possible []string
	for _, kind := range probeKinds {
		if isSet(r.values[kind]) {
			given = append(given, kind)
		}
		if !r.values[kind].IsNull() {
			possible = append(possible, kind)
		}
	}
	switch {
	case len(possible) == 0:
		r.diags.Append(invalidArgument(r.at, errors.New("needs one of http, tcp and dns")))
	case len(given) > 1:
		r.refuse(given[1], fmt.Errorf("cannot go with %s. Give each probe a wait_for block of its own", given[0]))
	default:
		for _, option := range probeOptions {
			if isSet(r.values[option.name]) && !slices.Contains(possible, option.kind) {
				r.refuse(option.name, fmt.Errorf("goes only with %s. Remove it from this block", option.kind))
			}
		}
	}

	// All three are read, so that an option is checked while its target is still unknown.
	overHTTP := probe.HTTP{
		URL:      readArgument(r, "http", probe.ParseURL, nil),
		Status:   readStatus(r),
		Header:   readHeaders(r),
		Roots:    readArgument(r, "ca_cert_pem", probe.ParseCertificates, nil),
		Insecure: rawAs[bool](r.values["insecure"]),
	}
	overTCP := probe.TCP{Address: readArgument(r, "tcp", probe.ParseAddress, "")}
	overDNS := probe.DNS{Name: readArgument(r, "dns", probe.ParseName, ""), Server: readArgument(r, "dns_server", probe.ParseServer, "")}
	switch {
	case overHTTP.URL != nil:
		return overHTTP
	case overTCP.Address != "":
		return overTCP
	default:
		return overDNS
	}
}

func readStatus(r argumentReader) []int {
	elements := elementsOf(r.values["status"])
	if isSet(r.values["status"]) && len(elements) == 0 {
		r.refuse("status", errors.New("must not be empty. Leave it out to accept any 2xx"))
	}
	var codes []int
	for _, element := range elements {
		code, inRange := wholeNumber(element, 100, 599)
		if element.IsKnown() && !inRange {
			r.refuse("status", errors.New("must hold only status codes, from 100 to 599"))
		}
		codes = append(codes, code)
	}
	return codes
}

func readHeaders(r argumentReader) http.Header {
	header := http.Header{}
	for _, argument := range []string{"headers", "headers_wo"} {
		entries := attributesOf(r.values[argument])
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			value := rawAs[string](entries[name])
			if err := probe.CheckHeader(name, value); err != nil {
				r.refuse(argument, err)
			} else if isSet(entries[name]) {
				header.Set(name, value)
			}
		}
	}
	return header
}

package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
)

const (
	defaultProbeInterval = 2 * time.Second
	defaultProbeTimeout  = 5 * time.Minute
)

type anchorModel struct {
	Value        types.Dynamic `tfsdk:"value"`
	Triggers     types.Map     `tfsdk:"triggers"`
	CreateDelay  types.String  `tfsdk:"create_delay"`
	DestroyDelay types.String  `tfsdk:"destroy_delay"`
	WaitFor      types.List    `tfsdk:"wait_for"`
	Ready        types.Bool    `tfsdk:"ready"`
}

type waitModel struct {
	HTTP      types.String `tfsdk:"http"`
	TCP       types.String `tfsdk:"tcp"`
	DNS       types.String `tfsdk:"dns"`
	DNSServer types.String `tfsdk:"dns_server"`
	CACertPEM types.String `tfsdk:"ca_cert_pem"`
	Insecure  types.Bool   `tfsdk:"insecure"`
	Status    types.List   `tfsdk:"status"`
	Headers   types.Map    `tfsdk:"headers"`
	HeadersWO types.Map    `tfsdk:"headers_wo"`
	Successes types.Int64  `tfsdk:"successes"`
	Interval  types.String `tfsdk:"interval"`
	Timeout   types.String `tfsdk:"timeout"`
}

// blocks returns the wait_for blocks, or none while their number is unknown.
func (m anchorModel) blocks(ctx context.Context, diags *diag.Diagnostics) (blocks []waitModel) {
	if hasValue(m.WaitFor) {
		diags.Append(m.WaitFor.ElementsAs(ctx, &blocks, false)...)
	}
	return blocks
}

// waits validates and converts the arguments, and skips unknown ones.
// So it serves both validation, which drops the result, and apply, where everything is known.
func (m anchorModel) waits(ctx context.Context, diags *diag.Diagnostics) (createDelay time.Duration, waits []probe.Wait) {
	root := blockErrors{at: path.Empty(), diags: diags}
	createDelay = parseArgument(root, "create_delay", m.CreateDelay, parseDelay, 0)
	parseArgument(root, "destroy_delay", m.DestroyDelay, parseDelay, 0)
	for i, block := range m.blocks(ctx, diags) {
		waits = append(waits, block.wait(blockErrors{at: path.Root("wait_for").AtListIndex(i), diags: diags}))
	}
	return createDelay, waits
}

// blockErrors reports the invalid arguments of one block.
type blockErrors struct {
	at    path.Path
	diags *diag.Diagnostics
}

func (e blockErrors) add(name string, reason error) {
	e.diags.Append(invalidArgument(e.at.AtName(name), reason))
}

func parseArgument[T any](errs blockErrors, name string, value types.String, parse func(string) (T, error), fallback T) T {
	if !hasValue(value) {
		return fallback
	}
	parsed, err := parse(value.ValueString())
	if err != nil {
		errs.add(name, err)
		return fallback
	}
	return parsed
}

func (m waitModel) wait(errs blockErrors) probe.Wait {
	errorsBefore := len(*errs.diags)
	m.checkCombination(errs)
	wait := probe.Wait{
		Probe:     m.probe(errs),
		Successes: 1,
		Interval:  parseArgument(errs, "interval", m.Interval, parsePeriod, defaultProbeInterval),
		Timeout:   parseArgument(errs, "timeout", m.Timeout, parsePeriod, defaultProbeTimeout),
	}
	timingIsKnown := len(*errs.diags) == errorsBefore && !m.Interval.IsUnknown() && !m.Timeout.IsUnknown()

	switch successes := m.Successes.ValueInt64(); {
	case !hasValue(m.Successes):
	case successes < 1 || successes > math.MaxInt32:
		errs.add("successes", errors.New("must be a whole number from 1"))
	case timingIsKnown && float64(successes-1)*float64(wait.Interval) >= float64(wait.Timeout):
		errs.add("successes", errors.New("cannot be reached: that many tries take longer than the timeout. "+
			"Lower it, shorten interval or raise timeout"))
	default:
		wait.Successes = int(successes)
	}
	return wait
}

// checkCombination checks that the block has exactly one target, and only the options of that kind of probe.
func (m waitModel) checkCombination(errs blockErrors) {
	type argument struct {
		name  string
		value attr.Value
	}
	var targets []string
	var misplaced [][2]string
	for _, kind := range [][]argument{
		{{"http", m.HTTP}, {"status", m.Status}, {"headers", m.Headers}, {"headers_wo", m.HeadersWO},
			{"ca_cert_pem", m.CACertPEM}, {"insecure", m.Insecure}},
		{{"tcp", m.TCP}},
		{{"dns", m.DNS}, {"dns_server", m.DNSServer}},
	} {
		target, options := kind[0], kind[1:]
		if hasValue(target.value) {
			targets = append(targets, target.name)
		}
		for _, option := range options {
			if hasValue(option.value) && target.value.IsNull() {
				misplaced = append(misplaced, [2]string{option.name, target.name})
			}
		}
	}
	switch {
	case m.HTTP.IsNull() && m.TCP.IsNull() && m.DNS.IsNull():
		errs.diags.Append(invalidArgument(errs.at, errors.New("needs one of http, tcp and dns")))
	case len(targets) > 1:
		errs.add(targets[1], fmt.Errorf("cannot go with %s. Give each probe its own wait_for block", targets[0]))
	default:
		for _, names := range misplaced {
			errs.add(names[0], fmt.Errorf("goes only with %s. Remove it from this block", names[1]))
		}
	}
}

// probe converts all three kinds, so that an option is validated while its target is still unknown.
func (m waitModel) probe(errs blockErrors) probe.Probe {
	overHTTP := probe.HTTP{
		URL:      parseArgument(errs, "http", m.HTTP, probe.ParseURL, nil),
		Status:   m.statusCodes(errs),
		Header:   http.Header{},
		Roots:    parseArgument(errs, "ca_cert_pem", m.CACertPEM, probe.ParseCertificates, nil),
		Insecure: m.Insecure.ValueBool(),
	}
	setHeaders(errs, "headers", m.Headers, overHTTP.Header)
	setHeaders(errs, "headers_wo", m.HeadersWO, overHTTP.Header)
	overTCP := probe.TCP{Address: parseArgument(errs, "tcp", m.TCP, probe.ParseAddress, "")}
	overDNS := probe.DNS{
		Name:   parseArgument(errs, "dns", m.DNS, probe.ParseName, ""),
		Server: parseArgument(errs, "dns_server", m.DNSServer, probe.ParseServer, ""),
	}
	switch {
	case overHTTP.URL != nil:
		return overHTTP
	case overTCP.Address != "":
		return overTCP
	default:
		return overDNS
	}
}

func (m waitModel) statusCodes(errs blockErrors) (codes []int) {
	if hasValue(m.Status) && len(m.Status.Elements()) == 0 {
		errs.add("status", errors.New("must not be empty. Leave it out to accept any 2xx"))
	}
	for _, element := range m.Status.Elements() {
		code, _ := element.(types.Int64)
		if !code.IsUnknown() && (code.ValueInt64() < 100 || code.ValueInt64() > 599) {
			errs.add("status", errors.New("must hold only status codes, from 100 to 599"))
		}
		codes = append(codes, int(code.ValueInt64()))
	}
	return codes
}

func setHeaders(errs blockErrors, argument string, headers types.Map, header http.Header) {
	entries := headers.Elements()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		value, _ := entries[name].(types.String)
		if err := probe.CheckHeader(name, value.ValueString()); err != nil {
			errs.add(argument, err)
		} else if hasValue(value) {
			header.Set(name, value.ValueString())
		}
	}
}

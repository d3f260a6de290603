package zones

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones/catalog"
)

// A world is an account and a configuration, both of which change at random.
type world struct {
	*rand.Rand

	// zones is the account's fixed mapping. Some of them are missing or impaired at any time.
	zones   []catalog.Zone
	request Request
}

func (w *world) someZones(most int) List {
	var texts []string
	names := w.IntN(3) == 0
	for _, i := range w.Perm(len(w.zones))[:w.IntN(most+1)] {
		if names != (w.IntN(12) == 0) {
			texts = append(texts, w.zones[i].Name)
		} else {
			texts = append(texts, w.zones[i].ID)
		}
	}
	if len(texts) == 0 {
		return List{}
	}
	return list(strings.Join(texts, ","))
}

func (w *world) changeSource() {
	now := newAccount()
	var names, pairs []string
	for _, i := range w.Perm(len(w.zones))[:len(w.zones)-w.IntN(3)] {
		zone := w.zones[i]
		if w.IntN(10) == 0 {
			zone.State = "impaired"
		}
		now.zones, names, pairs = append(now.zones, zone), append(names, zone.Name), append(pairs, zone.Name+"="+zone.ID)
	}
	w.request.Live, w.request.Available = Value[Lookup]{}, Value[[]AvailableZone]{}
	sources := []option{live(now), live(now), live(now), live(denied), available(strings.Join(names, ",")), available(strings.Join(pairs, ",")), func(*Request) {}}
	sources[w.IntN(len(sources))](&w.request)
}

func (w *world) change() {
	switch r := &w.request; w.IntN(10) {
	case 0, 1, 2:
		w.changeSource()
	case 3, 4:
		r.Zones, r.Size = List{}, Value[int]{}
		if count := w.IntN(6); count > 0 {
			r.Size = Known(count)
		}
	case 5:
		r.Zones = w.someZones(3)
	case 6, 7:
		r.Exclude = w.someZones(2)
	case 8:
		r.Prefer, r.AllowNone = w.someZones(3), Known(w.IntN(4) == 0)
	case 9:
		r.Services = []List{{}, list("eks")}[w.IntN(2)]
		r.InstanceTypes = []List{{}, {}, {}, list("m5.large")}[w.IntN(4)]
	}
}

// atPlan returns the request with some inputs unknown.
func (w *world) atPlan() Request {
	hideLookup := unknownBlock
	if w.request.Live.Set {
		hideLookup = unknownLookup
	}
	masks := []option{
		hideLookup, hideLookup, hideLookup, unknownAvailable, unknownAvailable, unknownRegion, unknownCloud, unknownSize,
		given("?"), prefer("?"), exclude("?"), services("?"), instanceTypes("?"), func(r *Request) { r.IncludeLocalZones.Unknown = true },
	}
	masked := w.request
	for range 1 + w.IntN(2) {
		masks[w.IntN(len(masks))](&masked)
	}
	return masked
}

func (w *world) idOf(text string) string {
	return w.zones[slices.IndexFunc(w.zones, func(zone catalog.Zone) bool { return hasText(zone, text) })].ID
}

func hasSeverity(result Result, severity diag.Severity) bool {
	return slices.ContainsFunc(result.Diagnostics, func(problem diag.Diagnostic) bool { return problem.Severity == severity })
}

func failuresOf(result Result) (messages []string) {
	for _, problem := range result.Diagnostics {
		if problem.Severity == diag.Error {
			messages = append(messages, problem.Message())
		}
	}
	return messages
}

// refines is the engines' rule for the plan at apply.
func refines(planned, applied List) bool {
	return planned.Unknown || planned.Set == applied.Set &&
		slices.EqualFunc(planned.V, applied.V, func(planned, applied Value[string]) bool { return planned.Unknown || planned == applied })
}

// Failures are applied too, as they are in warn mode.
func TestRulesHoldOverSequencesOfChanges(t *testing.T) {
	applies := 0
	for seed := range uint64(400) {
		w := &world{Rand: rand.New(rand.NewPCG(seed, 0)), zones: newAccount(4, 6, 1, 2, 3, 5).zones, request: request()}
		w.changeSource()
		var state *State
		for step := range 25 {
			w.change()
			result := Plan(t.Context(), w.request, state)
			if hasSeverity(result, diag.Fatal) {
				continue
			}
			applies++
			demand := func(holds bool, rule string) {
				t.Helper()
				if !holds {
					t.Fatalf("seed %d, step %d: %s\nstate: %v\nrequest: %v\nresult: %v", seed, step, rule, state, w.request, result)
				}
			}
			w.checkSelection(result, state, demand)

			masked := w.atPlan()
			planned := Plan(t.Context(), masked, state)
			demand(!hasSeverity(planned, diag.Fatal), "an unknown input stopped the plan")
			demand(refines(planned.Selected, result.Selected) && refines(planned.IDs, result.IDs) && refines(planned.Names, result.Names) &&
				refines(planned.Unverified, result.Unverified) && (planned.Source.Unknown || planned.Source == result.Source), "what was known at plan changed at apply")
			demand(!hasSeverity(planned, diag.Error) || hasSeverity(result, diag.Error), "a failure at plan was none at apply")
			demand(planned.Pending || reflect.DeepEqual(planned, result), "something went unchecked")

			stored := stateAfter(w.request, result)
			again := Plan(t.Context(), w.request, stored)
			demand(reflect.DeepEqual(again.Selection, result.Selection), "the second plan moves a zone")
			// A zone in an outage fails for a new instance type alone.
			newTypes := state != nil && show(state.Request.InstanceTypes) != show(w.request.InstanceTypes) && hasSeverity(result, diag.Error)
			demand(newTypes || slices.Equal(failuresOf(again), failuresOf(result)), "the second plan changes the failures")
			state = stored
		}
	}
	if applies < 5000 {
		t.Errorf("only %d of the changes could be applied", applies)
	}
}

func (w *world) checkSelection(result Result, state *State, demand func(holds bool, rule string)) {
	selected := textsOf(result.Selected)
	demand(!result.Pending && len(selected) > 0 && whollyKnown(result.Selected), "the selection is not known")
	excluded := func(text string) bool {
		return slices.ContainsFunc(textsOf(w.request.Exclude), func(entry string) bool { return w.idOf(entry) == w.idOf(text) })
	}
	if len(result.Diagnostics) == 0 {
		seen := map[string]bool{}
		for _, text := range selected {
			demand(!seen[w.idOf(text)] && !excluded(text), "a zone passed that is there twice or excluded")
			demand(!w.request.Services.Set || w.idOf(text) != "use1-az3", "a barred zone passed")
			seen[w.idOf(text)] = true
		}
	}
	if w.request.Zones.Set {
		demand(show(result.Selected) == show(w.request.Zones), "given zones were changed")
		return
	}
	demand(!w.request.Size.Set || len(selected) == w.request.Size.V, "the size is wrong")
	if state == nil {
		return
	}
	held := textsOf(state.Selection.Selected)
	for to, text := range selected {
		from := slices.Index(held, text)
		warned := slices.ContainsFunc(result.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == CodeZoneMoved })
		demand(from < 0 || from == to || warned || to < len(held) && held[to] == text, "a zone moved in silence")
	}
	for i, text := range held[:min(len(held), len(selected))] {
		demand(selected[i] == text || excluded(text), "a held zone moved")
	}
	if !w.request.Size.Set && !slices.ContainsFunc(held, excluded) {
		wasAll := !state.Request.Size.Set && !state.Request.Zones.Set
		demand(len(selected) == len(held) || len(selected) > len(held) && !wasAll, "all zones grew or shrank")
	}
}

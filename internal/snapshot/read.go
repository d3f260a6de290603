package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// MaxPlanBytes bounds a plan file.
const MaxPlanBytes = 512 << 20

// zipHeader begins a saved plan.
const zipHeader = "PK\x03\x04"

const planAdvice = "Run terraform plan -out=tfplan, and then terraform show -json tfplan > plan.json. " +
	"With OpenTofu, the commands are those of tofu."

// A Plan is the output of show -json for a saved plan.
type Plan struct{ document document }

// A document has the parts of tfjson.Plan that the rules need. It leaves out the planned values, which repeat the
// changes and would double the time and the memory. Each of its resource changes has a Change.
type document struct {
	FormatVersion   string                          `json:"format_version"`
	Variables       map[string]*tfjson.PlanVariable `json:"variables"`
	ResourceChanges []*resourceChange               `json:"resource_changes"`
	Config          recordedConfig                  `json:"configuration"`
	Errored         bool                            `json:"errored"`
	Complete        *bool                           `json:"complete"`
	PriorState      struct {
		Values tfjson.StateValues `json:"values"`
	} `json:"prior_state"`

	// These only tell a plan from the other files that the engines write.
	PlannedValues *struct{} `json:"planned_values"`
	StateValues   *struct{} `json:"values"`
	Lineage       string    `json:"lineage"`
	Encryption    string    `json:"encryption_version"`
}

// A resourceChange adds what the library leaves out.
type resourceChange struct {
	tfjson.ResourceChange

	ActionReason string `json:"action_reason"`
}

// ReadFile is Read for a file. It refuses one that is too large without reading it.
func ReadFile(path string) (*Plan, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, invalidPlan("The plan file " + path + " does not exist")
	}
	if err != nil {
		return nil, unreadablePlan(err)
	}
	defer func() { _ = file.Close() }() // Nothing was written.
	if info, err := file.Stat(); err == nil && info.Size() > MaxPlanBytes {
		return nil, planTooLarge()
	}
	return Read(file)
}

// Read reads a plan in UTF-8, or in UTF-16 with a byte order mark. Its error is a diag.Diagnostic that quotes nothing
// of the input.
func Read(input io.Reader) (*Plan, error) {
	content, err := io.ReadAll(io.LimitReader(input, MaxPlanBytes+1))
	if len(content) > MaxPlanBytes {
		return nil, planTooLarge()
	}
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return nil, unreadablePlan(err)
	}

	plan := &Plan{}
	err = UnmarshalExactly(content, &plan.document)
	if mistake := describeWrongFile(bytes.TrimSpace(content), &plan.document, err); mistake != "" {
		if bytes.HasPrefix(content, []byte(zipHeader)) || plan.document.Encryption != "" {
			return nil, savedPlanError{invalidPlan(mistake)}
		}
		return nil, invalidPlan(mistake)
	}
	if (&tfjson.Plan{FormatVersion: plan.document.FormatVersion}).Validate() != nil {
		return nil, diag.Errorf(CodeInvalidPlan, "The plan has a format version that guard does not know\n"+
			"Guard reads the versions %s. Upgrade guard.", tfjson.PlanFormatVersionConstraints)
	}
	plan.document.ResourceChanges = slices.DeleteFunc(plan.document.ResourceChanges, func(c *resourceChange) bool {
		return c == nil || c.Change == nil
	})
	return plan, nil
}

// Failure returns an error with the code invalid-plan if planning failed, and else nil. The engines save such a plan
// too, with only some of its changes.
func (p *Plan) Failure() error {
	if !p.document.Errored {
		return nil
	}
	return diag.Errorf(CodeInvalidPlan, "The plan is incomplete, because planning failed\n"+
		"It cannot be applied. Fix the errors that plan reported, and plan again.")
}

// isPartial reports whether the plan says that it leaves something out.
func (d *document) isPartial() bool { return d.Errored || d.Complete != nil && !*d.Complete }

// describeWrongFile says what a file is, given the result of decoding it. It returns "" for a plan.
func describeWrongFile(content []byte, decoded *document, err error) string {
	start := content[:min(len(content), 64)]
	syntax, notJSON := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(content) == 0:
		return "The plan file is empty"
	case bytes.HasPrefix(content, []byte(zipHeader)):
		return "The file is a saved plan in binary form, not its JSON"
	case bytes.Contains(start, []byte(`"@level"`)):
		return "The file is the log that plan -json prints, not a plan"
	case notJSON && content[0] != '{':
		return "The file does not begin with JSON: it may be a plan as text, or have a wrapper's output before the plan"
	case notJSON && errors.Is(json.NewDecoder(bytes.NewReader(content)).Decode(&struct{}{}), io.ErrUnexpectedEOF):
		return "The plan file is cut off"
	case notJSON:
		return "The plan file is not valid JSON after " + diag.Count(int(syntax.Offset)-1, "byte")
	case decoded.Encryption != "":
		return "The file is an encrypted plan or state, not the JSON of a plan"
	case decoded.Lineage != "":
		return "The file is a state file, not a plan"
	case decoded.StateValues != nil || string(content) == `{"format_version":"1.0"}`:
		return "The file is a state, which show -json prints when it is given no saved plan"
	case err != nil || decoded.PlannedValues == nil || decoded.FormatVersion == "":
		return "The file is JSON, but not a plan"
	default:
		return ""
	}
}

func invalidPlan(summary string) error {
	return diag.Errorf(CodeInvalidPlan, "%s\n%s", summary, planAdvice)
}

func unreadablePlan(err error) error {
	return diag.Errorf(CodeInvalidPlan, "The plan file cannot be read\nThe cause: %v.", err)
}

func planTooLarge() error {
	return diag.Errorf(CodeInvalidPlan, "The plan file is larger than %d MiB\n"+
		"Guard reads no more than that. Plan a part of the configuration with -target.", MaxPlanBytes>>20)
}

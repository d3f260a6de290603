package blocks

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A form is what a type of block can hold, in any release of either engine. Package engines says which releases lack
// a part. Each field is a list of names, with spaces between them.
type form struct {
	required, optional, blocks string
	// texts and flags are further arguments, which take a constant string and a constant bool.
	texts, flags string
	// isOpen is set where all other names belong to a provider or to a called module.
	isOpen bool
}

var (
	condition = form{required: "condition error_message"}
	// ofReader is the lifecycle of a data source or an ephemeral resource.
	ofReader = form{optional: "enabled", blocks: "precondition postcondition"}
)

// forms is by the type of a block. An entry such as data.lifecycle is for that block inside another, and a provisioner
// goes by its label. The rows are model-compiled from the engines' sources.
var forms = map[string]form{
	"file": {blocks: "action check data ephemeral import language locals module moved output provider removed resource " +
		"symbols terraform variable"},
	"terraform": {
		optional: "experiments language", texts: "required_version",
		blocks: "backend cloud encryption provider_meta required_providers state_store",
	},
	"variable": {
		optional: "default type", texts: "deprecated description", flags: "const ephemeral nullable sensitive",
		blocks: "validation",
	},
	"output": {
		required: "value", optional: "depends_on type", texts: "deprecated description", flags: "ephemeral sensitive",
		blocks: "precondition",
	},
	"provider":  {texts: "alias", optional: "count depends_on for_each source", blocks: "_", isOpen: true},
	"module":    {optional: "count depends_on for_each providers version", blocks: "_ lifecycle", isOpen: true},
	"resource":  {optional: "count depends_on for_each provider", blocks: "_ connection lifecycle provisioner", isOpen: true},
	"data":      {optional: "count depends_on for_each provider", blocks: "_ lifecycle", isOpen: true},
	"ephemeral": {optional: "count depends_on for_each provider", blocks: "_ lifecycle", isOpen: true},
	"check":     {blocks: "assert data"},
	"moved":     {required: "from to"},
	"removed":   {required: "from", blocks: "connection lifecycle provisioner"},
	"import":    {required: "to", optional: "for_each id identity provider"},
	"action":    {optional: "count for_each provider", blocks: "config"},

	"resource.lifecycle": {
		optional: "destroy enabled ignore_changes prevent_destroy replace_triggered_by", flags: "create_before_destroy",
		blocks: "action_trigger postcondition precondition",
	},
	"data.lifecycle": ofReader, "ephemeral.lifecycle": ofReader,
	"module.lifecycle":  {optional: "enabled"},
	"removed.lifecycle": {optional: "destroy"},
	"action_trigger":    {required: "actions events", optional: "condition on_failure"},
	"validation":        condition, "precondition": condition, "postcondition": condition, "assert": condition,

	"connection": {optional: "agent agent_identity bastion_certificate bastion_host bastion_host_key bastion_password " +
		"bastion_port bastion_private_key bastion_user cacert certificate host host_key https insecure password port " +
		"private_key proxy_host proxy_port proxy_scheme proxy_user_name proxy_user_password script_path " +
		"target_platform timeout type use_ntlm user"},
	"provisioner.file": {required: "destination", optional: "content on_failure source when", blocks: "_ connection"},
	"provisioner.local-exec": {
		required: "command", optional: "environment interpreter on_failure quiet when working_dir", blocks: "_ connection",
	},
	"provisioner.remote-exec": {optional: "inline on_failure script scripts when", blocks: "_ connection"},
}

// labels has the names of the labels of the blocks that have any.
var labels = map[string]string{
	"action": "type name", "data": "type name", "ephemeral": "type name", "resource": "type name",
	"check": "name", "module": "name", "output": "name", "provider": "name", "symbols": "name", "variable": "name",
	"backend": "type", "provider_meta": "provider", "provisioner": "type", "state_store": "type",
}

// schemas has each form as HCL takes it.
var schemas = sync.OnceValue(func() map[string]*hcl.BodySchema {
	all := map[string]*hcl.BodySchema{}
	for kind, form := range forms {
		schema := &hcl.BodySchema{}
		for _, name := range strings.Fields(strings.Join([]string{form.required, form.optional, form.texts, form.flags}, " ")) {
			schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
		}
		for _, name := range strings.Fields(form.blocks) {
			schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name, LabelNames: strings.Fields(labels[name])})
		}
		all[kind] = schema
	}
	return all
})

// content returns what a body has of its form, and reports what it has too much or too little.
func (c *checker) content(kind string, body hcl.Body, at hcl.Range, file *module.File) *hcl.BodyContent {
	form, schema := forms[kind], schemas()[kind]
	var content *hcl.BodyContent
	var problems hcl.Diagnostics
	if form.isOpen {
		content, _, problems = body.PartialContent(schema)
	} else {
		content, problems = body.Content(schema)
	}
	isMisspelt := false
	for _, problem := range problems {
		if strings.HasPrefix(problem.Summary, "Unsupported") || strings.HasPrefix(problem.Summary, "Extraneous JSON") {
			isMisspelt = true
			c.unsupported(kind, strings.Trim(string(problem.Subject.SliceBytes(file.Source)), `"`), problem)
		} else {
			c.refuse(*problem.Subject, "%s\n%s", problem.Summary, problem.Detail)
		}
	}
	// An override file sets only what it changes, and the block named _ can hold any argument.
	if !isMisspelt && !file.Override && len(content.Blocks.OfType("_")) == 0 {
		for _, name := range strings.Fields(form.required) {
			if content.Attributes[name] == nil {
				c.refuse(at, "Missing required argument %q\nSet it in this block.", name)
			}
		}
	}
	c.constants(content, form.texts, cty.String)
	c.constants(content, form.flags, cty.Bool)
	return content
}

// unsupported reports a name that a form lacks, or has in another way.
func (c *checker) unsupported(kind, name string, problem *hcl.Diagnostic) {
	form := forms[kind]
	known := strings.Fields(strings.Join([]string{form.required, form.optional, form.texts, form.flags, form.blocks}, " "))
	var remedy string
	switch isArgument := problem.Summary == "Unsupported argument"; {
	case slices.Contains(known, name) && isArgument:
		remedy = "It is a block. Remove the equals sign."
	case slices.Contains(known, name):
		remedy = "It is an argument. Add an equals sign."
	case kind == "file" && isArgument:
		remedy = "A value belongs in a locals block, or in a variables file."
	case name == "required_providers":
		remedy = "Move it into a terraform block."
	default:
		c.unsupportedAmong(*problem.Subject, name, known...)
		return
	}
	c.refuse(*problem.Subject, "%q is not expected here\n%s", name, remedy)
}

// unsupportedAmong reports a name that is none of the known ones. The language gains arguments and blocks with most
// releases, so only a slip of a name that it has is certain to be a mistake.
func (c *checker) unsupportedAmong(at hcl.Range, name string, known ...string) {
	c.refuser(diag.IsSlip(name, known))(at, "%q is not expected here\n%s", name, cmp.Or(diag.DidYouMean(name, known), "Remove it."))
}

func (c *checker) constants(content *hcl.BodyContent, names string, ty cty.Type) {
	for _, name := range strings.Fields(names) {
		argument := content.Attributes[name]
		if argument == nil {
			continue
		}
		value, isLiteral := eval.Literal(module.LiteralSyntax(argument.Expr))
		if !isLiteral {
			c.refuseForNow(argument.NameRange, "%s must be a constant\nIt can have no reference and no function call.", name)
		} else if _, err := safehcl.Convert(value, ty); err != nil || value.IsNull() && name != "required_version" {
			c.refuse(argument.NameRange, "Invalid value for %s\nIt must be %s, and not null.", name, diag.Kind(ty))
		}
	}
}

package audit

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An auditedRoot is all that the rules found in one root module, before anything is silenced.
type auditedRoot struct {
	dir string
	// ofRoot holds for each of the deployments.
	ofRoot      unsettled
	deployments []auditedDeployment
	// uninstalled counts the module calls that could not be read, and resources the blocks in those that could, and that
	// no provider has judged.
	uninstalled, resources int
	// variables has the names that the root module declares.
	variables []string
	// isBystander is set for one that a review has not audited, and only has something to say about.
	isBystander bool
}

// An auditedDeployment has one audit for each guard_audit block, or else one.
type auditedDeployment struct {
	name   string
	audits []unsettled
	// isBare is set for a root module that cannot be planned alone, and that has variables files beside it. What it
	// leaves undecided is no gap, as the deployments of those files are audited too.
	isBare bool
	origin deployment.Origin
	// isSketch is set where guard has not all the inputs of the real run, which may give its resources other names.
	isSketch bool
}

// newAuditedDeployment takes whether the root module has any other deployment.
func newAuditedDeployment(name string, definition deployment.Definition, hasOthers bool, audits []unsettled) auditedDeployment {
	isBase, lacksValues := definition.Origin == deployment.Alone && hasOthers, len(audits[0].unset) > 0
	return auditedDeployment{
		name: name, audits: audits, origin: definition.Origin,
		isBare: isBase && lacksValues, isSketch: isBase || definition.Origin < deployment.Declared && lacksValues,
	}
}

func (d auditedDeployment) shown() diag.Diagnostics {
	var found diag.Diagnostics
	for _, audit := range d.audits {
		found = append(found, audit.shown()...)
	}
	return slices.DeleteFunc(found, func(one diag.Diagnostic) bool { return d.isBare && one.Code == diag.CodeUndecided })
}

// auditRoot audits the deployments of a root module one after another, so that only one is in memory at a time.
func auditRoot(dir string, alone *deployment.Deployment, request Request) auditedRoot {
	root := deployment.RootName(request.WorkDir, dir)
	definitions := alone.Definitions(request.Settings)
	if request.pastOf == nil {
		definitions = withoutBlocksFiles(alone, definitions)
	}
	definitions = request.Selection.Pick(root, definitions)
	result := auditedRoot{dir: dir, variables: slices.Collect(maps.Keys(alone.Tree.Root.Config.Variables))}
	// With -download, each deployment can have other modules.
	uninstalled := map[string]bool{}
	earlier := rule.Memory{}
	// The deployments of one root module are compared only if they are declared.
	request.isAmongOthers = request.isAmongOthers || len(definitions) > 1 && definitions[0].Origin == deployment.Declared
	for _, definition := range definitions {
		if request.isChosen != nil && !request.isChosen(definition) {
			continue
		}
		opened, isFirst := alone.As(definition), len(result.deployments) == 0
		if isFirst {
			result.ofRoot = checkRoot(opened, request)
		}
		audits := checkDeployment(opened, request, earlier)
		if request.pastOf != nil {
			past := request.pastOf(opened)
			if audits = request.since(past, opened, audits); isFirst && past.Before != nil {
				result.ofRoot.leaveOut(opened, past.Before, []unsettled{checkRoot(past.Before, request)})
			}
		}
		audited := newAuditedDeployment(definition.Name(root), definition, len(definitions) > 1, audits)
		if audited.isBare && request.Downloader != nil {
			audited.forgetUninstalled()
		} else {
			for _, missing := range opened.Tree.Missing {
				uninstalled[missing.Address] = true
			}
		}
		result.deployments = append(result.deployments, audited)
		result.resources = max(result.resources, resourcesIn(opened.Tree)-audits[0].validated)
	}
	result.uninstalled = len(uninstalled)
	return result
}

// forgetUninstalled is for a bare root module, whose sources can need the values that only its variables files have.
func (d auditedDeployment) forgetUninstalled() {
	for i, audit := range d.audits {
		d.audits[i].found = slices.DeleteFunc(audit.found, func(one diag.Diagnostic) bool { return one.Code == module.CodeNotInstalled })
	}
}

func resourcesIn(tree *module.Tree) (count int) {
	for _, mod := range tree.Modules {
		count += len(mod.Config.Resources)
	}
	return count
}

// withoutBlocksFiles leaves out the variables files that a guard_audit block names, since the root module alone is
// audited with those.
func withoutBlocksFiles(alone *deployment.Deployment, definitions []deployment.Definition) []deployment.Definition {
	named := map[string]bool{}
	for _, block := range eval.DataBlocks(alone.Tree, alone.Root, "guard_audit") {
		for _, file := range filesOf(block) {
			named[path.Clean(file.VarFile)] = true
		}
	}
	return slices.DeleteFunc(definitions, func(definition deployment.Definition) bool {
		return definition.Origin == deployment.Discovered && named[definition.Label]
	})
}

// unreadableRoot has the error of a root module that cannot be opened, unless -deployment leaves it out.
func unreadableRoot(dir string, err error, request Request) auditedRoot {
	result := auditedRoot{dir: dir, ofRoot: unsettled{found: diag.Diagnostics{diag.FromError(err)}}}
	root := deployment.RootName(request.WorkDir, dir)
	if len(request.Selection.Pick(root, deployment.PossibleDefinitions(dir, request.Variables, request.Settings))) > 0 {
		result.deployments = []auditedDeployment{{name: root}}
	}
	return result
}

// doubtAbout returns the doubt about a unit, or about a deployment that guard has guessed from a variables file.
func (r Request) doubtAbout(opened *deployment.Deployment) rule.Doubt {
	if unit := opened.Definition.Unit; unit != nil && unit.Doubt() != "" {
		return rule.Warning(unit.Doubt())
	}
	if opened.Definition.Origin != deployment.Discovered {
		return rule.Doubt{}
	}
	top := r.WorkDir
	if r.Settings != nil && r.Settings.Dir != "" {
		top = r.Settings.Dir
	}
	quoted := func(text string) []byte { return hclwrite.TokensForValue(cty.StringVal(text)).Bytes() }
	doubt := rule.Warning("a real run may add other inputs to " + opened.Definition.Label)
	doubt.Advice = fmt.Sprintf("To make it an error, declare the deployment in %s: a deployment block with "+
		"roots = [%s] and all its files, as in var_files = [%s].", deployment.SettingsFile,
		quoted(deployment.RootName(top, opened.Tree.WorkDir)), quoted(opened.Definition.Label))
	return doubt
}

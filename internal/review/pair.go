package review

import (
	"fmt"
	"slices"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// pair gives each deployment of the working tree its earlier self, and returns those of the base that have no later one.
func (r *reviewer) pair(current []*survey) (removed []*entry) {
	var unpaired []*entry
	for _, root := range current {
		unpaired = append(unpaired, r.picked(root)...)
	}
	if !r.changed.hasOtherRoots {
		for _, one := range unpaired {
			one.earlier = one
		}
		return nil
	}
	// The base need not have the working directory.
	earlier, _ := r.surveyAll(r.before)
	for _, root := range earlier {
		removed = append(removed, r.picked(root)...)
	}

	// Each of these ways to pair gives a deployment a key, or "" where it does not apply. Two deployments are a pair if
	// they have one key, and no other has it. Those that are left go on to the next way.
	for _, keyOf := range []func(one *entry, isEarlier bool) string{
		func(one *entry, _ bool) string { return fmt.Sprint(one.isBare, one.Name) },
		// A folder has been renamed.
		func(one *entry, _ bool) string { return keyIf(one.state != "", one.state+"\x00"+one.label) },
		// A root module has got its first variables file.
		func(one *entry, isEarlier bool) string {
			return keyIf(!one.isBare && (!isEarlier || one.label == ""), one.Root)
		},
		// A root module's state has gone to a deployment in another folder, such as a unit.
		func(one *entry, isEarlier bool) string {
			return keyIf(!one.isBare && (!isEarlier || one.label == ""), one.state)
		},
	} {
		later, former := map[string][]*entry{}, map[string][]*entry{}
		for _, one := range unpaired {
			later[keyOf(one, false)] = append(later[keyOf(one, false)], one)
		}
		for _, one := range removed {
			former[keyOf(one, true)] = append(former[keyOf(one, true)], one)
		}
		isTaken := map[*entry]bool{}
		for key, some := range later {
			if key != "" && len(some) == 1 && len(former[key]) == 1 {
				some[0].earlier, isTaken[some[0]], isTaken[former[key][0]] = former[key][0], true, true
				some[0].IsAffected = some[0].IsAffected || some[0].Name != former[key][0].Name
			}
		}
		unpaired = slices.DeleteFunc(unpaired, func(one *entry) bool { return isTaken[one] })
		removed = slices.DeleteFunc(removed, func(one *entry) bool { return isTaken[one] })
	}
	for _, one := range unpaired {
		// A module whose last call is gone has not changed, and is no new deployment. The same goes for a root module
		// alone that has only become bare, or ceased to be.
		if one.origin == deployment.Alone && deployment.HoldsConfiguration(r.before.files, one.Dir) {
			one.earlier = one
		} else {
			one.IsAffected = true
		}
	}
	return slices.DeleteFunc(removed, func(one *entry) bool {
		stays := one.origin == deployment.Alone && r.surveys[deployment.RealDir(r.Files, one.Dir)] != nil
		return stays || one.isBare || one.isLeftOut || !one.isDeployed
	})
}

func keyIf(holds bool, key string) string {
	if holds {
		return key
	}
	return ""
}

// picked marks the deployments that -deployment leaves out, and returns all.
func (r *reviewer) picked(root *survey) []*entry {
	for _, one := range root.entries {
		one.isLeftOut = len(r.Selection.Pick(root.name, []deployment.Definition{{Label: one.label}})) == 0
	}
	return root.entries
}

func (r *reviewer) warnOfRemoved(removed []*entry) []audit.Audited {
	var audited []audit.Audited
	for _, one := range removed {
		found := diag.Warningf(CodeDeploymentRemoved, "The deployment %s is gone, and its objects stay behind\n"+
			"Removing the code destroys nothing, and nothing manages those objects any more. Destroy them from the base first, "+
			"or move them to another state. If it was only renamed, keep its backend as it was.", one.Name)
		audited = append(audited, audit.Absent(r.WorkDir, one.Name, r.Request.Request, found.Of(one.Name, "")))
	}
	return audited
}

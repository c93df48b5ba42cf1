package converge

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// This file is about the members of a site that deal with one model. None is planned with
// another's changes, so all that could make those matter is either shared or refused.

// sharing returns the positions of the other members that deal with a member's model.
func (site Site) sharing(member int) []int {
	return slices.DeleteFunc(site.inModel(site[member].UUID), func(i int) bool { return i == member })
}

func (site Site) inModel(uuid string) (positions []int) {
	for i, m := range site {
		if m.UUID == uuid && m.Unreached == nil {
			positions = append(positions, i)
		}
	}
	return positions
}

// withSharedSettings has every member planned with all its model's settings. The first
// applies them, so that they are in place before any member's first machine.
func (site Site) withSharedSettings() Site {
	site = slices.Clone(site)
	for i := range site {
		job := &site[i].Job
		for _, other := range site.sharing(i) {
			job.SharedSettings = job.SharedSettings.Or(site[other].Job.Bundle.Model)
			job.SettingsInPlace = job.SettingsInPlace || other < i
		}
	}
	return site
}

// checkSharing refuses what a member's plan would do to another's deployment, or take from it.
func (site Site) checkSharing(drafts []Draft, member int) diag.List {
	var problems diag.List
	d := drafts[member]
	for _, i := range site.sharing(member) {
		other := drafts[i]
		if other.Plan == nil {
			continue
		}
		problems = append(problems, plan.CheckApart(d.Plan, d.job.Bundle, other.job.Bundle, d.job.Remove)...)
		if i < member && !d.job.Remove {
			problems = append(problems, plan.CheckSettingsAgree(d.Snapshot, other.job.Bundle, d.job.Bundle)...)
			problems = append(problems, plan.CheckMachinesApart(other.Plan, d.Plan, d.job.Bundle)...)
		}
	}
	return problems
}

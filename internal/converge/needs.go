package converge

import (
	"github.com/juju/juju/core/constraints"

	"github.com/juju-bundler/juju-bundler/internal/controller"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// needs lists what must be read of a model to plan the job, and no more.
func (job Job) needs() controller.Needs {
	removes := job.Remove || job.Prune
	needs := controller.Needs{Storage: removes, Offers: removes}
	if job.Remove {
		return needs
	}
	needs.Settings, needs.RemoteOffers = map[string]controller.SettingsNeeds{}, map[string]string{}
	namesSpaces := func(c constraints.Value) bool { return c.HasSpaces() }
	for name, app := range job.Bundle.Applications {
		if !job.Scope.Includes(name) {
			continue
		}
		needs.Settings[name] = controller.SettingsNeeds{Annotations: len(app.Annotations) > 0, Storage: len(app.Storage) > 0}
		needs.Spaces = needs.Spaces || len(app.Bindings)+len(app.ExposedEndpoints) > 0 || namesSpaces(app.Constraints.Value)
		needs.Pools = needs.Pools || len(app.Storage) > 0
		for _, offer := range app.Offers {
			needs.Offers, needs.Users = true, append(needs.Users, natural.Keys(offer.ACL)...)
		}
	}
	for _, m := range job.Bundle.Machines {
		needs.MachineAnnotations = needs.MachineAnnotations || len(m.Annotations) > 0
		needs.Spaces = needs.Spaces || namesSpaces(m.Constraints.Value)
	}
	for name, saas := range job.Bundle.Saas {
		needs.RemoteOffers[name] = saas.URL
	}
	return needs
}

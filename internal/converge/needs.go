package converge

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// ReadsOffers reports whether a plan of the job is sure to list the model's offers.
func (job Job) ReadsOffers() bool { return job.needs().Offers }

// needs lists what must be read of a model to plan the job, and no more.
func (job Job) needs() model.Needs {
	removes := job.Remove || job.Prune
	needs := model.Needs{Storage: removes, Offers: removes || job.WholeModel, Secrets: len(job.Bundle.Secrets) > 0, Deployment: job.Name}
	// If the record has lost them, a saved plan must still see that they are there.
	needs.Secrets = needs.Secrets || job.Reviewed.removesSecrets()
	needs.Consumers, needs.Saas = job.mayCutOffConsumers, map[string]string{}
	for name, saas := range job.Bundle.Saas {
		needs.Saas[name] = saas.URL
	}
	if job.Remove {
		return needs
	}
	for name, secret := range natural.All(job.Bundle.Secrets) {
		if secret.StatesContent() {
			needs.Checksums = append(needs.Checksums, name)
		}
	}
	needs.Settings, needs.Deploys = map[string]model.SettingsNeeds{}, true
	own := job.settings()
	_, statesSpace := own.Config[modelconfig.DefaultSpace]
	needs.Spaces, needs.Pools = statesSpace || own.Constraints.Value.HasSpaces(), len(own.Config)+len(own.Pools) > 0
	for name, app := range job.Bundle.Applications {
		if !job.Scope.Includes(name) {
			continue
		}
		needs.Settings[name] = model.SettingsNeeds{
			Annotations: len(app.Annotations) > 0, Storage: len(app.Storage) > 0, Units: app.Units.Value,
			MayRefresh: func(running model.CharmRef) bool { return job.MaySwitch(name) || job.Consent.MayRefresh(app, running) },
		}
		needs.Spaces = needs.Spaces || len(app.Bindings)+len(app.ExposedEndpoints) > 0 || app.Constraints.Value.HasSpaces()
		needs.Zones = needs.Zones || slices.ContainsFunc(app.To, func(to bundle.Placement) bool { return to.Target == bundle.InZone })
		for _, option := range app.Options {
			needs.Secrets = needs.Secrets || mayNameSecret(option)
		}
		needs.Pools = needs.Pools || len(app.Storage) > 0
		for _, offer := range app.Offers {
			needs.Offers = true
			needs.Users = append(needs.Users, natural.Keys(offer.ACL)...)
		}
	}
	for _, override := range job.Bundle.Overrides {
		needs.Secrets = needs.Secrets || mayNameSecret(override)
	}
	for _, m := range job.Bundle.Machines {
		needs.MachineAnnotations = needs.MachineAnnotations || len(m.Annotations) > 0
		needs.Spaces = needs.Spaces || m.Constraints.Value.HasSpaces()
	}
	return needs
}

// mayCutOffConsumers returns the live applications that the job may leave with one
// offer, or one offered endpoint, fewer.
func (job Job) mayCutOffConsumers(s *model.Snapshot) []string {
	recorded := s.Record.Deployments[job.Name]
	mayGo := func(application string) bool {
		if job.Bundle.Applications[application] != nil {
			return job.Remove
		}
		return job.Prune && slices.Contains(recorded.Applications, application)
	}
	var applications []string
	if s.OffersHidden {
		applications = filter.Keep(natural.Keys(s.Applications), mayGo)
	}
	for name, live := range s.Offers {
		loses := job.Prune && slices.Contains(recorded.Offers, name)
		if app := job.Bundle.Applications[live.Application]; app != nil && app.Offers[name] != nil {
			loses = len(filter.Without(live.Endpoints, app.Offers[name].Endpoints)) > 0
		}
		if (loses || mayGo(live.Application)) && s.Applications[live.Application] != nil {
			applications = append(applications, live.Application)
		}
	}
	return filter.Keep(natural.Sorted(applications), job.Scope.Includes)
}

// mayNameSecret goes by the text, as the charms are not known until the model has been read.
func mayNameSecret(option bundle.Text) bool {
	_, found := option.SecretName()
	return found
}

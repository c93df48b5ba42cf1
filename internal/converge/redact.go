package converge

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// shortestRedacted keeps a value such as "true" or "3600", which is secret only by its
// option's name, from being masked in every message.
const shortestRedacted = 6

// secretValues returns those of the bundle's that a charm might repeat in its status.
func (job Job) secretValues() []sensitive.Value {
	if job.Bundle == nil {
		return nil
	}
	stated := append(job.settings().Texts(), job.Bundle.Overrides)
	for _, app := range job.Bundle.Applications {
		stated = append(stated, app.Options)
	}
	for _, secret := range job.Bundle.Secrets {
		stated = append(stated, secret.Content)
	}
	var values []sensitive.Value
	for _, texts := range stated {
		for _, text := range texts {
			values = append(values, text.Content)
		}
	}
	for _, actions := range job.Bundle.Actions {
		for _, action := range actions.Stated {
			values = append(values, bundle.Param{Entries: action.Params}.Secrets()...)
		}
	}
	return filter.Keep(values, func(v sensitive.Value) bool { return v.IsSecret() && len(v.Reveal()) >= shortestRedacted })
}

// redactMessages masks the values in the status of each application, unit, saas and relation.
func redactMessages(snapshot *model.Snapshot, values []sensitive.Value) {
	redact := sensitive.Redactor(values...)
	for _, app := range snapshot.Applications {
		app.Status.Message = redact(app.Status.Message)
		for _, u := range app.Units {
			u.Agent.Message, u.Workload.Message = redact(u.Agent.Message), redact(u.Workload.Message)
		}
	}
	for _, saas := range snapshot.Saas {
		saas.Status.Message = redact(saas.Status.Message)
	}
	for i, r := range snapshot.Relations {
		snapshot.Relations[i].Status.Message = redact(r.Status.Message)
	}
}

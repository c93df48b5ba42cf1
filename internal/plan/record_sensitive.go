package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// nextSensitive adds to the record the names of the values that are secret now,
// and would not look it in the model.
func nextSensitive(in Input, want wanted) []record.Sensitive {
	machines := record.Sensitive{Application: record.AnyMachine, Annotations: in.Model.Record.Sensitive[record.AnyMachine].Annotations}
	for _, m := range in.Bundle.Machines {
		machines.Annotations = withSecretKeys(machines.Annotations, m.Annotations)
	}
	own := record.Sensitive{Application: record.TheModel, Options: in.Model.Record.Sensitive[record.TheModel].Options}
	for _, s := range want.settings {
		if s.value.IsSecret() {
			own.Options = natural.Sorted(slices.Concat(own.Options, []string{record.SensitiveName(s.id)}))
		}
	}
	entries := []record.Sensitive{machines, own}
	for _, app := range want.applications {
		var old record.Sensitive
		if app.live != nil {
			old = in.Model.Record.Sensitive[app.name]
		}
		options := slices.Clone(old.Options)
		for _, s := range app.options {
			if s.New.IsSecret() && !sensitive.IsSecretName(s.Name) {
				options = append(options, s.Name)
			}
		}
		entries = append(entries, record.Sensitive{
			Application: app.name, Options: natural.Sorted(options), Annotations: withSecretKeys(old.Annotations, app.spec.Annotations),
		})
	}
	return entries
}

func withSecretKeys(keys []string, annotations map[string]bundle.Text) []string {
	keys = slices.Clone(keys)
	for key, text := range annotations {
		if text.Content.IsSecret() && !sensitive.IsSecretName(key) {
			keys = append(keys, key)
		}
	}
	return natural.Sorted(keys)
}

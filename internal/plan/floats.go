package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Some controllers reset float options in a refresh. A run sets them again, and has
// them on record until it has. This file finishes that for a run that was cut off.

// FloatType is a charm's name for the type of such an option.
const FloatType = "float"

// withLostFloats adds to an application's options the floats that it has lost, unless
// the bundle wants something else for them.
func withLostFloats(in Input, app application) []Setting {
	options := slices.Clone(app.options)
	for name, value := range natural.All(in.Model.Record.Floats[app.name]) {
		lost := !app.live.Settings.Options[name].Set && app.declaredOptions()[name].Type == FloatType
		if !lost || value == record.Withheld || slices.Contains(app.defaults, name) {
			continue
		}
		if i := slices.IndexFunc(options, func(s Setting) bool { return s.Name == name }); i >= 0 {
			options[i].Restores = sameValue(options[i], value)
		} else {
			options = append(options, Setting{Name: name, New: sensitive.Plain(value), Type: FloatType, Restores: true})
		}
	}
	return options
}

// settledFloats names the applications of whose recorded floats none is left to restore.
func settledFloats(in Input, want wanted) []string {
	var settled []string
	for _, app := range want.applications {
		if in.Model.Record.Floats[app.name] == nil || app.settingsUnknown() {
			continue
		}
		if app.live == nil || !slices.ContainsFunc(withLostFloats(in, app), func(s Setting) bool { return s.Restores }) {
			settled = append(settled, app.name)
		}
	}
	return settled
}

// secretOptions names those that are secret in the bundle, or were when they were set.
func secretOptions(in Input, app application) []string {
	names := slices.Clone(in.Model.Record.Sensitive[app.name].Options)
	for _, s := range app.options {
		if s.New.IsSecret() {
			names = append(names, s.Name)
		}
	}
	return names
}

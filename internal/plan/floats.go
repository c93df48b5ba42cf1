package plan

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Some controllers reset float options in a refresh. A run sets them again, and has
// them on record until it has. This file finishes that for a run that was cut off.

// lostFloats returns those on record that a live application lacks, and whose defaults the bundle does not ask for.
func lostFloats(in Input, app application) map[string]string {
	lost := maps.Clone(in.Model.Record.Floats[app.name])
	maps.DeleteFunc(lost, func(name, _ string) bool {
		isFloat := app.declaredOptions()[name].Type == model.FloatType
		return app.live == nil || !isFloat || app.liveSettings().Options[name].Set || slices.Contains(app.defaults, name)
	})
	return lost
}

// planRestore returns nil if there is no float to restore.
func planRestore(in Input, app application) (*Configure, diag.List) {
	restore := Configure{Application: app.name, Restores: true}
	var problems diag.List
	for name, value := range natural.All(lostFloats(in, app)) {
		if value != record.Withheld {
			setting := Setting{Name: name, New: sensitive.Plain(value), Type: model.FloatType}
			restore.Options = append(restore.Options, setting.replacing(sensitive.Plain(app.live.Settings.Options[name].Value)))
		} else if !slices.ContainsFunc(app.options, func(s Setting) bool { return s.Name == name }) {
			problems.Warn(app.spec.At, diag.SecretFloatLost{Application: app.name, Option: name})
		}
	}
	if len(restore.Options) == 0 {
		return nil, problems
	}
	return &restore, problems
}

// floatsToRestore returns the recorded values of those that are lost.
func floatsToRestore(in Input, app application) map[string]string {
	floats := lostFloats(in, app)
	maps.DeleteFunc(floats, func(_, value string) bool { return value == record.Withheld })
	return floats
}

// restoredOptions returns a live application's options as they will be after planRestore.
func restoredOptions(in Input, app application) map[string]model.Option {
	floats := floatsToRestore(in, app)
	if len(floats) == 0 {
		return app.live.Settings.Options
	}
	options := map[string]model.Option{}
	maps.Copy(options, app.live.Settings.Options)
	for name, value := range floats {
		options[name] = model.Option{Value: value, Type: model.FloatType, Set: true}
	}
	return options
}

// nextFloats returns what is to stay on record of each application that has floats there.
func nextFloats(in Input, want wanted) map[string]map[string]string {
	floats := map[string]map[string]string{}
	for _, app := range want.applications {
		if in.Model.Record.Floats[app.name] != nil {
			floats[app.name] = floatsToRestore(in, app)
		}
	}
	return floats
}

// noFloats returns the edit that forgets those of the applications among some objects.
func noFloats(going []object.Object) map[string]map[string]string {
	floats := map[string]map[string]string{}
	for _, name := range object.IDs(object.KindApplication, going) {
		floats[name] = nil
	}
	return floats
}

package plan

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Some controllers reset float options in a refresh. A run sets them again, and has
// them on record until it has. This file finishes that for a run that was cut off.

// FloatType is a charm's name for the type of such an option.
const FloatType = "float"

// lostFloats returns those on record that a live application lacks, and whose defaults the bundle does not ask for.
func lostFloats(in Input, app application) map[string]string {
	lost := maps.Clone(in.Model.Record.Floats[app.name])
	maps.DeleteFunc(lost, func(name, _ string) bool {
		isFloat := app.declaredOptions()[name].Type == FloatType
		return app.live == nil || !isFloat || app.liveSettings().Options[name].Set || slices.Contains(app.defaults, name)
	})
	return lost
}

// withLostFloats adds them to an application's options, unless the bundle has another value.
func withLostFloats(in Input, app application) ([]Setting, diag.List) {
	options := slices.Clone(app.options)
	var problems diag.List
	for name, value := range natural.All(lostFloats(in, app)) {
		switch i := slices.IndexFunc(options, func(s Setting) bool { return s.Name == name }); {
		case i >= 0:
			options[i].Restores = sameValue(options[i], value)
		case value == record.Withheld:
			problems.Warn(app.spec.At, diag.SecretFloatLost{Application: app.name, Option: name})
		default:
			options = append(options, Setting{Name: name, New: sensitive.Plain(value), Type: FloatType, Restores: true})
		}
	}
	return options, problems
}

// RestoredFloats returns the values of the options that are marked as such.
func (c Configure) RestoredFloats() map[string]string {
	return Wanted(filter.Keep(c.Options, func(s Setting) bool { return s.Restores }))
}

// floatsToRestore returns what is to stay on record of each application that has floats there.
func floatsToRestore(in Input, want wanted) map[string]map[string]string {
	floats := map[string]map[string]string{}
	for _, app := range want.applications {
		if in.Model.Record.Floats[app.name] != nil {
			options, _ := withLostFloats(in, app)
			floats[app.name] = Configure{Options: options}.RestoredFloats()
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

package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Stage is one step of an ordered upgrade. It starts only when the applications of
// every earlier stage are ready, whether or not this run has changed them.
type Stage struct {
	Applications []string
	// Refreshed lists those that get a new charm or resources in this stage, and
	// Configured those that get new options, once they are ready.
	Refreshed, Configured []string
	// Actions run before the refreshes.
	Actions []RunAction
	// Rotated names the secrets that get new content along with the options, and
	// Awaited the applications that must be ready for either.
	Rotated, Awaited []string
}

// stageWork is a stage, with the number of units that make each application ready.
type stageWork struct {
	units     map[string]int
	rotations []UpdateSecret
}

// among returns the part of the stage's units that is for the named applications.
func (s stageWork) among(applications []string) map[string]int {
	units := map[string]int{}
	for _, name := range applications {
		if count, inStage := s.units[name]; inStage {
			units[name] = count
		}
	}
	return units
}

// toConfigure returns the applications that get new options, or read new content.
func (s stageWork) toConfigure(upgrades []upgrade) map[string]int {
	var names []string
	for _, u := range upgrades {
		if u.configure != nil {
			names = append(names, u.name)
		}
	}
	for _, rotation := range s.rotations {
		names = append(names, rotation.Readers...)
	}
	return s.among(names)
}

// planStages sorts the bundle's applications into the stages of --order. Those that
// no entry matches come last. An application that the model will not have is in none.
func planStages(in Input) ([]stageWork, diag.List) {
	order := in.Options.Order
	if len(order) == 0 {
		return nil, nil
	}
	problems := checkPatterns("--order", slices.Concat(order...), in.Bundle, nil)
	stages := make([]stageWork, len(order)+1)
	for i := range stages {
		stages[i].units = map[string]int{}
	}
	for name, app := range natural.All(in.Bundle.Applications) {
		named := filter.Keep(order, func(stage []string) bool { return slices.Contains(stage, name) })
		if len(named) > 1 {
			problems.Error(diag.Pos{File: "--order"}, diag.InSeveralStages{Application: name})
		}
		units := stages[stageOf(order, name)].units
		if in.inScope(name) {
			units[name] = app.Units.Value
		} else if in.Model.Applications[name] != nil {
			units[name] = 0
		}
	}
	return filter.Keep(stages, func(s stageWork) bool { return len(s.units) > 0 }), problems
}

// stageOf prefers an entry that is the very name to a glob, and an earlier glob to a later.
func stageOf(order [][]string, application string) int {
	if i := slices.IndexFunc(order, func(stage []string) bool { return slices.Contains(stage, application) }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(order, func(stage []string) bool { return matchesAny(stage, application) }); i >= 0 {
		return i
	}
	return len(order)
}

// upgrade is the part of a live application's work that waits for its stage.
type upgrade struct {
	name      string
	action    *RunAction
	resources *resourceWork
	refresh   Action
	// bind is set only with a refresh, whose endpoints it may name.
	bind      Action
	configure Action
	// expose may need an option.
	expose *Expose
}

// splitUpgrade takes a live application's charm, resources and options out of its work.
func splitUpgrade(w applicationWork) (rest applicationWork, staged upgrade) {
	if _, isNew := w.install.(Deploy); isNew {
		return w, upgrade{name: w.name}
	}
	rest, staged = w, upgrade{name: w.name, action: w.beforeRefresh, resources: w.resources, refresh: w.install}
	rest.beforeRefresh, rest.resources, rest.install, rest.settings = nil, nil, nil, nil
	for _, action := range w.settings {
		switch {
		case action.Kind() == KindConfigure:
			staged.configure, staged.expose, rest.expose = action, w.expose, nil
		case action.Kind() == KindBind && staged.refresh != nil:
			staged.bind = action
		default:
			rest.settings = append(rest.settings, action)
		}
	}
	return rest, staged
}

// changingEndpoints returns the endpoints that a refresh adds, drops or redefines.
// A relation on one of them is made or removed in its application's stage.
func changingEndpoints(want wanted) map[object.Endpoint]bool {
	changing := map[object.Endpoint]bool{}
	for _, app := range want.applications {
		if app.metadata() == nil || app.choice.Running == nil {
			continue
		}
		before, after := app.choice.Running.Meta.CombinedRelations(), app.metadata().Meta.CombinedRelations()
		for _, name := range slices.Concat(natural.Keys(before), natural.Keys(after)) {
			changing[object.Endpoint{Application: app.name, Name: name}] = before[name] != after[name]
		}
	}
	return changing
}

// describeStages returns nil if no stage has anything to do.
func describeStages(w work) []Stage {
	_, staged := splitStaged(w)
	var stages []Stage
	busy := false
	for _, s := range w.stages {
		upgrades := staged.upgradesIn(s)
		stage := Stage{Applications: natural.Keys(s.units), Awaited: natural.Keys(s.toConfigure(upgrades))}
		for _, u := range upgrades {
			if u.action != nil {
				stage.Actions = append(stage.Actions, *u.action)
			}
			if u.refresh != nil {
				stage.Refreshed = append(stage.Refreshed, u.name)
			}
			if u.configure != nil {
				stage.Configured = append(stage.Configured, u.name)
			}
		}
		for _, rotation := range s.rotations {
			stage.Rotated = append(stage.Rotated, rotation.Secret.Name)
		}
		stages, busy = append(stages, stage), busy || len(upgrades)+len(s.rotations) > 0
	}
	if !busy {
		return nil
	}
	return stages
}

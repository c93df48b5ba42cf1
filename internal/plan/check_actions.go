package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// actionKey is an application and one of its triggers.
type actionKey struct {
	application string
	trigger     bundle.Trigger
}

// checkActions checks those that a plan runs, and those that the bundle states for
// the applications that it deploys.
func checkActions(in Input, deployed []string, changes []Change) diag.List {
	problems := slices.Concat(
		checkPatterns("--skip-actions", in.Options.SkipActions, in.Bundle, natural.Keys(in.Bundle.Actions)),
		checkActionOwners(in, changes),
	)
	due, unreachable := map[actionKey]bool{}, map[string][]string{}
	for _, c := range changes {
		run, runs := c.Action.(RunAction)
		if !runs {
			continue
		}
		if o := (actionKey{run.Application, run.Trigger}); !due[o] {
			due[o] = true
			_, found := readAction(in, o.application, o.trigger)
			problems = append(problems, found...)
		}
		if !canReach(in.Model, run) {
			unreachable[run.Application] = append(unreachable[run.Application], run.Receiver())
		}
	}
	for application, units := range natural.All(unreachable) {
		problems.Error(diag.Pos{}, diag.ActionOnLostUnits{Application: application, Units: units})
	}
	for _, application := range deployed {
		for _, trigger := range bundle.Triggers {
			if _, stated := in.statedActions(application)[trigger]; stated && !due[actionKey{application, trigger}] {
				problems = append(problems, checkActionAhead(in, application, trigger)...)
			}
		}
	}
	return problems
}

// checkActionAhead checks an action that only a later run will need. The refresh that
// an action was stated for may have taken it away, and that must not fail a rerun.
func checkActionAhead(in Input, application string, trigger bundle.Trigger) diag.List {
	_, problems := readAction(in, application, trigger)
	if trigger == bundle.BeforeRefresh && in.Model.Applications[application] != nil {
		for _, p := range problems {
			p.Severity = diag.Warning
		}
	}
	return problems
}

// checkActionOwners looks for a misspelt application, which would leave the real one
// without its action. An entry may outlive its application, since it runs when that is
// pruned, so it is no error in a run that changes nothing.
func checkActionOwners(in Input, changes []Change) diag.List {
	severity := diag.Warning
	if slices.ContainsFunc(changes, Change.altersModel) {
		severity = diag.Error
	}
	var problems diag.List
	known := natural.Keys(in.Bundle.Applications)
	for _, name := range filter.Without(natural.Keys(in.Bundle.Actions), slices.Concat(known, in.recorded().Applications)) {
		if actions := in.Bundle.Actions[name]; !actions.Removed {
			nearest, _ := diag.Nearest(name, known)
			problems.Add(severity, actions.At, diag.ActionsOfUnknownApplication{Application: diag.Excerpt(name), Nearest: nearest})
		}
	}
	return problems
}

// canReach reports whether an agent is there to run an action. Any that is can become the leader.
func canReach(s *model.Snapshot, run RunAction) bool {
	if run.Unit != "" {
		return !s.IsLost(s.Unit(run.Unit))
	}
	units := s.Applications[run.Application].Units
	return len(units) == 0 || len(filter.Keep(units, s.IsLost)) < len(units)
}

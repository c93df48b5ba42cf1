package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// RunAction runs one of a charm's actions, and fails unless that completes. It is
// planned only ahead of a refresh or a removal, so nothing records that it has run.
type RunAction struct {
	Application string
	// Unit is empty for whichever is the leader at the time.
	Unit    string
	Trigger bundle.Trigger
	Name    string
	Params  []Param
}

// Kind implements Action.
func (RunAction) Kind() Kind { return KindRunAction }

// Receiver returns the unit, as "juju run" takes it.
func (a RunAction) Receiver() string { return cmp.Or(a.Unit, a.Application+"/leader") }

// refreshCheck returns the action that a database charm needs before a refresh, if it has one.
func refreshCheck(declared charm.Actions) string {
	for _, name := range []string{"pre-refresh-check", "pre-upgrade-check"} {
		if _, has := declared[name]; has {
			return name
		}
	}
	return ""
}

// readAction returns the action that an application has for a trigger, with no Unit
// yet. Its Name is empty if there is none.
func readAction(in Input, application string, trigger bundle.Trigger) (RunAction, diag.List) {
	declared, known := in.actionsAt(application, trigger)
	stated, isStated := in.statedActions(application)[trigger]
	if !isStated && trigger == bundle.BeforeRefresh {
		stated.Name = refreshCheck(declared)
	}
	if stated.Name == "" || matchesAny(in.Options.SkipActions, application) {
		return RunAction{}, nil
	}
	run := RunAction{Application: application, Trigger: trigger, Name: stated.Name}
	schema, exists := declared[stated.Name]
	var ofParams, problems diag.List
	run.Params, ofParams = readParams(run, stated, schema)
	switch {
	case known && !exists:
		onOldCharm := trigger == bundle.BeforeRefresh && in.Model.Applications[application] != nil
		problems.Error(stated.At, diag.UnknownAction{Application: application, Action: diag.NotAmong(stated.Name, natural.Keys(declared)), OnOldCharm: onOldCharm})
	case known && !stated.Unread:
		problems = ofParams
	}
	return run, problems
}

func (in Input) statedActions(application string) map[bundle.Trigger]bundle.Action {
	if actions := in.Bundle.Actions[application]; actions != nil {
		return actions.Stated
	}
	return nil
}

// actionsAt returns those of the charm that an application will run when a trigger
// comes, if that could be read. Removals follow refreshes.
func (in Input) actionsAt(application string, trigger bundle.Trigger) (_ charm.Actions, known bool) {
	choice := in.charm(application)
	if choice == nil {
		return nil, false
	}
	metadata := choice.Metadata
	if choice.Refresh && trigger == bundle.BeforeRefresh {
		metadata = choice.Replaced
	}
	if metadata == nil {
		return nil, false
	}
	return metadata.Actions, true
}

// planBeforeRefresh returns nil if there is no such action, or no unit would notice the refresh.
func planBeforeRefresh(in Input, app application, install Action) *RunAction {
	refresh, refreshes := install.(Refresh)
	onlyChannel := refresh.Charm.Ref.URL == refresh.Old.URL && len(refresh.Resources) == 0
	// Under an order, new units come before the refresh.
	hasUnits := slices.ContainsFunc(app.live.Units, isAtWork) || (len(in.Options.Order) > 0 && app.spec.Units.Value > 0)
	if !refreshes || onlyChannel || !hasUnits {
		return nil
	}
	if run, _ := readAction(in, app.name, bundle.BeforeRefresh); run.Name != "" {
		return &run
	}
	return nil
}

// planBeforeRemove returns the actions for some units that are about to go.
func planBeforeRemove(in Input, units []string) []RunAction {
	var runs []RunAction
	for _, name := range natural.Sorted(units) {
		application := model.ApplicationOf(name)
		if in.Bundle.Actions[application] == nil || in.Model.Applications[application].Dying {
			continue
		}
		run, _ := readAction(in, application, bundle.BeforeRemove)
		if u := in.Model.Unit(name); run.Name != "" && isAtWork(u) && (in.Model.Kubernetes || !u.Stranded()) {
			run.Unit = name
			runs = append(runs, run)
		}
	}
	return runs
}

func isAtWork(u *model.Unit) bool { return !u.Dying }

// NeedCharmsForActions returns the live applications whose charms must be read only
// to check the actions that may run on units that go.
func NeedCharmsForActions(in Input) []*model.Application {
	var applications []*model.Application
	for name, actions := range natural.All(in.Bundle.Actions) {
		if live := in.Model.Applications[name]; live != nil && in.Charms[name] == nil && actions.Stated[bundle.BeforeRemove].Name != "" {
			applications = append(applications, live)
		}
	}
	return applications
}

package controller

import (
	"context"
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func TestWhatMayRunTogether(t *testing.T) {
	t.Parallel()
	placed := func(name string) plan.Action { return plan.AddUnits{Application: name, Units: []layout.Unit{{}}} }
	unplaced := func(name string) plan.Action {
		return plan.AddUnits{Application: name, Units: []layout.Unit{{Unplaced: true}}}
	}
	relate := func(a, b string) plan.Action {
		return plan.Relate{Relation: model.Relation{Ends: [2]object.Endpoint{{Application: a}, {Application: b}}}}
	}
	machines, deploy, configure := plan.AddMachines{}, plan.Deploy{Application: "c"}, plan.Configure{Application: "a"}
	for name, test := range map[string]struct {
		actions []plan.Action
		want    bool
	}{
		"units of two applications": {[]plan.Action{placed("a"), placed("b")}, true},
		"units of one application":  {[]plan.Action{placed("a"), placed("a")}, false},
		"unplaced units":            {[]plan.Action{unplaced("a"), unplaced("b")}, false},
		"machines and a deploy":     {[]plan.Action{machines, deploy}, false},
		"machines and placed units": {[]plan.Action{machines, placed("b")}, true},
		"units and their relation":  {[]plan.Action{placed("a"), relate("b", "a")}, false},
		"units and annotations":     {[]plan.Action{placed("a"), plan.Annotate{Application: "a"}}, false},
		"relations and options":     {[]plan.Action{relate("a", "b"), relate("a", "c"), configure}, true},
		"a refresh and options":     {[]plan.Action{plan.Refresh{Application: "a"}, configure}, false},
		"a removal and a deploy":    {[]plan.Action{plan.Remove{}, deploy}, false},
		"four deploys":              {slices.Repeat([]plan.Action{deploy}, 4), true},
		"five deploys":              {slices.Repeat([]plan.Action{deploy}, 5), false},
	} {
		if got := rules.MayOverlap(test.actions...); got != test.want {
			t.Errorf("%s: got %t, want %t", name, got, test.want)
		}
	}
}

// dispatchSpy notes the actions that package apply leaves to Perform. It has none
// of a target's other calls.
type dispatchSpy struct {
	apply.Target
	performed bool
}

func (*dispatchSpy) Rules() apply.Rules { return rules }

func (s *dispatchSpy) Perform(context.Context, plan.Action) error {
	s.performed = true
	return nil
}

func (*dispatchSpy) Annotate(context.Context, apply.Entity, map[string]string) error { return nil }
func (*dispatchSpy) Upload(context.Context, plan.Upload) (string, error)             { return "", nil }
func (*dispatchSpy) Deploy(context.Context, plan.Deploy, map[string]string) error    { return nil }
func (*dispatchSpy) Refresh(context.Context, plan.Refresh, map[string]string) error  { return nil }

func (*dispatchSpy) FloatsAtRisk(context.Context, string) (map[string]string, error) {
	return nil, nil
}

func (*dispatchSpy) CreateSecret(context.Context, plan.CreateSecret) (string, error) {
	return "", nil
}

func (*dispatchSpy) AddResources(context.Context, plan.AddResources) (map[string]string, error) {
	return nil, nil
}

func TestEveryKindOfChangeHasARuleAndAnExecutor(t *testing.T) {
	t.Parallel()
	for _, action := range plan.Actions() {
		if _, listed := rules[action.Kind()]; !listed {
			t.Errorf("a change of kind %s has no conflict rule", action.Kind())
		}
		spy := &dispatchSpy{}
		apply.Run(t.Context(), &plan.Plan{Changes: []plan.Change{{ID: 1, Action: action}}}, spy, apply.Options{
			Report:    func(apply.Event) {},
			Await:     func(context.Context, plan.Await) error { return nil },
			RunAction: func(context.Context, plan.RunAction) (string, error) { return "", nil },
			Recheck:   func(context.Context, plan.Change) error { return nil },
		})
		if spy.performed && performers[action.Kind()] == nil {
			t.Errorf("a change of kind %s has no executor", action.Kind())
		}
	}
}

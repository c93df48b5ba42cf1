package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// decision is a model and a bundle, and what the planner must make of them.
type decision struct {
	name, model, bundle string
	options             plan.Options
	// want lists the visible changes, the losses and the differences. It is not
	// checked if the plan is refused.
	want string
	// problems holds, for each one, its severity and a part of its text.
	problems []string
}

type planner func(t *testing.T, in plan.Input) *plan.Plan

func deploy(t *testing.T, in plan.Input) *plan.Plan {
	mapping, mappingProblems := placement.MapMachines(placement.Request{Bundle: in.Bundle, Model: in.Model})
	chosen, charmProblems, err := charms.Resolve(t.Context(), charmstest.Store{}, charms.Request{Bundle: in.Bundle, Model: in.Model, Platforms: mapping.Platforms()})
	placed, placingProblems := placement.PlaceUnits(mapping, chosen.Platforms(mapping.Platforms()))
	if problems := slices.Concat(mappingProblems, charmProblems, placingProblems); err != nil || len(problems) > 0 {
		t.Fatal(err, wording.Lines(problems))
	}
	in.Layout, in.Charms = placed, chosen
	return plan.Build(in)
}

func remove(_ *testing.T, in plan.Input) *plan.Plan {
	in.CharmNames = charms.Names(in.Bundle)
	return plan.Removal(in)
}

func (d decision) input(t *testing.T) plan.Input {
	source, err := bundle.Read("bundle.yaml", strings.NewReader(d.bundle), ".")
	if err != nil {
		t.Fatal(err)
	}
	b, _, problems := load.Bundle(source, load.Options{})
	if problems.Errors() > 0 {
		t.Fatal(wording.Lines(problems))
	}
	return plan.Input{Bundle: b, Model: modeltest.Parse(t, d.model), Options: d.options}
}

func check(t *testing.T, with planner, decisions []decision) {
	for _, d := range decisions {
		t.Run(d.name, func(t *testing.T) {
			p := with(t, d.input(t))
			if got := summary(p); got != d.want && p.Problems.Errors() == 0 {
				t.Errorf("got  %s\nwant %s", got, d.want)
			}
			if !slices.EqualFunc(slices.Collect(strings.Lines(wording.Lines(p.Problems))), d.problems, func(got, want string) bool {
				severity, part, _ := strings.Cut(want, " ")
				return strings.HasPrefix(got, severity) && strings.Contains(got, part)
			}) {
				t.Errorf("got problems:\n%swant %q", wording.Lines(p.Problems), d.problems)
			}
		})
	}
}

func summary(p *plan.Plan) string {
	var parts []string
	add := func(words ...any) { parts = append(parts, strings.Join(strings.Fields(fmt.Sprintln(words...)), " ")) }
	for _, c := range p.Visible() {
		add(c.Action.Kind(), strings.Join(plan.Touches(c.Action), " "), details(c.Action))
	}
	for _, m := range p.Losses.Machines {
		add("lose machine", m.Machine.ID)
	}
	for _, s := range p.Losses.Destroyed {
		add("destroy", s.ID)
	}
	for _, s := range p.Losses.Detached {
		add("detach", s.ID)
	}
	for _, d := range p.Differences {
		add("leave", d.Kind, d.Subject.ID(), d.Aspect, d.Name)
	}
	return strings.Join(parts, "; ")
}

func details(action plan.Action) any {
	switch a := action.(type) {
	case plan.Deploy:
		return spell(a.Options)
	case plan.Configure:
		return spell(a.Options) + spell(a.Reset)
	case plan.Bind:
		return spell(a.Bindings)
	case plan.Annotate:
		return a.Application + " " + spell(a.Values)
	case plan.Refresh:
		var text string
		for _, r := range a.Resources {
			text += fmt.Sprintf(" %s=%d", r.New.Meta.Name, r.New.Revision)
		}
		return text
	case plan.Constrain:
		return a.New
	case plan.Expose:
		return a.Endpoints[""]
	case plan.Scale:
		return a.New
	case plan.Grant:
		return a.User + "=" + a.New
	case plan.RunAction:
		text := a.Name + " " + a.Receiver()
		for _, p := range a.Params {
			text += " " + p.Name + "=" + p.JSON.Reveal()
		}
		return text
	case plan.Remove:
		return string(a.What) + " " + strings.Join(a.Names(), " ")
	}
	return ""
}

func spell(settings []plan.Setting) string {
	var text string
	for name, value := range natural.All(plan.Wanted(settings)) {
		text += " " + name + "=" + value
	}
	return text
}

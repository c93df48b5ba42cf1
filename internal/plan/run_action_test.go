package plan_test

import (
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func TestParametersTakeTheCharmsTypes(t *testing.T) {
	const live = "machines: {0: {units: [a/0, a/1]}}"
	with := func(name, params, want string, problems ...string) decision {
		return decision{
			name: name, model: live, options: plan.Options{Prune: true}, problems: append([]string{"note no name"}, problems...),
			bundle: "{applications: {a: {charm: a, num_units: 1}}, actions: {a: {before-remove: {run: drain, with: " + params + "}}}}",
			want:   "run-action a drain a/1 " + want + "; remove unit a/1",
		}
	}
	check(t, deploy, []decision{
		with("text stays text", "{osds: 010}", `osds="010"`),
		with("a switch that is text", "{osds: no}", `osds="no"`),
		with("numbers and switches may be quoted", `{wait: "30", share: "0.5", purge: "yes"}`, "purge=true share=0.5 wait=30"),
		with("a list", "{disks: [1, /dev/sdb]}", `disks=["1","/dev/sdb"]`),
		with("a mapping", "{login: {user: 7, password: x}}", `login={"password":"x","user":"7"}`),
		with("quotes choose among types", `{either: "7"}`, `either="7"`),
		with("so does their lack", `{either: 7, anything: [1, "1", 0.5, true, x]}`, `anything=[1,"1",0.5,true,"x"] either=7`),
		with("not a number", "{wait: soon}", "", "error parameter wait of action drain must be of type integer"),
		with("not a list", "{disks: /dev/sdb}", "", "error parameter disks of action drain must be of type array"),
		with("not text", "{osds: [1, 2]}", "", "error parameter osds of action drain must be of type string"),
		with("not among the choices", "{mode: quick}", "", "error choose from fast, safe"),
		with("faults inside a mapping", "{login: {usr: x}}", "", `error has no parameter "login.usr"`, "error needs parameter login.user"),
	})
}

func TestActionsGoWithTheirChanges(t *testing.T) {
	const (
		live     = "machines: {0: {units: [postgresql/0, a/0]}}"
		upgraded = "applications: {postgresql: {charm: postgresql, channel: stable, revision: 11}, a: {charm: a}}\n"
		same     = "applications: {postgresql: {charm: postgresql}, a: {charm: a}}\n"
	)
	check(t, deploy, []decision{
		{name: "the default check", model: live, bundle: upgraded, want: "run-action postgresql pre-refresh-check postgresql/leader; refresh postgresql"},
		{name: "no unit to run it", model: "applications: {postgresql: {}, a: {}}", bundle: upgraded, want: "refresh postgresql"},
		{name: "a unit that comes first", model: "applications: {postgresql: {}}", options: plan.Options{Order: [][]string{{"postgresql"}}},
			bundle: "applications: {postgresql: {charm: postgresql, channel: stable, revision: 11, num_units: 1}}",
			want:   "add-units postgresql; run-action postgresql pre-refresh-check postgresql/leader; refresh postgresql"},
		{name: "skipped", model: live, bundle: upgraded, options: plan.Options{SkipActions: []string{"post*"}}, want: "refresh postgresql"},
		{name: "nothing to skip", model: live, bundle: same, options: plan.Options{SkipActions: []string{"b"}}, problems: []string{`error no application "b"`}},
		{name: "no change, so no action", model: live, bundle: same + "actions: {a: {before-refresh: prepare, before-remove: prepare}}"},
		{name: "one that the old charm lacks", model: live, bundle: upgraded + "actions: {postgresql: {before-refresh: ready}}",
			problems: []string{`error the charm that it runs now has no action "ready"`}},
		{name: "one that a refresh has taken away", model: live, bundle: same + "actions: {postgresql: {before-refresh: ready}}",
			problems: []string{`warning has no action "ready"`}},
		{name: "a misspelt application", model: live, bundle: upgraded + "actions: {postgres: {before-refresh: prepare}}",
			problems: []string{`error did you mean "postgresql"?`}},
		{name: "an application that has been pruned", model: live, bundle: same + "actions: {old: {before-remove: prepare}}",
			problems: []string{"warning remove the entry"}},
		{name: "the leader is no reason to drain another unit", model: "machines: {0: {units: [a/0, a/1]}}\nleaders: [a/1]", options: plan.Options{Name: "n", Prune: true},
			bundle: "{applications: {a: {charm: a, num_units: 1}}, actions: {a: {before-remove: prepare}}}", want: "run-action a prepare a/1; remove unit a/1"},
		{name: "units that are drained go one at a time", model: "machines: {0: {units: [a/0, a/1, a/2]}}", options: plan.Options{Name: "n", Prune: true},
			bundle: "{applications: {a: {charm: a, num_units: 1}}, actions: {a: {before-remove: prepare}}}",
			want:   "run-action a prepare a/1; remove unit a/1; run-action a prepare a/2; remove unit a/2"},
		{name: "a unit that is going already", model: "machines: {0: {units: [a/0, a/1, x/0]}}\ndying: [a/0]", options: plan.Options{Name: "n", Prune: true},
			bundle: "{applications: {a: {charm: a, num_units: 0}}, actions: {a: {before-remove: prepare}}}", want: "run-action a prepare a/1; remove unit a/1"},
	})
}

func TestNothingOfARefreshPrecedesItsAction(t *testing.T) {
	const (
		live   = "machines: {0: {units: [packaged/0]}}\ncapabilities: {nopendingresources: true}\napplications: {packaged: {resources: {bin: {revision: 1}, doc: {revision: 1}}}}"
		bundle = "{applications: {packaged: {charm: packaged, resources: {bin: 2}, options: {port: 1}}}, actions: {packaged: {before-refresh: prepare}}}"
	)
	for _, order := range [][][]string{nil, {{"packaged"}}} {
		got := steps(deploy(t, decision{model: live, bundle: bundle, options: plan.Options{Order: order}}.input(t)))
		for _, step := range []string{"add-resources:packaged", "refresh:packaged", "configure:packaged"} {
			if !slices.Contains(got[step], "run-action:packaged") {
				t.Errorf("with the order %v, %s does not follow the action in %v", order, step, got)
			}
		}
	}
}

package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/plan"
)

func TestPruneRemovesOnlySurplusAndDropped(t *testing.T) {
	const (
		three   = "machines: {0: {units: [a/0, a/1, a/2, other/0]}}\n"
		dropped = "applications: {a: {}, old: {}}\nrecord: {deployments: {shop: {applications: [a, old]"
	)
	withSaas := func(url string) string {
		return a("") + "saas: {db: {url: " + url + "}}\nrecord: {deployments: {shop: {applications: [a], saas: [db], saasurls: {db: data.db}}}}"
	}
	withOffer := func(by string) string {
		return "applications: {a: {}, other: {}}\noffers: {sql: {application: " + by + "}}\nrecord: {deployments: {shop: {applications: [a], offers: [sql]}}}"
	}
	prune := plan.Options{Name: "shop", Prune: true}
	check(t, deploy, []decision{
		{name: "surplus is only reported", model: three, bundle: a("num_units: 2"), want: "leave surplus a/2 machine", problems: []string{"warning --prune"}},
		{name: "the highest numbers go", model: three, bundle: a("num_units: 1"), options: prune, want: "remove unit a/1 a/2"},
		{name: "the leader goes last", model: three + "leaders: [a/2]", bundle: a("num_units: 1"), options: prune, want: "remove unit a/0 a/1"},
		{name: "a unit in no slot goes first", model: "machines: {0: {units: [a/0, x/0]}, 1: {units: [a/1, x/1]}}\nleaders: [a/0]",
			bundle: a("num_units: 1, to: [x/1]"), options: prune, want: "remove unit a/0"},
		{name: "not a replaced unit on a machine that is down", bundle: a("num_units: 1, to: [0]") + "machines: {0: {}}", options: prune,
			model:    "machines: {3: {agent: down, units: [a/0, x/0]}, 4: {units: [a/1]}}\nrecord: {bindings: [{id: 0, machine: 4, applications: [a]}]}",
			problems: []string{"error --abandon 3"}},
		{name: "nor any other", model: "machines: {3: {units: [a/0]}, 4: {agent: down, units: [a/1, x/0]}}", bundle: a("num_units: 1"), options: prune,
			problems: []string{"error --abandon 4"}},
		{name: "scale", model: "kubernetes: true\n" + a("scale: 3"), bundle: "bundle: kubernetes\n" + a("scale: 1"), options: prune, want: "scale a 1"},
		{name: "scale is only reported", model: "kubernetes: true\n" + a("scale: 3"), bundle: "bundle: kubernetes\n" + a("scale: 1"),
			want: "leave surplus a scale", problems: []string{"warning a has a scale of 3, and the bundle says 1"}},
		{name: "not another name's units", model: three + "record: {deployments: {blog: {applications: [a]}}}", bundle: a("num_units: 2"), options: prune,
			want: "leave surplus a/2 machine", problems: []string{`warning not removing the surplus units of a, which belongs to deployment "blog"`}},
		{name: "dropped is only reported", model: dropped + "}}}", bundle: a(""), options: plan.Options{Name: "shop"},
			want: "leave dropped old", problems: []string{"warning --prune"}},
		{name: "dropped goes", model: dropped + "}}}", bundle: a(""), options: prune, want: "remove application old"},
		{name: "not under another name", model: dropped + "}, blog: {applications: [old]}}}", bundle: a(""), options: prune, problems: []string{`warning belongs to deployment "blog"`}},
		{name: "not a name that was reused", model: dropped + ", charms: {old: db}}}}", bundle: a(""), options: prune,
			problems: []string{"error does not belong to this deployment: it runs old, and the record says db"}},
		{name: "a reused name leaves the record", model: dropped + ", charms: {old: db}}}}", bundle: a(""), options: plan.Options{Name: "shop"},
			problems: []string{"warning no longer belongs to this deployment: it runs old, and the record says db"}},
		{name: "a dropped saas", model: withSaas("admin/data.db"), bundle: a(""), options: prune, want: "remove saas db"},
		{name: "not a saas whose name was reused", model: withSaas("admin/other.db"), bundle: a(""), options: prune,
			problems: []string{"error saas db does not belong to this deployment: it consumes admin/other.db, and the record says data.db"}},
		{name: "a dropped offer", model: withOffer("a"), bundle: a(""), options: prune, want: "remove offer sql"},
		{name: "not an offer whose name was reused", model: withOffer("other"), bundle: a(""), options: prune,
			problems: []string{"error offer sql does not belong to this deployment: it is made by other"}},
		{name: "no name matches nothing", model: dropped + "}}}", bundle: a(""), options: plan.Options{Prune: true}, problems: []string{"note has no name"}},
		{name: "not with fewer overlays", model: dropped + ", overlays: 1}}}", bundle: a(""), options: prune, problems: []string{"error deployed with 1 overlay"}},
		{name: "only a recorded relation goes", bundle: "applications: {a: {charm: a}, b: {charm: b}}", options: prune,
			model: "applications: {a: {}, b: {}}\nrelations: ['a:sql b:backend', 'a:backend b:sql']\nrecord: {deployments: {shop: {relations: ['a:sql b:backend']}}}",
			want:  "remove relation a:sql b:backend; leave extra-relation a:backend b:sql"},
	})
}

func TestPruneWaitsForEveryAddition(t *testing.T) {
	d := decision{
		model:   "applications: {old: {}}\nrecord: {deployments: {shop: {applications: [old]}}}",
		bundle:  a("num_units: 1, to: [lxd:new], expose: true"),
		options: plan.Options{Name: "shop", Prune: true},
	}
	p := deploy(t, d.input(t))
	changes := p.Visible()
	removal := changes[len(changes)-1]
	var follows func(c, before plan.Change) bool
	follows = func(c, before plan.Change) bool {
		return c.ID == before.ID || slices.ContainsFunc(c.After, func(id plan.ChangeID) bool { return follows(p.Changes[id-1], before) })
	}
	for _, c := range changes {
		if removal.Action.Kind() != plan.KindRemove || !follows(removal, c) {
			t.Errorf("the last change, %s, does not wait for %s", removal.Action.Kind(), c.Action.Kind())
		}
	}
}

func TestRemovalTakesOnlyWhatIsTheBundles(t *testing.T) {
	const (
		alone   = "machines: {0: {units: [a/0]}}\n"
		shared  = "machines: {0: {units: [a/0, other/0]}}\n"
		hosted  = "machines: {0: {}, 0/lxd/0: {units: [a/0]}}\n"
		maas    = "cloud: maas\n"
		created = "record: {created: {a: [0]}}"
		saas    = "saas: {db: {url: data.db}}\n"
		offered = "offers: {sql: {application: a, connections: 1}}"
	)
	check(t, remove, []decision{
		{name: "nothing is there", bundle: a("")},
		{name: "a machine that Bundler made", model: alone + created, bundle: a(""), want: "remove application a; lose machine 0"},
		{name: "a machine that it did not", model: alone, bundle: a(""), problems: []string{"error --release-machines"}},
		{name: "released", model: alone, bundle: a(""), options: plan.Options{ReleaseMachines: true}, want: "remove application a; lose machine 0"},
		{name: "a shared machine stays", model: shared + created, bundle: a(""), options: plan.Options{RemoveMachines: true}, want: "remove application a"},
		{name: "a host stays", model: hosted, bundle: a(""), options: plan.Options{RemoveMachines: true}, want: "remove application a; lose machine 0/lxd/0"},
		{name: "a host that Bundler made", model: hosted + created, bundle: a(""), options: plan.Options{RemoveMachines: true},
			want: "remove application a; remove machine 0; lose machine 0; lose machine 0/lxd/0"},
		{name: "a MAAS host, though Bundler asked for it", model: maas + alone + created, bundle: a(""), problems: []string{"error back to MAAS (--release-machines"}},
		{name: "a manual host likewise", model: "cloud: manual\n" + alone + created, bundle: a(""), problems: []string{"error out of the model (--release-machines"}},
		{name: "a MAAS host, released", model: maas + alone + created, bundle: a(""), options: plan.Options{ReleaseMachines: true}, want: "remove application a; lose machine 0"},
		{name: "a container on a MAAS host", model: maas + hosted + created, bundle: a(""), want: "remove application a; lose machine 0/lxd/0"},
		{name: "a MAAS host under --machines", model: maas + hosted + created, bundle: a(""), options: plan.Options{RemoveMachines: true}, problems: []string{"error back to MAAS"}},
		{name: "a MAAS host that is empty already", model: maas + "machines: {0: {}}\n" + created, bundle: a(""), options: plan.Options{RemoveMachines: true},
			problems: []string{"error back to MAAS"}},
		{name: "detachable storage", model: shared + "storage: [{id: data/0, unit: a/0, fate: detached}, {id: data/1, unit: other/0}]", bundle: a(""),
			want: "remove application a; detach data/0"},
		{name: "machine-bound storage", model: shared + "storage: [{id: data/0, unit: a/0, fate: destroyed}]", bundle: a(""), problems: []string{"error --destroy-storage allows that"}},
		{name: "storage of unknown fate", model: shared + "storage: [{id: data/0, unit: a/0}]", bundle: a(""), problems: []string{"error assumes that it is destroyed (--destroy-storage"}},
		{name: "storage destroyed", model: shared + "storage: [{id: data/0, unit: a/0}, {id: data/1, unit: a/0, fate: detached}]", bundle: a(""),
			options: plan.Options{DestroyStorage: true}, want: "remove application a; destroy data/0; destroy data/1"},
		{name: "another name's application", model: alone + "record: {deployments: {blog: {applications: [a]}}}", bundle: a(""), problems: []string{"warning --name blog"}},
		{name: "another charm", model: shared + "record: {deployments: {shop: {applications: [a], charms: {a: db}}}}\n" + a(""),
			bundle: "applications: {a: {charm: db}}", options: plan.Options{Name: "shop"}, problems: []string{"error it runs a, not db (--except a leaves it)"}},
		{name: "a saas", model: "saas: {db: {url: 'c:admin/data.db'}}", bundle: saas + a(""), want: "remove saas db"},
		{name: "a saas of another offer", model: "saas: {db: {url: 'c:admin/other.db'}}", bundle: saas + a(""),
			problems: []string{"error it consumes c:admin/other.db, not data.db (--except db leaves it)"}},
		{name: "a saas from before its URL changed", bundle: saas + a(""), options: plan.Options{Name: "shop"}, want: "remove saas db",
			model: "saas: {db: {url: 'c:admin/other.db'}}\nrecord: {deployments: {shop: {saas: [db], saasurls: {db: other.db}}}}"},
		{name: "that saas left out", model: shared + "saas: {db: {url: 'c:admin/other.db'}}", bundle: saas + a(""),
			options: plan.Options{Scope: plan.Scope{Except: []string{"db"}}}, want: "remove application a"},
		{name: "no such entry to drop", bundle: a(""), options: plan.Options{DropEntries: []string{"x"}}, problems: []string{"warning the record has no damaged entry x"}},
		{name: "an offer in use", model: shared + offered, bundle: a(""), problems: []string{"error 1 relation from other models"}},
		{name: "an offer in use, forced", model: shared + offered, bundle: a(""), options: plan.Options{Force: true}, want: "remove offer sql; remove application a"},
	})
}

func TestRemovalKeepsOnRecordWhatItLeaves(t *testing.T) {
	const recorded = "record: {deployments: {shop: {applications: [a, b, old], relations: ['a:sql b:backend', 'b:sql old:backend']}}}"
	for _, test := range []struct {
		live string
		only []string
		want string
	}{
		{"a: {}, b: {}", nil, "[] []"},
		{"a: {}, b: {}, old: {}", nil, "[old] []"},
		{"a: {}, b: {}, old: {}", []string{"a"}, "[b old] [b:sql old:backend]"},
	} {
		in := decision{
			model: "applications: {" + test.live + "}\n" + recorded, bundle: "applications: {a: {charm: a}, b: {charm: b}}",
			options: plan.Options{Name: "shop", Scope: plan.Scope{Only: test.only}},
		}.input(t)
		changes, recorded := remove(t, in).Changes, in.Model.Record
		changes[len(changes)-1].Action.(plan.Record).Edit(&recorded)
		if left := recorded.Deployments["shop"]; fmt.Sprint(left.Applications, left.Relations) != test.want {
			t.Errorf("with %s and only %v, the record keeps %+v; want %s", test.live, test.only, left, test.want)
		}
	}
}

package load_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

func relation(first, second string) bundle.Relation {
	return bundle.Relation{Ends: [2]object.Endpoint{{Application: first}, {Application: second}}}
}

func checkOverlays(t *testing.T, b *bundle.Bundle, want ...bundle.Overlay) {
	t.Helper()
	if diff := cmp.Diff(want, b.OverlayFiles, cmpopts.EquateEmpty(), cmpopts.IgnoreTypes(diag.Pos{})); diff != "" {
		t.Errorf("overlays (-want +got):\n%s", diff)
	}
}

func TestBlankOverlayDiffersFromBraces(t *testing.T) {
	for _, text := range []string{"applications: {a: {charm: a}}", "t: {services: {a: {charm: ch:a}}}"} {
		opts := load.Options{Overlays: []bundle.Source{loadtest.Source(t, "sites/fra2/none.yaml", "")}}
		b, problems := loadtest.Load(t, text, opts, "# later\n---\n", "# on purpose\n{}\n", "applications: {a: {}}")
		bundletest.CheckProblems(t, problems)
		checkOverlays(t, b,
			bundle.Overlay{Name: "none.yaml", Blank: true},
			bundle.Overlay{Name: "o1.yaml", Blank: true},
			bundle.Overlay{Name: "o2.yaml", Placeholder: true},
			bundle.Overlay{Name: "o3.yaml"})
	}
}

func TestOverlaysAreCreditedWithWhatTheyAdded(t *testing.T) {
	b := loadtest.MustLoad(t, `
variables: {big: &big {num_units: 5}}
applications:
  db: {charm: db, num_units: 1, offers: {own: {endpoints: x}}}
  web: {charm: web}
  cache: {charm: cache}
relations: [[web, db], [web, cache]]
---
applications: {ntp: {charm: ntp, num_units: 1}}`, `
saas: {logs: {url: m.logs}}
applications:
  db: {num_units: 3, offers: {own: {endpoints: z}, shared: {endpoints: x}}}
  web: {to: [new, new]}
  ntp: {options: {p: 1}}
  lb: {charm: lb, num_units: 1}
  short-lived: {charm: a, num_units: 1}
  cache:
relations: [[db, web], [lb, web], [lb, logs], [lb, short-lived]]`, `
applications:
  lb: *big
  short-lived:
  cache: {charm: cache}
relations: [[web, lb], [web, cache]]`)
	checkOverlays(t, b, bundle.Overlay{
		Name:         "o1.yaml",
		Applications: []string{"lb"},
		Offers:       []string{"shared"},
		Saas:         []string{"logs"},
		Relations:    []bundle.Relation{relation("lb", "web"), relation("lb", "logs")},
		UnitCounts:   []string{"db", "web"},
	}, bundle.Overlay{
		Name:         "o2.yaml",
		Applications: []string{"cache"},
		Relations:    []bundle.Relation{relation("web", "cache")},
		UnitCounts:   []string{"lb"},
	})
}

func TestOverlaysOfTargetsAreCreditedToo(t *testing.T) {
	b, problems := loadtest.Load(t, `
base: {services: {db: {charm: ch:db}, web: {charm: ch:web}}, relations: [[web, db]]}
ha: {services: {lb: {charm: ch:lb}}}
prod: {inherits: base}`, load.Options{Target: "prod"},
		"base: {services: {db: {num_units: 3}, ntp: {charm: ch:ntp}}, relations: [[web, [db, ntp]]]}",
		"prod: {inherits: [base, ha]}",
		"applications: {web: {num_units: 2}}")
	bundletest.CheckProblems(t, problems)
	checkOverlays(t, b,
		bundle.Overlay{Name: "o1.yaml", Applications: []string{"ntp"}, Relations: []bundle.Relation{relation("web", "ntp")}, UnitCounts: []string{"db"}},
		bundle.Overlay{Name: "o2.yaml", Applications: []string{"lb"}},
		bundle.Overlay{Name: "o3.yaml", UnitCounts: []string{"web"}})
}

func TestOnlyTheBundlesOwnNullResetsAnOption(t *testing.T) {
	b := loadtest.MustLoad(t, "applications: {a: {charm: a, options: {own: null, dropped: 1}}}",
		"applications: {a: {options: {dropped: null, absent: null}}, added: {charm: a, options: {absent: null}}}")
	if options := b.Applications["a"].Options; len(options) != 1 || !options["own"].Null {
		t.Errorf("a has options %+v", options)
	}
	if options := b.Applications["added"].Options; len(options) != 0 {
		t.Errorf("added has options %+v", options)
	}
}

func TestNullInATargetResetsNothing(t *testing.T) {
	b, problems := loadtest.Load(t, `
base: {services: {a: {charm: ch:a, options: {p: 1, q: 1, r: 1}}}}
prod: {inherits: base, services: {a: {options: {p: null}}}, overrides: {q: null, r: null}}`,
		load.Options{Target: "prod", Sets: []string{"a.r=2"}})
	bundletest.CheckProblems(t, problems)
	if options := b.Applications["a"].Options; len(options) != 1 || options["r"].Content.Reveal() != "2" || len(b.Overrides) > 0 {
		t.Errorf("got options %+v and overrides %+v", options, b.Overrides)
	}
}

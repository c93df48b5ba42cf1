package load_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

const fetchedOverlay = `
applications:
  db:
    charm: ./charms/db_r5.charm
    resources: {data: ./data_r2/data}
    fetched-for: {charm: db, channel: 14/stable, base: ubuntu@22.04, resources: {data: 2}}`

// sources says where an application's charm and its resource come from.
type sources struct{ Charm, Data string }

func sourcesOf(app *bundle.Application) sources {
	return sources{filepath.Base(app.Charm.String()), app.Resources["data"].Source}
}

func TestFetchedOverlayFollowsTheBundle(t *testing.T) {
	fetched := sources{"db_r5.charm", "./data_r2/data"}
	for db, want := range map[string]sources{
		`{charm: db, channel: 14/stable, base: ubuntu@22.04, resources: {data: 2}}`: fetched,
		`{charm: "ch:db", channel: 14, series: jammy, resources: {data: -1}}`:       fetched,
		`{charm: db, channel: stable, series: trusty}`:                              fetched,
		`{charm: db, channel: 14/edge, revision: 5}`:                                fetched,
		`{charm: db, resources: {data: ./mine}}`:                                    {fetched.Charm, "./mine"},
		`{charm: ./patched}`:                                                        {"patched", ""},
	} {
		t.Run(db, func(t *testing.T) {
			// Where the overlay is given does not matter.
			for _, overlays := range [][]string{{"applications: {db: " + db + "}", fetchedOverlay}, {fetchedOverlay, "applications: {db: " + db + "}"}} {
				b := loadtest.MustLoad(t, "applications: {web: {charm: web}}", overlays...)
				if diff := cmp.Diff(want, sourcesOf(b.Applications["db"])); diff != "" {
					t.Errorf("sources (-want +got):\n%s", diff)
				}
			}
		})
	}
}

func TestFetchedOverlayHidesNoChange(t *testing.T) {
	for text, want := range map[string]string{
		"applications: {db: {charm: mysql}}":                            "charm to mysql, but o1.yaml was fetched for db",
		"applications: {db: {charm: db, channel: 16/stable}}":           "channel to 16/stable, ... for 14/stable",
		"applications: {db: {charm: db, channel: edge}}":                "channel to edge, ... for 14/stable",
		"applications: {db: {charm: db, base: ubuntu@24.04}}":           "base to ubuntu@24.04, ... for ubuntu@22.04",
		"{default-base: ubuntu@24.04, applications: {db: {charm: db}}}": "base to ubuntu@24.04, ... for ubuntu@22.04",
		"applications: {db: {charm: db, resources: {data: 3}}}":         `resource "data" to 3, ... for 2`,
		"t: {services: {db: {charm: 'ch:mysql'}}}":                      "charm to mysql, ... for db",
		"t: {services: {db: {channel: 16/stable}}}":                     "channel to 16/stable, ... for 14/stable",
	} {
		t.Run(text, func(t *testing.T) {
			_, problems := loadtest.Load(t, text, load.Options{}, fetchedOverlay)
			bundletest.CheckProblems(t, problems, "error: b.yaml:1: db: the bundle sets "+want+"...")
		})
	}
}

func TestFetchedOverlayHidesNoConstraint(t *testing.T) {
	_, problems := loadtest.Load(t, "applications: {db: {charm: db, constraints: mem=4G}}", load.Options{},
		"applications: {db: {charm: ./db_r5.charm, constraints: arch=arm64, fetched-for: {charm: db, constraints: arch=arm64}}}")
	bundletest.CheckProblems(t, problems, "error: b.yaml:1: db: the bundle sets constraints to mem=4096M, ... for arch=arm64...")
}

func TestFetchedOverlayMovesOnlyTheImageThatItWasGiven(t *testing.T) {
	const overlay = `applications: {db: {charm: ./db_r5.charm, resources: {data: "mirror/pg:14"}, fetched-for: {charm: db, resources: {data: "pg:14"}}}}`
	for image, want := range map[string]string{"pg:14": "mirror/pg:14", "pg:15": "pg:15"} {
		b := loadtest.MustLoad(t, "applications: {db: {charm: db, resources: {data: '"+image+"'}}}", overlay)
		if got := sourcesOf(b.Applications["db"]).Data; got != want {
			t.Errorf("for %s got image %s, want %s", image, got, want)
		}
	}
	_, problems := loadtest.Load(t, "applications: {db: {charm: db}}", load.Options{}, overlay)
	bundletest.CheckProblems(t, problems, "error: b.yaml:1: db: o1.yaml lacks Charmhub's resource data, since the bundle named pg:14...")
}

func TestFetchedOverlaySuppliesNoApplication(t *testing.T) {
	const text = "applications: {web: {charm: web}}"
	if b := loadtest.MustLoad(t, text, fetchedOverlay); b.Applications["db"] != nil {
		t.Error("the overlay brought back an application that the bundle has dropped")
	}
	b := loadtest.MustLoad(t, text, fetchedOverlay, "applications: {db: {charm: db}}")
	checkOverlays(t, b, bundle.Overlay{Name: "o1.yaml"}, bundle.Overlay{Name: "o2.yaml", Applications: []string{"db"}})
}

func TestLastFetchedOverlayCounts(t *testing.T) {
	b := loadtest.MustLoad(t, "applications: {db: {charm: db}}", fetchedOverlay, "applications: {db: {charm: ./db_r6.charm, fetched-for: {charm: db}}}")
	if got := sourcesOf(b.Applications["db"]).Charm; got != "db_r6.charm" {
		t.Errorf("got charm %s, want db_r6.charm", got)
	}
}

func TestFetchedCheckoutServesOnlyItsCharm(t *testing.T) {
	const overlay = "applications: {db: {charm: ./jammy/pg, fetched-for: {charm: ./pg}}}"
	b := loadtest.MustLoad(t, "t: {services: {db: {charm: pg, branch: /src/pg}}}", overlay)
	if got := b.Applications["db"].Charm.Path; filepath.Base(filepath.Dir(got)) != "jammy" {
		t.Errorf("got charm %s, want the overlay's checkout", got)
	}
	b = loadtest.MustLoad(t, "applications: {db: {charm: ./mine/pg}}", overlay)
	if got := b.Applications["db"].Charm.Path; filepath.Base(filepath.Dir(got)) != "mine" {
		t.Errorf("got charm %s, want the bundle's own", got)
	}
	_, problems := loadtest.Load(t, "t: {services: {db: {charm: mysql, branch: /src/mysql}}}", load.Options{}, overlay)
	bundletest.CheckProblems(t, problems, `error: b.yaml:1: service "db" has no checkout...`)
}

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// TestRealExportsDeploy deploys what "juju export-bundle" printed of real models,
// against the metadata and options of the real charms where the corpus has them.
func TestRealExportsDeploy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, export, charms string
		modelFlags, flags    []string
		units, relations     int
	}{
		{"COS Lite", "exports/doctor-cos-export.yaml", "charms/cos", []string{"--kubernetes"}, []string{"--trust"}, 6, 20},
		{"OpenStack", "exports/openstack-yoga-jammy-ovn.yaml", "charms/openstack", nil, nil, 29, 77},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if c.name == "OpenStack" && testbed.IsJuju4() {
				t.Skip("it relates a subordinate to principals of another base, which Juju 4 cannot")
			}
			r := newRig(t, bundletest.CorpusPath(t, c.export), c.modelFlags...)
			r.publishRealCharms(bundletest.CorpusPath(t, c.charms))
			r.check(r.published().bundler("deploy", c.flags...))
			facts := r.facts()
			if units, relations := countUnits(facts), len(facts.Under("relations.")); units != c.units || relations != c.relations {
				t.Errorf("there are %d units and %d relations, want %d and %d", units, relations, c.units, c.relations)
			}
			r.wantAsBundleSays()
			r.wantNoChanges(c.flags...)
			r.checkRoundTrip(r.bundle, c.modelFlags)
		})
	}
}

// addedByLayers holds, by charm and file, what a charm's layers add when it is built, as far
// as the exports use that. The corpus has only the source of these charms.
var addedByLayers = map[string]map[string]string{
	"mysql-router": {
		"config.yaml": "options: {debug: {type: boolean}, use-syslog: {type: boolean}, " + tlsOptions + "}",
	},
	"mysql-innodb-cluster": {
		"config.yaml":   "options: {snapd_refresh: {type: string}, " + tlsOptions + "}",
		"metadata.yaml": "requires: {certificates: {interface: tls-certificates}}",
	},
}

const tlsOptions = "ssl_ca: {type: string}, ssl_cert: {type: string}, ssl_key: {type: string}"

// withLayers returns a copy of a charm's directory, with what its layers add.
func (r *rig) withLayers(source string) string {
	built := r.t.TempDir()
	r.check(os.CopyFS(built, os.DirFS(source)))
	for name, added := range addedByLayers[filepath.Base(source)] {
		text, err := os.ReadFile(filepath.Join(built, name))
		r.check(err)
		var own, layer yaml.Node
		r.check(errors.Join(yaml.Unmarshal(text, &own), yaml.Unmarshal([]byte(added), &layer)))
		testbed.Merge(own.Content[0], layer.Content[0])
		text, err = yaml.Marshal(&own)
		r.check(err)
		r.check(os.WriteFile(filepath.Join(built, name), text, 0o600))
	}
	return built
}

// publishRealCharms publishes each of the bundle's charms that has a directory in
// dir, with the channel and the revisions that the bundle pins.
func (r *rig) publishRealCharms(dir string) {
	r.t.Helper()
	var export struct {
		Applications map[string]struct {
			Charm, Channel string
			Revision       int
			Resources      map[string]int
		}
	}
	text, err := os.ReadFile(r.bundle)
	r.check(err)
	r.check(yaml.Unmarshal(text, &export))
	published := map[string]bool{}
	for _, app := range export.Applications {
		source := filepath.Join(dir, app.Charm)
		if _, err := os.Stat(source); err != nil || published[app.Charm] {
			continue
		}
		published[app.Charm] = true
		args := []string{"publish-charm", r.withLayers(source), "--channel", app.Channel, "--revision", strconv.Itoa(app.Revision)}
		for name, revision := range app.Resources {
			args = append(args, "--resource", fmt.Sprintf("%s=%d", name, revision))
		}
		r.must("sandbox", args...)
	}
	if len(published) == 0 {
		r.t.Fatalf("none of the bundle's charms is in %s", dir)
	}
}

package main

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

func TestPublicBundlesDeployBehindAnAirGap(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, bundle, charms string
		modelFlags           []string
	}{
		{"OpenStack", "openstack+charm-guide/doc/source/getting-started/bundle-noble-2024.1.yaml", "", nil},
		{"COS Lite", "exports/doctor-cos-export.yaml", "charms/cos", []string{"--kubernetes"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, bundletest.CorpusPath(t, c.bundle), c.modelFlags...)
			if c.charms != "" {
				r.publishRealCharms(bundletest.CorpusPath(t, c.charms))
			}
			r.check(r.published().bundler("deploy", anyBundleFlags...))
			r.checkBehindAirGap(c.modelFlags)
		})
	}
}

// checkBehindAirGap fetches the bundle that the rig has deployed. With the folder moved and
// Charmhub shut off, it wants another model to come out the same.
func (r *rig) checkBehindAirGap(modelFlags []string) {
	online := r.facts()
	r.check(r.bundler("fetch", "--out", "fetched", "--lenient"))
	r.wantRevisionsFetched(online, filepath.Join(r.Dir, "fetched", "overlay.yaml"))
	r.check(os.Rename(filepath.Join(r.Dir, "fetched"), filepath.Join(r.Dir, "carried")))
	r.switchToNewModel("gapped", modelFlags...)
	r.must("sandbox", "prepare", r.bundle)
	r.must("sandbox", "charmhub", "--off")

	flags := append([]string{"--overlay", "carried/overlay.yaml"}, anyBundleFlags...)
	r.check(r.bundler("deploy", flags...))
	if diff := withoutSources(r.facts()).Diff(withoutSources(online)); diff != "" {
		r.t.Errorf("the model differs from the one that was deployed online:\n%s", diff)
	}
	r.wantNoChanges(flags...)
}

// wantRevisionsFetched fails the test unless an overlay names the revisions of charms and resources that a model has.
func (r *rig) wantRevisionsFetched(online testbed.Facts, overlayPath string) {
	var overlay struct {
		Applications map[string]struct {
			Charm     string
			Resources map[string]string
		}
	}
	text, err := os.ReadFile(overlayPath)
	r.check(err)
	r.check(yaml.Unmarshal(text, &overlay))
	for name, app := range overlay.Applications {
		prefix := "applications." + name
		if want := "_r" + online[prefix+".revision"] + ".charm"; !strings.HasSuffix(app.Charm, want) {
			r.t.Errorf("%s has the charm %s, want one that ends in %s", name, app.Charm, want)
		}
		for resource, file := range app.Resources {
			if want := "/" + resource + "_r" + online[prefix+".resources."+resource] + "/"; !strings.Contains(file, want) {
				r.t.Errorf("%s has the resource %s, want one in %s", name, file, want)
			}
		}
	}
}

var (
	sourcePath  = regexp.MustCompile(`^applications\.[^.]+\.(channel|revision|resources\..*)$`)
	localScheme = regexp.MustCompile(`^local:(.*/)?`)
)

// withoutSources leaves out what only says where a charm or a resource came from.
func withoutSources(facts testbed.Facts) testbed.Facts {
	maps.DeleteFunc(facts, func(path, _ string) bool { return sourcePath.MatchString(path) })
	for path, value := range facts {
		facts[path] = localScheme.ReplaceAllString(value, "")
	}
	return facts
}

func TestAnyBundleDeploysBehindAnAirGap(t *testing.T) {
	forEachBundle(t, (*rig).checkBehindAirGap)
}

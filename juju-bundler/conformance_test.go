package main

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// ownBundles between them use all that Juju's bundle format can say.
const ownBundles = "../testdata/conformance"

var otherBundles = flag.String("bundles", "", "deploy every modern bundle under this folder, in place of the project's own")

// anyBundleFlags let a bundle deploy that asks for trust, or has a misspelt key.
var anyBundleFlags = []string{"--trust", "--lenient"}

// TestConformance deploys each bundle, and wants the model to be what the bundle says.
func TestConformance(t *testing.T) {
	forEachBundle(t, func(r *rig, _ []string) {
		r.wantAsBundleSays()
		r.wantNoChanges(anyBundleFlags...)
	})
}

// TestSavedPlanFromABastion saves each bundle's plan where no charm can be read, and carries it out.
func TestSavedPlanFromABastion(t *testing.T) {
	forEachBundle(t, func(r *rig, modelFlags []string) {
		r.switchToNewModel("behind", modelFlags...)
		r.must("sandbox", "prepare", r.bundle)
		r.must("sandbox", "charmhub", "--controller-only")
		plan := filepath.Join(r.Dir, "plan.json")
		_, writes := r.traffic(func() {
			r.check(r.bundler("deploy", append([]string{"--dry-run", "--out", plan}, anyBundleFlags...)...))
		})
		if len(writes) > 0 {
			r.t.Errorf("saving the plan wrote %v", writes)
		}
		r.check(r.bundler("deploy", append([]string{"--plan", plan}, anyBundleFlags...)...))
		r.wantAsBundleSays()
	})
}

func TestOpenStackLandsOnMappedMachines(t *testing.T) {
	bundle := bundletest.CorpusPath(t, "openstack+charm-guide/doc/source/getting-started/bundle-noble-2024.1.yaml")
	t.Parallel()
	r := newRig(t, bundle).published()
	// Machine 2 has the ID of a bundle machine, and must stay empty.
	for _, id := range []string{"2", "4", "7", "9"} {
		r.known = append(r.known, r.must("sandbox", "add-machine", "--id", id))
	}
	bystander := r.facts().Under("machines.2.")
	mapping := []string{"--map-machines", "0=4,1=7,2=9"}
	r.check(r.bundler("deploy", mapping...))

	expected, err := testbed.Expected(r.bundle, map[string]string{"0": "4", "1": "7", "2": "9"})
	r.check(err)
	maps.Copy(expected, bystander)
	facts := r.facts()
	if departures := facts.Departures(expected); departures != "" {
		t.Errorf("the model is not what the bundle says:\n%s", departures)
	}
	for rank, id := range []string{"4", "7", "9"} {
		if got := facts[fmt.Sprintf("units.ceph-osd#%d.machine", rank)]; got != id {
			t.Errorf("unit %d of ceph-osd is on machine %q, want %s", rank, got, id)
		}
	}
	if units, relations := countUnits(facts), len(facts.Under("relations.")); units != 25 || relations != 58 {
		t.Errorf("there are %d units and %d relations, want 25 and 58", units, relations)
	}
	r.wantNoChanges(mapping...)
	// The record stands in for the flag from now on.
	r.wantNoChanges()
}

func TestConformanceAcrossModels(t *testing.T) {
	t.Parallel()
	provider := newRig(t, filepath.Join(ownBundles, "settings/bundle.yaml")).published()
	provider.check(provider.bundler("deploy", "--trust"))
	r := generatedRig(t, fmt.Sprintf(`
saas:
  ledger: {url: "sandbox:admin/%s.ledger"}
applications:
  audit: {charm: audit, num_units: 1}
relations:
  - [audit:sql, ledger:sql]
`, provider.Model))
	r.check(r.bundler("deploy"))
	r.wantAsBundleSays()
	r.wantNoChanges()
}

// wantAsBundleSays fails the test unless the model, which began empty, holds what
// the bundle says and nothing more.
func (r *rig) wantAsBundleSays() {
	r.t.Helper()
	r.wantAsFileSays(r.bundle)
}

func (r *rig) wantAsFileSays(bundle string) {
	r.t.Helper()
	expected, err := testbed.Expected(bundle, nil)
	r.check(err)
	if testbed.IsJuju4() {
		for path, constraints := range expected.Under("machines.") {
			expected[path] = strings.TrimSpace(hiddenByJuju4.ReplaceAllString(constraints, ""))
		}
	}
	if departures := r.facts().Departures(expected); departures != "" {
		r.t.Fatalf("the model is not what the bundle says:\n%s", departures)
	}
}

// hiddenByJuju4 matches the constraints that its status leaves out of a machine's.
var hiddenByJuju4 = regexp.MustCompile(`(^| )(spaces|tags|zones)=\S*`)

// forEachBundle deploys each bundle on a model of its own, and then runs a test on it.
// Of the bundles that -bundles names, one that Bundler refuses before it writes is skipped.
func forEachBundle(t *testing.T, test func(r *rig, modelFlags []string)) {
	needSandbox(t)
	t.Parallel()
	dir := cmp.Or(*otherBundles, ownBundles)
	bundles := modernBundles(t, dir)
	var deployed atomic.Int64
	t.Cleanup(func() {
		t.Logf("deployed %d of %d bundles", deployed.Load(), len(bundles))
		if deployed.Load() == 0 {
			t.Error("no bundle was deployed")
		}
	})
	for _, b := range bundles {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			if testbed.IsJuju4() && b.name == "kvm/bundle.yaml" {
				t.Skip("Juju 4 has no KVM")
			}
			r := newRig(t, filepath.Join(dir, b.name), b.modelFlags...).published()
			var err error
			_, writes := r.traffic(func() { err = r.bundler("deploy", anyBundleFlags...) })
			if err != nil && *otherBundles != "" && count(writes, "Charms.AddCharm") == len(writes) {
				t.Skip("Bundler refuses it:", firstError(err))
			}
			r.check(err)
			deployed.Add(1)
			test(r, b.modelFlags)
		})
	}
}

var errorLine = regexp.MustCompile(`(?mi)^error\b.*?(:\n.*)?$`)

func firstError(err error) string {
	return strings.Join(strings.Fields(cmp.Or(errorLine.FindString(err.Error()), err.Error())), " ")
}

type foundBundle struct {
	name       string
	modelFlags []string
}

// modernBundles finds the files that list applications, each with its charm.
// That leaves out juju-deployer's files, "services" and most overlays.
func modernBundles(t *testing.T, dir string) []foundBundle {
	t.Helper()
	var found []foundBundle
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if ext := filepath.Ext(name); err != nil || entry.IsDir() || (ext != ".yaml" && ext != ".yml") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if modelFlags, ok := readModernBundle(data); ok {
			found = append(found, foundBundle{name, modelFlags})
		}
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("cannot find a bundle in %s: %v", dir, cmp.Or(err, fs.ErrNotExist))
	}
	return found
}

func readModernBundle(data []byte) (modelFlags []string, ok bool) {
	// Nodes take whatever is written, even a key that is there twice.
	var doc struct {
		Bundle       string
		Applications map[string]yaml.Node
	}
	if yaml.Unmarshal(data, &doc) != nil || len(doc.Applications) == 0 {
		return nil, false
	}
	for _, app := range doc.Applications {
		if !slices.ContainsFunc(app.Content, func(n *yaml.Node) bool { return n.Value == "charm" || n.Value == "<<" }) {
			return nil, false
		}
	}
	if doc.Bundle == "kubernetes" {
		return []string{"--kubernetes"}, true
	}
	return nil, true
}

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
	"sync"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

var parityDir = flag.String("parity.dir", "", "compare with stock juju on every modern bundle under this folder, in place of the project's own")

// TestParity deploys each bundle with stock juju and with Bundler, on twin
// models. One that stock cannot deploy proves nothing, and is skipped.
func TestParity(t *testing.T) {
	needSandbox(t)
	t.Parallel()
	dir := cmp.Or(*parityDir, "../testdata/parity")
	bundles := modernBundles(t, dir)
	if *parityDir == "" && testbed.IsJuju4() {
		bundles = slices.DeleteFunc(bundles, func(b foundBundle) bool { return b.name == "kvm/bundle.yaml" })
	}
	var mu sync.Mutex
	var agreed, skipped, failed int
	t.Cleanup(func() {
		if t.Logf("%d agree, %d fail, and stock cannot deploy %d", agreed, failed, skipped); skipped > 0 && (agreed == 0 || *parityDir == "") {
			t.Error("too little was compared")
		}
	})
	for _, b := range bundles {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			defer func() {
				mu.Lock()
				defer mu.Unlock()
				switch {
				case t.Failed():
					failed++
				case t.Skipped():
					skipped++
				default:
					agreed++
				}
			}()
			path := filepath.Join(dir, b.name)
			compareTwins(newRig(t, path, b.modelFlags...).published(), newRig(t, path, b.modelFlags...).published())
		})
	}
}

func TestParityOfOpenStackOnMappedMachines(t *testing.T) {
	bundle := bundletest.CorpusPath(t, "openstack+charm-guide/doc/source/getting-started/bundle-noble-2024.1.yaml")
	t.Parallel()
	twin := func() *rig {
		r := newRig(t, bundle).published()
		for _, id := range []string{"2", "4", "7", "9"} {
			r.known = append(r.known, r.must("sandbox", "add-machine", "--id", id))
		}
		return r
	}
	stock, ours := twin(), twin()
	ours.check(deployStock(stock, "--map-machines", "0=4,1=7,2=9"))
	facts := compareWithStock(stock, ours, "--map-machines", "0=4,1=7,2=9")
	for rank, id := range []string{"4", "7", "9"} {
		if got := facts[fmt.Sprintf("units.ceph-osd#%d.machine", rank)]; got != id {
			t.Errorf("unit %d of ceph-osd is on machine %q, want %s", rank, got, id)
		}
	}
	if n := len(facts.Under("relations.")); n != 58 {
		t.Errorf("there are %d relations, want 58", n)
	}
	// The record stands in for the flag from now on.
	ours.wantNoChanges()
}

func TestParityAcrossModels(t *testing.T) {
	t.Parallel()
	provider := newRig(t, "../testdata/parity/settings/bundle.yaml").published()
	provider.check(provider.bundler("deploy", "--trust"))
	bundle := filepath.Join(t.TempDir(), "bundle.yaml")
	provider.check(os.WriteFile(bundle, fmt.Appendf(nil, `
saas:
  ledger: {url: admin/%s.ledger}
applications:
  audit: {charm: audit, num_units: 1}
relations:
  - [audit:sql, ledger:sql]
`, provider.Model), 0o600))
	stock, ours := provider.neighbour(bundle).published(), provider.neighbour(bundle).published()
	stock.check(deployStock(stock))
	if facts := compareWithStock(stock, ours); len(facts.Under("saas.ledger.")) == 0 {
		t.Errorf("there is no saas among %v", facts)
	}
}

func compareTwins(stock, ours *rig) {
	// Stock drops a misspelt key, and Bundler does so only when told to.
	flags := []string{"--trust", "--lenient"}
	err := deployStock(stock, "--trust")
	if err == nil {
		compareWithStock(stock, ours, flags...)
		return
	}
	verdict := "Bundler deploys it"
	if err := ours.bundler("deploy", flags...); err != nil {
		verdict = "nor can Bundler: " + firstError(err)
	} else {
		ours.wantNoChanges(flags...)
	}
	stock.t.Skipf("stock cannot deploy it: %s\n%s", firstError(err), verdict)
}

// deployStock holds the machines back, as a real cloud would. Once one has
// started, Juju may give it to an unplaced unit against stock's own plan.
func deployStock(r *rig, flags ...string) error {
	r.must("sandbox", "pause")
	defer r.must("sandbox", "resume")
	_, err := r.Run("juju", append([]string{"deploy", r.bundle}, flags...)...)
	return err
}

// compareWithStock deploys on one model what stock has deployed on its twin, and
// returns the result. It then has Bundler take over stock's.
func compareWithStock(stock, ours *rig, flags ...string) testbed.Facts {
	ours.check(ours.bundler("deploy", flags...))
	want, got := stock.facts(), ours.facts()
	if diff := got.Diff(withoutAddedConstraints(want, stock.known)); diff != "" {
		ours.t.Errorf("the model is not as stock makes it:\n%s", diff)
	}
	ours.wantNoChanges(flags...)

	_, writes := stock.traffic(func() { stock.check(stock.bundler("deploy", flags...)) })
	// The facts would show any other annotation than the record and the lease.
	allowed := []string{"Annotations.Set"}
	if testbed.IsJuju4() {
		// It hides the access of everyone@external, so that is granted once more.
		allowed = append(allowed, "ApplicationOffers.ModifyOfferAccess")
	}
	if slices.ContainsFunc(writes, func(call string) bool { return !slices.Contains(allowed, call) }) {
		stock.t.Errorf("adopting stock's model wrote more than the record: %v", writes)
	}
	stock.wantFacts("adopting stock's model changed it", want)
	stock.wantNoChanges(flags...)
	return got
}

// withoutAddedConstraints leaves out what the controller adds to the constraints of a container
// that it makes itself, as stock has it do on a host that was already there.
func withoutAddedConstraints(facts testbed.Facts, hosts []string) testbed.Facts {
	facts = maps.Clone(facts)
	for _, host := range hosts {
		for path, value := range facts.Under("machines." + host + "/") {
			if strings.HasSuffix(path, ".constraints") {
				facts[path] = strings.Join(slices.DeleteFunc(strings.Fields(value), func(c string) bool { return c == "arch=amd64" || c == "spaces=" }), " ")
			}
		}
	}
	return facts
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

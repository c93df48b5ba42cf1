package record_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

func frozenAnnotations(t testing.TB) map[string]string {
	return fixture(t, "record-v1.yaml")
}

func fixture(t testing.TB, name string) map[string]string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var annotations map[string]string
	if err := yaml.Unmarshal(data, &annotations); err != nil {
		t.Fatal(err)
	}
	return annotations
}

func frozenRecord() record.Record {
	return record.Record{
		Mappings: map[string][]record.Mapping{"0": {
			{ID: "0", Machine: "4", Hostname: "node-4", Applications: []string{"db", "web"}, Others: []string{"nagios"}, Created: true, New: true},
			{ID: "0", Machine: "7/lxd/1", Applications: []string{"kafka"}},
		}},
		Created: map[string][]string{"web": {"8", "10"}},
		Deployments: map[string]record.Deployment{"shop.prod": {
			Name: "shop.prod", Applications: []string{"db", "web"}, Offers: []string{"sql"}, Saas: []string{"logs"},
			Relations: []object.Relation{{{Application: "db", Name: "sql"}, {Application: "web", Name: "backend"}}}, Overlays: 2,
		}},
		Directives: map[string]string{},
		Sensitive:  map[string]record.Sensitive{},
		Floats:     map[string]map[string]string{},
		Originals:  map[string]record.Original{},
		Digests:    map[string]string{"local:jammy/web-3": "sha256:0a1b"},
		Intents: []record.Intent{{
			Applications: []string{"db", "web"}, Seen: []string{"4", "8"}, Bases: map[string]string{"web": "ubuntu@22.04"},
			Requests: []record.Request{{Base: "ubuntu@22.04", Constraints: "mem=2048M", Parent: "4", Container: "lxd"}},
		}},
	}
}

func parseRecord(t *testing.T, annotations map[string]string) record.Record {
	t.Helper()
	r, err := record.Parse(annotations)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFormatOneStaysReadable(t *testing.T) {
	if diff := cmp.Diff(frozenRecord(), parseRecord(t, frozenAnnotations(t))); diff != "" {
		t.Error(diff)
	}
}

func TestWhatFitsFormatOneIsWrittenInIt(t *testing.T) {
	if diff := cmp.Diff(frozenAnnotations(t), frozenRecord().Annotations()); diff != "" {
		t.Error(diff)
	}
}

func TestNewerRecordIsRefused(t *testing.T) {
	for _, value := range []string{`{"version":7}`, `{"binding":["another","shape"],"version":7}`} {
		annotations := frozenAnnotations(t)
		annotations["bundler-binding-1-db"] = value
		if _, err := record.Parse(annotations); err == nil || !strings.Contains(err.Error(), "upgrade juju-bundler") {
			t.Errorf("%s: got error %v", value, err)
		}
	}
}

func TestDamagedEntriesAreListedAndIgnored(t *testing.T) {
	for name, entry := range map[string][2]string{
		"not JSON":        {"bundler-created-x", `{"version":1,`},
		"no version":      {"bundler-created-x", `{"created":{"application":"x"}}`},
		"wrong type":      {"bundler-created-x", `{"version":1,"created":{"application":"x","machines":3}}`},
		"another's key":   {"bundler-created-y", `{"version":1,"created":{"application":"x"}}`},
		"nothing in it":   {"bundler-", `{"version":1}`},
		"no machine":      {"bundler-binding-1-x", `{"version":1,"binding":{"id":"1","applications":["x"]}}`},
		"bad base":        {"bundler-intent-x", `{"version":1,"intent":{"applications":["x"],"requests":[{"base":"jammy"}]}}`},
		"bad constraint":  {"bundler-intent-x", `{"version":1,"intent":{"applications":["x"],"requests":[{"constraints":"mem=lots"}]}}`},
		"bad chosen base": {"bundler-intent-x", `{"version":1,"intent":{"applications":["x"],"bases":{"x":"jammy"}}}`},
		"two things in 1": {"bundler-created-x", `{"version":1,"binding":{},"created":{"application":"x"}}`},
	} {
		annotations, want := frozenAnnotations(t), frozenRecord()
		annotations[entry[0]], annotations["owner"], want.Damaged = entry[1], "not ours", []record.DamagedEntry{{Key: entry[0]}}
		if diff := cmp.Diff(want, parseRecord(t, annotations), cmpopts.IgnoreFields(record.DamagedEntry{}, "Kind")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestPatchHoldsOnlyWhatChanged(t *testing.T) {
	old := frozenRecord()
	next := old.Clone()
	next.EraseIntents([]string{"web"})
	next.AddCreated("web", "9")
	next.Forget(record.Mapping{ID: "0", Machine: "4", Applications: []string{"db"}})
	want := map[string]string{
		"bundler-intent-db":    "",
		"bundler-binding-0-db": "",
		"bundler-created-web":  `{"version":1,"created":{"application":"web","machines":["8","9","10"]}}`,
	}
	if diff := cmp.Diff(want, old.Patch(next)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(frozenRecord(), old); diff != "" {
		t.Errorf("editing a clone changed the original: %s", diff)
	}
}

func TestRememberedMappingJoinsOrReplacesEarlierOnes(t *testing.T) {
	on := func(machine string, created bool, applications ...string) record.Mapping {
		return record.Mapping{ID: "0", Machine: machine, Applications: applications, Created: created}
	}
	old := on("4", true, "a", "b")
	for name, test := range map[string]struct {
		bind record.Mapping
		want []record.Mapping
	}{
		"another bundle's stands beside":  {on("5", false, "c"), []record.Mapping{old, on("5", false, "c")}},
		"the same machine is absorbed":    {on("4", false, "b", "c"), []record.Mapping{on("4", true, "a", "b", "c")}},
		"another machine takes its share": {on("5", false, "b"), []record.Mapping{on("4", true, "a"), on("5", false, "b")}},
		"another machine takes it all":    {on("5", false, "a", "b"), []record.Mapping{on("5", false, "a", "b")}},
	} {
		r := record.Record{Mappings: map[string][]record.Mapping{"0": {old}}}
		r.Remember(test.bind)
		if diff := cmp.Diff(test.want, r.Mappings["0"]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// FuzzParse wants whatever is accepted to be written back under the same
// key, which Juju must allow, and to read the same again.
func FuzzParse(f *testing.F) {
	for _, name := range []string{"record-v1.yaml", "record-v2.yaml"} {
		for key, value := range fixture(f, name) {
			f.Add(key, value)
		}
	}
	f.Fuzz(func(t *testing.T, key, value string) {
		r, err := record.Parse(map[string]string{key: value})
		if err != nil || len(r.Damaged) > 0 || !strings.HasPrefix(key, "bundler-") {
			return
		}
		written := r.Annotations()
		if keys := slices.Collect(maps.Keys(written)); !slices.Equal(keys, []string{key}) || strings.Contains(key, ".") {
			t.Fatalf("%q is written back as %q", key, keys)
		}
		if diff := cmp.Diff(r, parseRecord(t, written), cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	})
}

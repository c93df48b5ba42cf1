package model_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

func frozenAnnotations(t testing.TB) map[string]string {
	t.Helper()
	data, err := os.ReadFile("testdata/record-v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var annotations map[string]string
	if err := yaml.Unmarshal(data, &annotations); err != nil {
		t.Fatal(err)
	}
	return annotations
}

func frozenRecord() model.Record {
	return model.Record{
		Bindings: map[string][]model.Binding{"0": {
			{ID: "0", Machine: "4", Hostname: "node-4", Applications: []string{"db", "web"}, Others: []string{"nagios"}, Created: true, New: true},
			{ID: "0", Machine: "7/lxd/1", Applications: []string{"kafka"}},
		}},
		Created: map[string][]string{"web": {"8", "10"}},
		Deployments: map[string]model.Deployment{"shop.prod": {
			Name: "shop.prod", Applications: []string{"db", "web"}, Offers: []string{"sql"}, Saas: []string{"logs"},
			Relations: []string{"db:sql web:backend"}, Overlays: 2,
		}},
		Digests: map[string]string{"local:jammy/web-3": "sha256:0a1b"},
		Intents: []model.Intent{{
			Applications: []string{"db", "web"}, Seen: []string{"4", "8"}, Bases: map[string]string{"web": "ubuntu@22.04"},
			Requests: []model.Request{{Base: "ubuntu@22.04", Constraints: "mem=2048M", Parent: "4", Container: "lxd"}},
		}},
	}
}

func parseRecord(t *testing.T, annotations map[string]string) model.Record {
	t.Helper()
	r, err := model.ParseRecord(annotations)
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

func TestRecordIsWrittenInFormatOne(t *testing.T) {
	if diff := cmp.Diff(frozenAnnotations(t), frozenRecord().Annotations()); diff != "" {
		t.Error(diff)
	}
}

func TestNewerRecordIsRefused(t *testing.T) {
	for _, value := range []string{`{"version":2}`, `{"binding":["another","shape"],"version":2}`} {
		annotations := frozenAnnotations(t)
		annotations["bundler-binding-1-db"] = value
		if _, err := model.ParseRecord(annotations); err == nil || !strings.Contains(err.Error(), "upgrade juju-bundler") {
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
		"two things in 1": {"bundler-created-x", `{"version":1,"binding":{},"created":{"application":"x"}}`},
	} {
		annotations, want := frozenAnnotations(t), frozenRecord()
		annotations[entry[0]], annotations["owner"], want.Damaged = entry[1], "not ours", []string{entry[0]}
		if diff := cmp.Diff(want, parseRecord(t, annotations)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestPatchHoldsOnlyWhatChanged(t *testing.T) {
	old := frozenRecord()
	next := old.Clone()
	next.Fulfil([]string{"web"})
	next.AddCreated("web", "9")
	next.Unbind(model.Binding{ID: "0", Machine: "4", Applications: []string{"db"}})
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

func TestBind(t *testing.T) {
	on := func(machine string, created bool, applications ...string) model.Binding {
		return model.Binding{ID: "0", Machine: machine, Applications: applications, Created: created}
	}
	old := on("4", true, "a", "b")
	for name, test := range map[string]struct {
		bind model.Binding
		want []model.Binding
	}{
		"another bundle's stands beside":  {on("5", false, "c"), []model.Binding{old, on("5", false, "c")}},
		"the same machine is absorbed":    {on("4", false, "b", "c"), []model.Binding{on("4", true, "a", "b", "c")}},
		"another machine takes its share": {on("5", false, "b"), []model.Binding{on("4", true, "a"), on("5", false, "b")}},
		"another machine takes it all":    {on("5", false, "a", "b"), []model.Binding{on("5", false, "a", "b")}},
	} {
		r := model.Record{Bindings: map[string][]model.Binding{"0": {old}}}
		r.Bind(test.bind)
		if diff := cmp.Diff(test.want, r.Bindings["0"]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// FuzzParseRecord wants whatever is accepted to be written back under the same
// key, which Juju must allow, and to read the same again.
func FuzzParseRecord(f *testing.F) {
	for key, value := range frozenAnnotations(f) {
		f.Add(key, value)
	}
	f.Fuzz(func(t *testing.T, key, value string) {
		r, err := model.ParseRecord(map[string]string{key: value})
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

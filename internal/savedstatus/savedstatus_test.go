package savedstatus_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/savedstatus"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// savedStatus returns one status in each form that people save it in.
func savedStatus(t testing.TB) map[string][]byte {
	t.Helper()
	asYAML, err := os.ReadFile("testdata/status.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var tree any
	if err := yaml.Unmarshal(asYAML, &tree); err != nil {
		t.Fatal(err)
	}
	asJSON, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, asJSON, "", "\t"); err != nil {
		t.Fatal(err)
	}
	asUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(asJSON)
	if err != nil {
		t.Fatal(err)
	}
	return map[string][]byte{
		"YAML": asYAML, "JSON": asJSON, "JSON with tabs": indented.Bytes(), "JSON in UTF-16": asUTF16,
		"JSON as Python escapes it": bytes.Replace(asJSON, []byte("Primary"), []byte(`Primary \ud83d\ude80`), 1),
	}
}

func describe(s *model.Snapshot) []string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, m := range natural.All(s.Machines) {
		add("machine %s %s [%s] instance=%q %v %v %s dying=%t controller=%t units=%v containers=%v", m, m.Base.DisplayString(), m.Hardware,
			m.InstanceID, m.Addresses, m.Spaces, m.Agent.Value, m.Dying, m.Controller, model.UnitNames(m.Units), m.Containers)
	}
	for name, app := range natural.All(s.Applications) {
		add("application %s runs %s %d from %q local=%t subordinate=%t exposed=%t", name, app.Charm.Name, app.Charm.Revision,
			app.Charm.Channel, app.Charm.Local, app.Subordinate, len(app.Exposure) > 0)
		for _, u := range app.Units {
			add("unit %s on %s beside %q %s dying=%t leader=%t", u.Name, u.Machine, u.Principal, u.Agent.Value, u.Dying, u.Leader)
		}
	}
	for _, r := range s.Relations {
		add("relation %s container=%t", r.Key(), r.Container)
	}
	for name, saas := range natural.All(s.Saas) {
		add("saas %s %s", name, saas.URL)
	}
	for name, offer := range natural.All(s.Offers) {
		add("offer %s %s %v", name, offer.Application, offer.Endpoints)
	}
	return lines
}

func TestSavedStatusBecomesASnapshot(t *testing.T) {
	want := []string{
		`machine 4 (node-4) ubuntu@22.04 [arch=amd64 cores=8 mem=16384M tags=ssd availability-zone=az1] instance="xq7b3n" [10.0.0.4 node-4.maas] [oam pub] started dying=false controller=true units=[db/2] containers=[4/lxd/0]`,
		`machine 4/lxd/0 ubuntu@22.04 [] instance="" [] [] pending dying=true controller=false units=[db/10] containers=[]`,
		`application db runs mysql 80 from "8.0/stable" local=false subordinate=false exposed=true`,
		`unit db/2 on 4 beside "" idle dying=false leader=true`,
		`unit db/10 on 4/lxd/0 beside "" executing dying=true leader=false`,
		`application logger runs logger 0 from "" local=true subordinate=true exposed=false`,
		`unit logger/0 on 4 beside "db/2" idle dying=false leader=false`,
		`relation db:juju-info logger:host container=true`,
		`relation db:metrics prometheus:scrape container=false`,
		`saas prometheus admin/cos.prometheus`,
		`offer sql db [database]`,
	}
	for form, data := range savedStatus(t) {
		s, err := parse(data, nil)
		if err != nil {
			t.Fatalf("%s: %v", form, err)
		}
		if diff := cmp.Diff(want, describe(s)); diff != "" || !s.Saved {
			t.Errorf("%s, saved=%t: %s", form, s.Saved, diff)
		}
	}
}

func TestTextThatIsNotYAMLIsAProblem(t *testing.T) {
	s, problems, err := savedstatus.Parse("status", []byte("model:\n\tname: m"), nil)
	if s != nil || err != nil {
		t.Errorf("got %v, %v", s, err)
	}
	bundletest.CheckProblems(t, problems, "error: status:2: the line is indented with a tab")
}

// parse is savedstatus.Parse, with its problems as an error.
func parse(data []byte, stated []bundle.Relation) (*model.Snapshot, error) {
	s, problems, err := savedstatus.Parse("status", data, stated)
	return s, errors.Join(err, wording.Err(problems))
}

func TestParseRefusesOtherText(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "names no model",
		"applications: {db: {charm: db}}": "names no model",
		"Model  Controller\nshop   prod":  "--format json",
		"model: {name: m}\nmachines: {4: {constraints: mem=lots}}":            "machine 4",
		"model: {name: m}\nmachines: {4: {hardware: cores=many}}":             "machine 4",
		"model: {name: m}\napplications: {a: {charm-channel: a/b/c/d}}":       "application a",
		"model: {name: m}\nmachines: {4: {}, 4: {}}":                          `"4" is there twice`,
		"model: {name: m}\nmachines: [4]":                                     "line 2: expected a mapping",
		"model: {name: m}\nmachines: &all {4: {containers: *all}}":            "aliases",
		"model: {name: m}\nmachines: {four: {}}":                              `"four" is not a machine ID`,
		"model: {name: m}\nmachines: {4/lxd/0: {}}":                           "no machine 4",
		"model: {name: m}\napplications: {a: {units: {a: {}}}}":               `"a" is not a unit's name`,
		"model: {name: m}\napplications: {a: {units: {a/0: {machine: '9'}}}}": "no machine 9",
	} {
		if _, err := parse([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestParsePassesOverKeysOfANewerJuju(t *testing.T) {
	const text = "model: {name: m}\nmachines: {4: {constraints: ip-family=dual mem=2G, hardware: gpus=2 cores=8}}"
	s, err := parse([]byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	if m := s.Machines["4"]; m.Constraints.String() != "mem=2048M" || m.Hardware.String() != "cores=8" {
		t.Errorf("got constraints %q and hardware %q", m.Constraints, m.Hardware)
	}
}

func TestParseRefusesTooManyValues(t *testing.T) {
	text := "model: {name: m}\nstorage: [" + strings.Repeat("0,", savedstatus.MaxValues) + "]"
	if _, err := parse([]byte(text), nil); err == nil || !strings.Contains(err.Error(), "limit of 2000000 values") {
		t.Errorf("got error %v", err)
	}
}

func TestParseRefusesTooManyMachines(t *testing.T) {
	data := []byte(`{"model": {"name": "m"}, "machines": {"0":{}`)
	for id := range 200_000 {
		data = fmt.Appendf(data, `,"%d":{}`, id+1)
	}
	if _, err := parse(append(data, "}}"...), nil); err == nil || !strings.Contains(err.Error(), "limit of 200000 machines") {
		t.Errorf("got error %v", err)
	}
}

func TestRelationsThatNameNoInterface(t *testing.T) {
	const status = `{"model": {"name": "m"}, "applications": {
		"a": {"relations": {"logs": ["b"], "metrics": ["b"], "ui": ["b", "c"], "peers": ["a"]}},
		"b": {"relations": {"ingress": ["a"], "metrics": ["a"], "sink": ["a"]}},
		"c": {"relations": {"one": ["a"], "two": ["a"]}}}}`
	const apps = "applications: {a: {charm: a}, b: {charm: b}, c: {charm: c}}\nrelations: "
	for name, test := range map[string]struct {
		stated string
		want   []string
	}{
		"the bundle explains them all": {
			`[["b:sink", "a:logs"], ["a:metrics", "b:metrics"], ["a:ui", "b:ingress"]]`,
			[]string{"a:logs b:sink", "a:metrics b:metrics", "a:ui b:ingress"},
		},
		"the rest are paired by name, and then with each other": {
			`[["a:logs", "b:sink"]]`,
			[]string{"a:logs b:sink", "a:metrics b:metrics", "a:ui b:ingress"},
		},
		"a stated relation on an unrelated endpoint is not live": {
			`[["a:logs", "b:sink"], ["a:ui", "b:other"]]`,
			[]string{"a:logs b:sink", "a:metrics b:metrics", "a:ui b:ingress"},
		},
		"an endpoint has two relations": {
			`[["a:logs", "b:sink"], ["a:metrics", "b:sink"], ["a:ui", "b:ingress"], ["a:ui", "b:metrics"]]`,
			[]string{"a:logs b:sink", "a:metrics b:sink", "a:ui b:ingress", "a:ui b:metrics"},
		},
	} {
		s, err := parse([]byte(status), loadtest.MustLoad(t, apps+test.stated).Relations)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, r := range s.Relations {
			got = append(got, r.Key())
		}
		if diff := cmp.Diff(append(test.want, "a:ui c:one", "a:ui c:two"), got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// FuzzParse wants every snapshot to be whole, as placement takes it to be.
func FuzzParse(f *testing.F) {
	for _, data := range savedStatus(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := parse(data, nil)
		if err != nil {
			return
		}
		for id := range s.Machines {
			if s.Machines[model.HostOf(id)] == nil {
				t.Errorf("container %q has no host", id)
			}
		}
		for _, app := range s.Applications {
			for _, u := range app.Units {
				if s.Unit(u.Name) == nil || (u.Machine != "" && s.Machines[u.Machine] == nil) {
					t.Errorf("unit %q on machine %q cannot be found", u.Name, u.Machine)
				}
			}
		}
	})
}

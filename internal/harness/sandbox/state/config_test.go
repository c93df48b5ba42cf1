package state

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// withRules gives a new model that has no pool but its cloud's.
func withRules(t *testing.T, cloud Cloud, rules Rules) fixture {
	t.Helper()
	m, err := NewModel(Identity{UUID: "uuid", Name: "test", Cloud: cloud, Version: value.Version{Major: 3, Minor: 6}, Rules: rules}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return fixture{t, m.state, m}
}

func (f fixture) from(source string) (keys []string) {
	shown := f.ShownConfig()
	for _, key := range sortedKeys(shown) {
		if shown[key].Source == source {
			keys = append(keys, key)
		}
	}
	return keys
}

func TestSourcesOfANewModel(t *testing.T) {
	f := newFixture(t, Manual)
	f.equal(f.from("model"), []string{agentVersion, networkingMethod, loggingConfig, "name", resourceTags, "type", "uuid"})
	f = newFixture(t, Kubernetes)
	f.equal(f.from("controller"), []string{operatorStorage, workloadStorage})
	f.equal(f.ShownConfig()[defaultBlockSource], Shown{"kubernetes", "model"})
	f = withRules(t, Kubernetes, Juju4Rules())
	f.equal(f.from("controller"), []string{workloadStorage})
	f.equal(f.from("model"), []string{agentVersion, loggingConfig, "name", resourceTags, "type", "uuid"})
}

func TestSettingsReadBack(t *testing.T) {
	tags := map[string]string{"a": "1", "b": ""}
	for _, test := range []struct {
		key                string
		sent, juju3, juju4 any
	}{
		{"test-mode", "T", true, true},
		{"num-provision-workers", "0x10", int64(16), int64(16)},
		{"num-provision-workers", 5.9, int64(5), int64(5)},
		{"update-status-hook-interval", "30s", "30s", "30s"},
		{loggingConfig, "", "<root>=INFO", "<root>=INFO"},
		{loggingConfig, "unit=debug; WARNING", "unit=debug; WARNING", "unit=debug; WARNING"},
		{resourceTags, "a=1 b=", tags, tags},
		{resourceTags, []any{"a=1", "b="}, tags, tags},
		{resourceTags, map[string]any{"a": "1", "b": ""}, tags, tags},
		{"unknown", 5.0, 5.0, "5"},
		{"unknown", []any{"a", "b"}, []any{"a", "b"}, "[a b]"},
		{"logforward-enabled", "true", true, "true"},
	} {
		old, revised := newFixture(t, Machines), withRules(t, Machines, Juju4Rules())
		for f, want := range map[fixture]any{old: test.juju3, revised: test.juju4} {
			f.ok(f.SetConfig(Settings{test.key: test.sent}))
			f.equal(f.ShownConfig()[test.key].Value, want)
		}
	}
}

func TestRefusedSettingsChangeNothing(t *testing.T) {
	for words, changes := range map[string]Settings{
		`test-mode: expected bool, got string("yes")`: {"test-mode": "yes"},
		"expected bool, got float64(1)":               {"test-mode": 1.0},
		"expected number":                             {"num-provision-workers": true},
		"must be less than 100":                       {"num-provision-workers": "101"},
		"no-proxy: expected string, got float64(5)":   {"no-proxy": 5.0},
		"expected string, got nothing":                {"extra-info": nil},
		"both legacy proxy values":                    {"http-proxy": "a", "juju-https-proxy": "b"},
		"reserved prefix":                             {resourceTags: "juju-a=1"},
		"has a space":                                 {resourceTags: map[string]any{"a": "b c"}},
		`expected "key=value"`:                        {resourceTags: "a"},
		"runcmd not allowed":                          {"cloudinit-userdata": "runcmd: [ls]"},
		"must be valid YAML":                          {"cloudinit-userdata": "["},
		"unknown severity level":                      {loggingConfig: "unit=LOUD"},
		"invalid max action age":                      {"max-action-results-age": "2w"},
		`cidr " ::/0" not valid`:                      {"ssh-allow": "10.0.0.0/8, ::/0"},
		`"0.0.0.0/0" not allowed`:                     {"egress-subnets": "0.0.0.0/0"},
		`mode(s) "lax" not valid`:                     {"mode": "strict,lax"},
		`base "ubuntu@99.04" not supported`:           {defaultBase: "ubuntu@99.04"},
		"agent-version cannot be changed":             {agentVersion: "3.6.1"},
		"cannot change firewall-mode":                 {"firewall-mode": "none"},
		`"api-port"`:                                  {"api-port": "1"},
		`space "nowhere"`:                             {defaultSpace: "nowhere"},
	} {
		changes["development"] = true
		for _, f := range []fixture{newFixture(t, Machines), withRules(t, Machines, Juju4Rules())} {
			before := f.Config()
			if err := f.SetConfig(changes); err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%v: got %v, want %q", changes, err, words)
			}
			f.equal(f.Config(), before)
		}
	}
}

func TestRefusalsThatDifferByRelease(t *testing.T) {
	old, revised := newFixture(t, LXD), withRules(t, LXD, Juju4Rules())
	for _, f := range []fixture{old, revised} {
		f.ok(f.SetConfig(Settings{aptMirror: "mirror", lxdProject: "other", "name": "test", agentVersion: f.Version.String()}))
		f.machine(MachineTemplate{})
	}
	for _, test := range []struct {
		changes Settings
		code    Code
		words   string
	}{
		{Settings{aptMirror: ""}, "", "cannot clear apt-mirror"},
		{Settings{authorizedKeys: ""}, "", "authorized-keys cannot be set"},
		{Settings{lxdProject: "other"}, "", "is non-empty"},
		{Settings{secretBackend: "vault"}, NotFound, `"vault" not found`},
		{Settings{"unknown": map[string]any{}}, "", "unknown type"},
		{Settings{defaultSeries: "jammy", defaultBase: ""}, "", "cannot set both"},
	} {
		old.refused(old.SetConfig(test.changes), test.code, test.words)
		revised.ok(revised.SetConfig(test.changes))
	}
	changes := Settings{networkingMethod: "provider", agentStream: "devel"}
	old.ok(old.SetConfig(changes))
	revised.refused(revised.SetConfig(changes), NotValid, `config key ["container-networking-method"] not valid`)
	revised.equal(revised.Setting(agentStream), "devel")
	revised.refused(revised.SetConfig(Settings{agentStream: "x"}), NotValid, "not a valid value")
}

func TestDefaultSeriesIsTheDefaultBase(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.SetConfig(Settings{defaultSeries: "jammy"}))
	f.equal(f.Setting(defaultBase), "ubuntu@22.04/stable")
	f.ok(f.SetConfig(Settings{defaultBase: "ubuntu@20.04"}))
	f.equal(f.ShownConfig()[defaultSeries], Shown{"focal", "model"})
	f.ok(f.UnsetConfig([]string{defaultSeries}))
	f.equal(f.ShownConfig()[defaultSeries], Shown{"", "default"})
}

func TestResetGoesBackToWhatIsInherited(t *testing.T) {
	f := newFixture(t, Kubernetes)
	before := f.ShownConfig()
	changes := Settings{workloadStorage: "fast", "extra-info": "x", "unknown": true, resourceTags: "a=b", loggingConfig: "DEBUG"}
	f.ok(f.SetConfig(changes))
	f.ok(f.UnsetConfig(sortedKeys(changes)))
	f.equal(f.ShownConfig(), before)
	f.refused(f.UnsetConfig([]string{"uuid"}), "", "cannot clear uuid")
}

func TestModelConstraintsByRelease(t *testing.T) {
	old, revised := newFixture(t, OpenStack), withRules(t, OpenStack, Juju4Rules())
	overlap, kvm := old.constraints("instance-type=m1 mem=1G"), old.constraints("container=kvm")
	old.refused(old.SetModelConstraints(overlap), "", "ambiguous constraints")
	revised.ok(revised.SetModelConstraints(overlap))
	old.ok(old.SetModelConstraints(kvm))
	revised.refused(revised.SetModelConstraints(kvm), NotValid, "invalid container type")
	revised.equal(revised.Constraints, overlap)
}

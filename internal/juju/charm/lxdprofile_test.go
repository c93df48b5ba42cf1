package charm_test

import (
	"strings"
	"testing"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

func TestLXDProfileIsEmptyAllowedOrRefused(t *testing.T) {
	for _, c := range []struct {
		text    string
		empty   bool
		refusal string
	}{
		{"", true, ""},
		{"description: Nothing.", true, ""},
		{"config: {security.nesting: true}", false, ""},
		{"devices: {tun: {type: unix-char}, other: {path: /dev/x}}", false, ""},
		{"config: {limits.memory: 1GB}", false, `contains config value "limits.memory"`},
		{"devices: {root: {type: disk}}", false, `contains device type "disk"`},
	} {
		profile, err := charm.ReadLXDProfile(strings.NewReader(c.text))
		if err != nil || profile.Empty() != c.empty {
			t.Fatalf("%q: got %+v, %v; want empty=%t", c.text, profile, err, c.empty)
		}
		if err := profile.ValidateConfigDevices(); c.refusal != "" {
			checkRefused(t, c.text, err, c.refusal)
		} else if err != nil {
			t.Errorf("%q: %v", c.text, err)
		}
	}
}

func readProfile(text string) (*charm.LXDProfile, error) {
	return charm.ReadLXDProfile(strings.NewReader(text))
}

func writeProfile(t *testing.T, profile *charm.LXDProfile) string {
	t.Helper()
	text, err := yaml.Marshal(profile)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAnyLXDProfileReadsBack(t *testing.T) {
	for r := range trials() {
		want := &charm.LXDProfile{Description: pick(r, "", "no", "two\nlines"), Config: map[string]string{}, Devices: map[string]map[string]string{}}
		for range r.IntN(4) {
			want.Config[pick(r, "security.nesting", "raw.lxc", "on")] = pick(r, "true", "010", "a: b", "")
			want.Devices[pick(r, "tun", "0")] = map[string]string{"type": pick(r, "unix-char", "disk")}
		}
		text := writeProfile(t, want)
		got, err := readProfile(text)
		checkParsed(t, text, got, err, want)
	}
}

func FuzzReadLXDProfile(f *testing.F) {
	f.Add("description: d\nconfig: {security.nesting: true}\ndevices: {tun: {type: unix-char, path: /dev/net/tun}}")
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := readProfile(text); err == nil {
			second, err := readProfile(writeProfile(t, first))
			checkParsed(t, text, second, err, first)
		}
	})
}

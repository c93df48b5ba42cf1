package charm_test

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

func TestLXDProfile(t *testing.T) {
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

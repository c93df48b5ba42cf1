package facades_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

func TestAllZones(t *testing.T) {
	for cloud, want := range map[state.Cloud]string{
		state.Machines:   `{"results":[{"name":"az1","available":true},`,
		state.MAAS:       `{"results":[{"name":"zone1","available":true},{"name":"zone2","available":true},{"name":"zone3","available":true}]}`,
		state.Manual:     "not supported: cannot update known zones: availability zones not supported",
		state.Kubernetes: `not supported: facade "Subnets" not supported on container models`,
	} {
		t.Run(string(cloud), func(t *testing.T) {
			model, ctl := newSite(t, cloud).as(state.Read)
			model.expect("Subnets.AllZones", `{}`, want)
			ctl.expect("Subnets.AllZones", `{}`, "not supported for controller API connection")
		})
	}
}

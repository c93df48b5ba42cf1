package controller

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

func TestControllerWithoutANeededFacadeIsRefused(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		facade              string
		offered             []int
		kubernetes, refused bool
	}{
		{"MachineManager", nil, false, true},
		{"MachineManager", nil, true, false},
		{"Application", []int{13, 14, 15}, true, true},
		{"Resources", []int{99}, true, true},
		{"Bundle", nil, false, false},
	} {
		server := api.Server{Version: version.MustParse("3.6.14"), Facades: map[string][]int{
			"Annotations": {2}, "Application": {22}, "Charms": {7}, "Client": {8}, "MachineManager": {10}, "ModelConfig": {3}, "Resources": {3},
		}}
		server.Facades[test.facade] = test.offered
		err := checkFacades(server, test.kubernetes)
		if (err != nil) != test.refused || (err != nil && !strings.Contains(err.Error(), test.facade)) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestOnlyALaterReleaseIsUnchecked(t *testing.T) {
	t.Parallel()
	for number, want := range map[string]bool{"3.6.20": false, "4.0.3": false, "4.0.12.1": false, "4.0.13": true, "4.1-beta2": true, "5.0.0": true} {
		if got := isUnchecked(version.MustParse(number)); got != want {
			t.Errorf("%s is unchecked: %t, want %t", number, got, want)
		}
	}
}

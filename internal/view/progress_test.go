package view

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

func TestManyUnitsAreCountedByApplication(t *testing.T) {
	progress := ready.Progress{
		Applications: []ready.Tally{{Application: "done", Ready: 4, Total: 4}},
		Pending: []ready.Pending{
			{Reason: ready.Machine, Object: object.Machine("7"), Status: status.Pending},
			{Reason: ready.Recovering, Object: object.Unit("glance/9"), Message: "hook failed", Duration: 30 * time.Second},
		},
	}
	for _, name := range []string{"glance", "keystone", "neutron-openvswitch", "nova-compute"} {
		progress.Applications = append(progress.Applications, ready.Tally{Application: name, Ready: 2, Total: 138})
		for n := range 136 {
			progress.Pending = append(progress.Pending, ready.Pending{Reason: ready.Agent, Object: object.Unit(fmt.Sprint(name, "/", n))})
			progress.Pending = append(progress.Pending, ready.Pending{Reason: ready.NoSubordinate, Object: object.Unit(fmt.Sprint("done/", n)), Other: name})
		}
	}
	want := []string{
		"glance/9 to recover, within 30s, from: hook failed",
		"units (12 of 556 are ready)",
		"glance (2 of 138), keystone (2 of 138), neutron-openvswitch (2 of 138)",
		"nova-compute (2 of 138)",
		"machine 7, which is pending",
	}
	if got := describeProgress(progress); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}

	progress.Pending = progress.Pending[:1]
	if got := describeProgress(progress); !slices.Equal(got, want[4:]) {
		t.Errorf("a short list is %q, want %q", got, want[4:])
	}
}

func TestManyAlikeAreCounted(t *testing.T) {
	var progress ready.Progress
	for n := range 80 {
		progress.Pending = append(progress.Pending,
			ready.Pending{Reason: ready.Leaving, Object: object.Application(fmt.Sprint("app", n))},
			ready.Pending{Reason: ready.Leaving, Object: object.Machine(fmt.Sprint(n))})
	}
	progress.Pending = append(progress.Pending, ready.Pending{Reason: ready.Leaving, Object: object.Saas("nagios")})
	want := []string{"80 applications to be removed", "80 machines to be removed", "saas nagios to be removed"}
	if got := describeProgress(progress); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

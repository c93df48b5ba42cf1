package agents

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// withRemovalJobs runs a test in a lab that removes as Juju 4 does.
func withRemovalJobs(t *testing.T, test func(world)) {
	inLab(t, func(w world) {
		w.write(func(s *state.State) error {
			s.Rules.RemovalJobs = true
			return nil
		})
		w.deployScripted("db", providesSQL, nil)
		test(w)
	})
}

func TestARemovalJobWaitsOnlyForRelationsAndStorage(t *testing.T) {
	for name, test := range map[string]struct {
		metadata       string
		settings       options
		related, stays bool
	}{
		"failed stop":     {settings: options{"fail": "stop"}},
		"sleeping stop":   {settings: options{"sleep": "stop"}},
		"with storage":    {metadata: "storage: {data: {type: filesystem}}", settings: options{"fail": "stop"}, stays: true},
		"in its relation": {metadata: requiresSQL, settings: options{"fail": "db-relation-broken"}, related: true, stays: true},
	} {
		t.Run(name, func(t *testing.T) {
			withRemovalJobs(t, func(w world) {
				w.deployScripted("web", test.metadata, test.settings)
				if test.related {
					w.relate("web", "db")
					w.Settle()
				}
				w.destroy("web", state.Removal{})
				_, err := state.Get(w.model, func(s *state.State) (*state.Application, error) { return s.Application("web") })
				w.equal(err == nil, test.stays)
			})
		})
	}
}

func TestARemovalJobLetsAFreeAgentRunItsLastHooks(t *testing.T) {
	withRemovalJobs(t, func(w world) {
		w.destroy("db", state.Removal{})
		w.expect()
		w.equal(strings.HasSuffix(w.hooks("db/0", "done"), "stop remove"), true)
	})
}

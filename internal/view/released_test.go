package view

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/jsontest"
)

// A release adds its own fields to the file, and takes none away.
func TestEventsKeepEveryReleasedField(t *testing.T) {
	jsontest.CheckFields(t, "testdata/released-fields.txt", map[string]any{
		"plan": jsonPlan{}, "change": jsonProgress{}, "waiting": jsonWaiting{}, "note": jsonNote{}, "outcome": jsonOutcome{},
	})
}

package view

import (
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// Recovering tells of a fault that the run is dealing with by itself.
func (r *Report) Recovering(recovery ready.Recovery) {
	switch recovery.Step {
	case ready.Resume:
		r.Note("Resuming an interrupted run.")
	case ready.Reconnect:
		r.Note("Lost the connection to the controller; reconnecting.")
	case ready.ReadAgain:
		r.Note("The model was busy or has changed; reading the model again.")
	case ready.RetryHook:
		r.Note(fmt.Sprintf("%v; retrying (%d of %d).", recovery.Failure, recovery.Attempt, recovery.Attempts))
	}
}

package view

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

func TestEachStepOfRecoveryIsTold(t *testing.T) {
	failure := ready.Failure{Object: object.Unit("db/0"), Cause: ready.Hook}
	failure.Message = "hook failed"
	for want, recovery := range map[string]ready.Recovery{
		"Resuming an interrupted run.\n":                                {Step: ready.Resume},
		"Lost the connection to the controller; reconnecting.\n":        {Step: ready.Reconnect},
		"The model was busy or has changed; reading the model again.\n": {Step: ready.ReadAgain},
		"db/0 is in error: hook failed; retrying (1 of 3).\n":           {Step: ready.RetryHook, Failure: failure, Attempt: 1, Attempts: 3},
	} {
		got := printed(Options{}, func(log *Printer) { (&Report{Log: log, Format: Text}).Recovering(recovery) })
		wantText(t, got, want)
	}
}

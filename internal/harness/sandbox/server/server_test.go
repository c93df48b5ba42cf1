package server

import (
	"runtime"
	"testing"
	"weak"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
)

func TestClosedSessionIsFreed(t *testing.T) {
	s, err := Start(controller.Config{Release: facades.DefaultRelease})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	run := func(args ...string) {
		t.Helper()
		if resp := s.run(t.Context(), Request{Args: args, WorkDir: t.TempDir(), Session: "1", Model: "sandbox-1"}); resp.Error != "" {
			t.Fatal(resp.Error)
		}
	}
	run("open", "server", "store")
	run("add-machine")
	catalogue, model := weak.Make(s.sessions["1"].catalogue), weak.Make(s.sessions["1"].models["sandbox:sandbox-1"].state)
	run("close")
	// The session's goroutines may take a few turns to end.
	for range 1000 {
		if runtime.GC(); catalogue.Value() == nil && model.Value() == nil {
			return
		}
	}
	t.Error("the session's catalogue or model is still reachable")
}

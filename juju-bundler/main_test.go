package main

import (
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

// TestMain puts this binary on PATH as juju-bundler, where the stand-in for juju finds it.
func TestMain(m *testing.M) {
	testscript.Main(withSandbox{m}, map[string]func(){"juju-bundler": mainWithFrames})
}

func mainWithFrames() {
	if path := os.Getenv(testbed.FramesVariable); path != "" {
		rpc.Tap = func(direction rpc.Direction, frame []byte) {
			if err := testbed.SaveFrame(path, string(direction), frame); err != nil {
				log.Fatalf("cannot save a frame: %v", err)
			}
		}
	}
	main()
}

// withSandbox stops the sandbox after the tests, if any of them started it.
type withSandbox struct{ *testing.M }

func (m withSandbox) Run() int {
	code := m.M.Run()
	if *allFaults {
		fmt.Println(strikes.Load(), "strikes in all")
	}
	if err := sandbox.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot stop the sandbox:", err)
		return 1
	}
	return code
}

// sandbox is the controller that all tests share.
var sandbox = testbed.Shared{Release: testbed.Release()}

// startSandbox gives a test a controller of its own.
func startSandbox(t *testing.T, release string) *testbed.Server {
	t.Helper()
	server, err := testbed.Start(release)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Stop(); err != nil {
			t.Error(err)
		}
	})
	return server
}

// needSandbox skips a test unless a sandbox has been asked for. Once one has, its
// absence is a failure.
func needSandbox(t testing.TB) {
	t.Helper()
	if os.Getenv(testbed.ToolsVariable) == "" {
		t.Skip(testbed.ErrNoTools)
	}
}

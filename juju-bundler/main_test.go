package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// TestMain puts this binary on PATH as juju-bundler, where the stand-in for juju finds it.
func TestMain(m *testing.M) {
	testscript.Main(withSandbox{m}, map[string]func(){"juju-bundler": main})
}

// withSandbox stops the sandbox after the tests, if any of them started it.
type withSandbox struct{ *testing.M }

func (m withSandbox) Run() int {
	code := m.M.Run()
	if err := sandbox.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot stop the sandbox:", err)
		return 1
	}
	return code
}

// sandbox is the controller that all tests share.
var sandbox testbed.Shared

// needSandbox skips a test unless a sandbox has been asked for. Once one has, its
// absence is a failure.
func needSandbox(t testing.TB) {
	t.Helper()
	if os.Getenv(testbed.ToolsVariable) == "" {
		t.Skip(testbed.ErrNoTools)
	}
}

package main

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/testbed"
)

// TestMain puts this binary on PATH as juju-bundler, where stock juju finds it.
func TestMain(m *testing.M) {
	testscript.Main(withSandbox{m}, map[string]func(){"juju-bundler": main})
}

// withSandbox stops the sandbox after the tests, if any of them started it.
type withSandbox struct{ *testing.M }

func (m withSandbox) Run() int {
	code := m.M.Run()
	if started != nil {
		if err := started.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, "cannot stop the sandbox:", err)
			return 1
		}
	}
	return code
}

var (
	started     *testbed.Server
	startServer = sync.OnceValue(func() (err error) {
		started, err = testbed.Start()
		return err
	})
)

// sandbox returns the server that all tests share. Once one has been asked for,
// its absence is a failure.
func sandbox(t testing.TB) *testbed.Server {
	t.Helper()
	if err := startServer(); errors.Is(err, testbed.ErrNoTools) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return started
}

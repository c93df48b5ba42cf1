//go:build unix

package bundle_test

import (
	"syscall"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

func TestIncludedPipeIsRefusedUnopened(t *testing.T) {
	t.Chdir(writeFiles(t, map[string]string{"b.yaml": "applications: {a: {charm: a, options: {k: 'include-file://pipe'}}}"}))
	if err := syscall.Mkfifo("pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	_, _, problems := load.Bundle(bundletest.Open(t, "b.yaml"), load.Options{})
	bundletest.CheckProblems(t, problems, "error: b.yaml:1: ...not a regular file")
}

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

// TestSchemaViolationFailsItsSession shows that the check which every other test
// relies on is at work. Juju itself would ignore the misspelt name.
func TestSchemaViolationFailsItsSession(t *testing.T) {
	needSandbox(t)
	if os.Getenv(testbed.SchemasVariable) == "" {
		t.Skipf("this needs Juju's API schemas: set %s", testbed.SchemasVariable)
	}
	t.Parallel()
	session, err := sandbox.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	conn, _, err := logIn(t.Context(), filepath.Join(session.Dir, ".juju"))
	if err != nil {
		t.Fatal(err)
	}
	// What the client hears does not matter, since a client may drop an error.
	_ = conn.Call(t.Context(), "Annotations", 2, "Get", map[string]any{"entities": nil, "entites": nil}, new(struct{}))
	conn.Close()
	if err := session.Close(); err == nil || !strings.Contains(err.Error(), "entites") {
		t.Errorf("want closing the session to fail and name the field, got: %v", err)
	}
}

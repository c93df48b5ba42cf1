package planfile_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/jsontest"
	"github.com/juju-bundler/juju-bundler/internal/planfile"
)

// A release adds its own fields to the file, and takes none away.
func TestSavedPlanKeepsEveryReleasedField(t *testing.T) {
	jsontest.CheckFields(t, "testdata/released-fields.txt", map[string]any{"file": planfile.File{}})
}

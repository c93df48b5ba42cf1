package record_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/juju-bundler/juju-bundler/internal/record"
)

func TestFormatThreeIsReadAndWrittenAsItWasFrozen(t *testing.T) {
	frozen, stored := record.Record{Floats: map[string]map[string]string{"db": {"cache-ratio": "0.25"}}}, fixture(t, "record-v3.yaml")
	if diff := cmp.Diff(frozen, parseRecord(t, stored), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(stored, frozen.Annotations()); diff != "" {
		t.Error(diff)
	}
}

package value_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func TestEmptyConstraintOverridesTheFallback(t *testing.T) {
	parse := func(s string) value.Constraints {
		c, err := value.ParseConstraints(s)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	got := parse("mem= cores=2").WithFallback(parse("mem=4G cores=8 tags=ssd")).String()
	if want := "cores=2 mem= tags=ssd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]uint64{"512": 512, "1.5G": 1536, "8GiB": 8192, "0.1M": 1} {
		if got, err := value.ParseSize(text); got != want || err != nil {
			t.Errorf("%s: got %d and %v, want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-1", "8Gi", "NaN", "99999Y"} {
		if got, err := value.ParseSize(text); err == nil {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}

func TestTagOfAnotherKindIsRefused(t *testing.T) {
	for _, tag := range []string{"application-db", "unit-db/0", "db-0", ""} {
		if id, err := value.UnitKind.ID(tag); err == nil {
			t.Errorf("%q was read as unit %q", tag, id)
		}
	}
}

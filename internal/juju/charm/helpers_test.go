package charm_test

import (
	"iter"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gopkg.in/yaml.v2"
)

// object is a YAML or JSON map that a test writes.
type object = map[string]any

// trials yields one seeded source many times, so that a failure repeats.
func trials() iter.Seq[*rand.Rand] {
	return func(yield func(*rand.Rand) bool) {
		r := rand.New(rand.NewPCG(1, 2))
		for range 500 {
			if !yield(r) {
				return
			}
		}
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func marshalYAML(t *testing.T, value any) string {
	t.Helper()
	data, err := yaml.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func checkParsed[T any](t *testing.T, input string, got T, err error, want T) {
	t.Helper()
	if err != nil {
		t.Fatalf("%q: %v", input, err)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%q (-want +got):\n%s", input, diff)
	}
}

func checkRefused(t *testing.T, input string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%q: got error %v, want %q", input, err, want)
	}
}

package devices_test

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
)

func TestDirectivesParseAsTheVectorsSay(t *testing.T) {
	for _, row := range vectortest.Read(t, "devices.tsv") {
		if c, err := devices.ParseConstraints(row["input"]); row.Parsed(t, err) {
			row.Check(t, "canonical", c.String())
			row.CheckJSON(t, "wire", c)
		}
	}
}

func TestDirectiveParsesOrNamesItsFault(t *testing.T) {
	// The error stands in for the printed form of what is refused.
	for text, want := range map[string]string{
		"nvidia.com/gpu": "1,nvidia.com/gpu",
		"2,fpga,z=1;a=":  "2,fpga,a=;z=1",
		"fpga,2":         `the count must be a whole number above zero, not "fpga"`,
		"2,fpga,fast":    `attribute "fast" is not written as key=value`,
		"2,fpga,a=1,b":   "it has more than a count, a type and attributes",
	} {
		c, err := devices.ParseConstraints(text)
		got := c.String()
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnyDirectiveReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	words := []string{"gpu", "amd.com/gpu", "2", "a b"}
	for range 500 {
		c := devices.Constraints{Type: words[r.IntN(len(words))], Count: 1 + r.Int64N(100)}
		if n := r.IntN(4); n > 0 {
			c.Attributes = map[string]string{}
			for _, key := range words[:n] {
				c.Attributes[key] = strconv.Itoa(r.IntN(100))
			}
		}
		checkRoundTrip(t, c)
	}
}

func FuzzParseConstraints(f *testing.F) {
	f.Add("gpu")
	f.Add("2,amd.com/gpu,model=l4;bus=")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := devices.ParseConstraints(text); err == nil {
			checkRoundTrip(t, c)
		}
	})
}

func checkRoundTrip(t *testing.T, c devices.Constraints) {
	t.Helper()
	if again, err := devices.ParseConstraints(c.String()); err != nil || !reflect.DeepEqual(again, c) {
		t.Fatalf("%q is read back as %q, with error %v", c, again, err)
	}
}

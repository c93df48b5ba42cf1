package storage_test

import (
	"math/rand/v2"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
)

func TestDirectivesParseAsTheVectorsSay(t *testing.T) {
	for _, row := range vectortest.Read(t, "storage.tsv") {
		if c, err := storage.ParseDirective(row["input"]); row.Parsed(t, err) {
			row.Check(t, "canonical", c.Constraints.String())
			row.CheckJSON(t, "wire", c.Constraints)
		}
	}
}

func TestDirectiveTakesItsFieldsInAnyOrder(t *testing.T) {
	for text, want := range map[string]storage.Constraints{
		"1.5GB,,fast,4": {Pool: "fast", Size: 1536, Count: 4},
		"10":            {Count: 10},
		"0M":            {Count: 1},
	} {
		if c, err := storage.ParseDirective(text); err != nil || c.Constraints != want {
			t.Errorf("%q: got %q and error %v, want %q", text, c, err, want)
		}
	}
}

func TestParseDirectiveSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		",,":                   "it needs a pool, a count or a size",
		"ebs,10Gi":             `"10Gi" is not a pool, a count, or a size such as 10G`,
		"0M,1G":                "the size is given twice",
		"00":                   "the count must be above zero",
		"16Y":                  "the size is too large",
		"99999999999999999999": "the number is too large",
	} {
		if _, err := storage.ParseDirective(text); err == nil || err.Error() != want {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestProvidersSayWhereTheyWorkAndWhatTheyHold(t *testing.T) {
	for p, want := range map[storage.ProviderType][2]bool{"loop": {true, false}, "rootfs": {true, true}, "tmpfs": {true, true}, "ebs": {}} {
		if got := [2]bool{p.AllowedInContainer(), p.HasOnlyFilesystems()}; got != want {
			t.Errorf("%s: in a container, and only filesystems: got %v, want %v", p, got, want)
		}
	}
}

func TestAnyDirectiveReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pools := []string{"", "ebs-ssd", "M", "G1"}
	for range 500 {
		c := storage.Constraints{Pool: pools[r.IntN(len(pools))], Size: r.Uint64N(1 << r.IntN(50)), Count: 1 + r.Uint64N(100)}
		checkRoundTrip(t, storage.Directive{Constraints: c})
	}
}

func FuzzParseDirective(f *testing.F) {
	f.Add("ceph,1.5GiB,3")
	f.Add(",15Y")
	f.Add("loop,1024M")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := storage.ParseDirective(text); err == nil {
			checkRoundTrip(t, c)
		}
	})
}

func checkRoundTrip(t *testing.T, c storage.Directive) {
	t.Helper()
	if again, err := storage.ParseDirective(c.String()); err != nil || again != c {
		t.Fatalf("%q is read back as %q, with error %v", c, again, err)
	}
}

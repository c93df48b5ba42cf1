package version_test

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

func TestVersionsParseAsTheVectorsSay(t *testing.T) {
	parsers := map[string]func(string) (version.Number, error){"version": version.Parse, "loose": version.ParseLoose}
	for _, row := range vectortest.Read(t, "versions.tsv") {
		if row["kind"] == "compare" {
			a, b, _ := strings.Cut(row["input"], " ")
			row.Check(t, "canonical", []string{"<", "=", ">"}[version.MustParse(a).Compare(version.MustParse(b))+1])
			continue
		}
		n, err := parsers[row["kind"]](row["input"])
		if !row.Parsed(t, err) {
			continue
		}
		row.Check(t, "canonical", n.String())
		row.CheckJSON(t, "parts", map[string]any{"major": n.Major, "minor": n.Minor, "tag": n.Tag, "patch": n.Patch, "build": n.Build})
		if row["wire"] != "" {
			row.CheckJSON(t, "wire", n)
		}
	}
}

func TestOnlyALooseVersionMayStopShort(t *testing.T) {
	for text, want := range map[string]string{"3": "3.0.0", "3.4": "3.4.0", "3.4-rc": "3.4-rc0"} {
		if n, err := version.ParseLoose(text); err != nil || n.String() != want {
			t.Errorf("%q: got %s and error %v, want %s", text, n, err, want)
		}
		var n version.Number
		if err := n.UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q is taken for the full version %s", text, n)
		}
	}
}

func TestVersionsCompareInOrderOfRelease(t *testing.T) {
	rising := strings.Fields("2.9.52 3.6-beta2 3.6-beta10 3.6-rc1 3.6.0 3.6.0.1 3.6.9 3.6.11 3.10.0 4.0-alpha1")
	for i, a := range rising {
		for j, b := range rising {
			if got, want := version.MustParse(a).Compare(version.MustParse(b)), cmp.Compare(i, j); got != want {
				t.Errorf("%s against %s: got %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestAnyVersionReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tags := []string{"", "beta", "rc"}
	for range 500 {
		checkRoundTrip(t, version.Number{Major: r.IntN(5), Minor: r.IntN(12), Tag: tags[r.IntN(len(tags))], Patch: r.IntN(60), Build: r.IntN(3)})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("3.6.11.1")
	f.Add("4.0-beta7")
	f.Add("3")
	f.Fuzz(func(t *testing.T, text string) {
		loose, looseErr := version.ParseLoose(text)
		if n, err := version.Parse(text); err == nil && (looseErr != nil || n != loose) {
			t.Fatalf("Parse gives %s, and ParseLoose %s with error %v", n, loose, looseErr)
		}
		if looseErr == nil {
			checkRoundTrip(t, loose)
		}
	})
}

// checkRoundTrip goes through JSON, which prints and parses.
func checkRoundTrip(t *testing.T, n version.Number) {
	t.Helper()
	encoded, err := json.Marshal(n)
	if err != nil {
		t.Fatal(err)
	}
	var again version.Number
	if err := json.Unmarshal(encoded, &again); err != nil || again != n {
		t.Fatalf("%s is read back as %s, with error %v", encoded, again, err)
	}
}

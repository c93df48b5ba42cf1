package constraints_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
)

func TestConstraintsParseAsTheVectorsSay(t *testing.T) {
	for _, row := range vectortest.Read(t, "constraints.tsv") {
		if v, err := constraints.Parse(row["input"]); row.Parsed(t, err) {
			row.Check(t, "canonical", v.String())
			row.CheckJSON(t, "wire", v)
			checkRoundTrip(t, v)
		}
	}
}

func TestConstraintsPrintInCanonicalForm(t *testing.T) {
	for text, want := range map[string]string{
		"  mem=1.5G  cpu-cores=4 ":      "cores=4 mem=1536M",
		`zones=Zone\ A,b arch=arm64`:    `arch=arm64 zones=Zone\ A,b`,
		"tags=node.disk=ssd":            "tags=node.disk=ssd",
		"root-disk=0 spaces=":           "root-disk= spaces=",
		"allocate-public-ip= cores=007": "cores=7",
	} {
		if v, err := constraints.Parse(text); err != nil || v.String() != want {
			t.Errorf("%q: got %q and error %v, want %q", text, v, err, want)
		}
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"big":            `constraint "big" is not written as key=value`,
		"memory=4G":      `unknown constraint "memory"`,
		"mem=4GB":        `bad "mem" constraint: "4GB" is not a size such as 512M or 4G`,
		"mem=NaN":        `bad "mem" constraint: "NaN" is not a size such as 512M or 4G`,
		"mem=Inf":        `bad "mem" constraint: the size is too large`,
		"mem= mem=1G":    `bad "mem" constraint: it is given twice`,
		"spaces=a,^B":    `bad "spaces" constraint: "B" is not a valid space name`,
		`image-id=a\`:    `bad "image-id" constraint: it ends in a backslash`,
		"container=jail": `bad "container" constraint: "jail" is not one of lxd, kvm, none`,
	} {
		if _, err := constraints.Parse(text); err == nil || err.Error() != want {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestParseReportedPassesOverUnknownKeysOnly(t *testing.T) {
	if v, err := constraints.ParseReported(`cores=2 ip-family=dual rack=a\ b mem=1G`); err != nil || v.String() != "cores=2 mem=1024M" {
		t.Errorf("got %q and error %v", v, err)
	}
	for _, text := range []string{"ip-family=dual mem=lots", "cores=1 cores=2", "dual"} {
		if v, err := constraints.ParseReported(text); err == nil {
			t.Errorf("%q: got %q, want an error", text, v)
		}
	}
}

func TestEmptyIsNotAbsent(t *testing.T) {
	v := constraints.MustParse("arch= mem= spaces= zones= image-id=")
	if v.IsEmpty() || v.HasArch() || v.HasSpaces() || v.HasZones() || v.HasImageID() || v.ArchOrDefault() != "amd64" {
		t.Errorf("%q must be stated, and ask for nothing", v)
	}
	if got, want := v.Keys(), []string{"arch", "mem", "spaces", "zones", "image-id"}; !slices.Equal(got, want) {
		t.Errorf("got keys %q, want %q", got, want)
	}
	const want = `{"arch":"","mem":0,"spaces":[],"zones":[],"image-id":""}`
	if got, err := json.Marshal(v.Canonical()); err != nil || string(got) != want {
		t.Errorf("got %s and error %v, want %s", got, err, want)
	}
}

func TestOrFillsOnlyWhatIsNotStated(t *testing.T) {
	got := constraints.MustParse("mem= cores=2").Or(constraints.MustParse("mem=8G cores=4 arch=arm64"))
	if want := "arch=arm64 cores=2 mem="; got.String() != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEqualComparesMeaningsNotSpellings(t *testing.T) {
	v := constraints.MustParse("mem=1G tags=b,a")
	for text, want := range map[string]bool{
		"tags=a,b,a mem=1024":    true,
		"mem=1G tags=a":          false,
		"mem=1G tags=b,a cores=": false,
	} {
		if got := v.Equal(constraints.MustParse(text)); got != want {
			t.Errorf("%q: got %t, want %t", text, got, want)
		}
	}
	if want := "mem=1024M tags=b,a"; v.String() != want {
		t.Errorf("comparing changed %q to %q", want, v)
	}
}

func TestSpacesAreIncludedOrExcluded(t *testing.T) {
	v := constraints.MustParse("spaces=oam,^dmz,db")
	if in, out := v.IncludeSpaces(), v.ExcludeSpaces(); !slices.Equal(in, []string{"oam", "db"}) || !slices.Equal(out, []string{"dmz"}) {
		t.Errorf("%q are included and %q excluded", in, out)
	}
}

func TestAnyConstraintsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	texts, amounts := []string{"", "a", "two words", " x=y ", `a\ b`}, []uint64{0, 1, 1023, 1 << 40}
	lists := [][]string{{}, {"a"}, {"z", "a b", "z"}}
	for range 2000 {
		checkRoundTrip(t, constraints.Value{
			Arch: maybe(r, "", "amd64", "s390x"), Container: maybe(r, "", instance.LXD, instance.None),
			CpuCores: maybe(r, amounts...), CpuPower: maybe(r, amounts...), Mem: maybe(r, amounts...), RootDisk: maybe(r, amounts...),
			RootDiskSource: maybe(r, texts...), InstanceRole: maybe(r, texts...), InstanceType: maybe(r, texts...),
			VirtType: maybe(r, texts...), ImageID: maybe(r, texts...), AllocatePublicIP: maybe(r, true, false),
			Tags: maybe(r, lists...), Zones: maybe(r, lists...), Spaces: maybe(r, []string{}, []string{"oam", "^dmz"}),
		})
	}
}

// maybe returns one of the choices, or nil.
func maybe[T any](r *rand.Rand, choices ...T) *T {
	if i := r.IntN(len(choices) + 1); i < len(choices) {
		return &choices[i]
	}
	return nil
}

func FuzzParse(f *testing.F) {
	f.Add(`arch=amd64 container=lxd cpu-cores=2 mem=1.5G tags=a\ b,c spaces=^a allocate-public-ip=1`)
	f.Add("mem= zones= image-id=a=b ip-family=dual root-disk=1e3P")
	f.Fuzz(func(t *testing.T, text string) {
		reported, reportedErr := constraints.ParseReported(text)
		if v, err := constraints.Parse(text); err == nil && (reportedErr != nil || !reflect.DeepEqual(v, reported)) {
			t.Fatalf("Parse gives %q, and ParseReported %q with error %v", v, reported, reportedErr)
		}
		// JSON cannot carry what is not UTF-8.
		if reportedErr == nil && strings.ToValidUTF8(text, "") == text {
			checkRoundTrip(t, reported)
		}
	})
}

func checkRoundTrip(t *testing.T, v constraints.Value) {
	t.Helper()
	if again, err := constraints.Parse(v.String()); err != nil || !reflect.DeepEqual(again, v) {
		t.Fatalf("%q is read back as %q, with error %v", v, again, err)
	}
	encoded, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	var decoded constraints.Value
	if err := json.Unmarshal(encoded, &decoded); err != nil || !reflect.DeepEqual(decoded, v) {
		t.Fatalf("%s is decoded as %q, with error %v", encoded, decoded, err)
	}
}

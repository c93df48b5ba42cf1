package instance_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
)

func TestHardwarePrintsInCanonicalForm(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "",
		" mem=2G  cores=4 arch=arm64 ": "arch=arm64 cores=4 mem=2048M",
		"cpu-power=0 root-disk=0M":     "cpu-power=0 root-disk=0M",
		`tags= availability-zone=""`:   "",
		`tags="a",,"rack 7","x,y" virt-type="vm"`: `tags=a,"rack 7","x,y" virt-type=vm`,
		`availability-zone="Zone \"A\""`:          `availability-zone="Zone \"A\""`,
		`gpus=2 rack="a mem=1G" cores=2`:          "cores=2",
	} {
		if h, err := instance.ParseHardware(text); err != nil || h.String() != want {
			t.Errorf("%q: got %q and error %v, want %q", text, h, err, want)
		}
	}
}

func TestParseHardwareSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"fast":            "is not written as key=value",
		"fast cores=2":    "is not written as key=value",
		"=2":              "is not written as key=value",
		"gpus=2 mem=lots": `bad "mem"`,
		"cores=-1":        `bad "cores"`,
		"mem=1G mem=2G":   "given twice",
		`tags="open`:      "quotes",
		`tags="a"b`:       "quotes",
	} {
		if _, err := instance.ParseHardware(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestAnyHardwareReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	texts, amounts := []string{"a", "Zone A", "a,b", `"`, `x=\`}, []uint64{0, 1, 1023, 1 << 40}
	for range 2000 {
		checkRoundTrip(t, instance.HardwareCharacteristics{
			Arch: maybe(r, "amd64", "s390x"), Tags: maybe(r, texts[:1], texts[1:3], texts),
			CpuCores: maybe(r, amounts...), CpuPower: maybe(r, amounts...), Mem: maybe(r, amounts...), RootDisk: maybe(r, amounts...),
			RootDiskSource: maybe(r, texts...), AvailabilityZone: maybe(r, texts...), VirtType: maybe(r, texts...),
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

func FuzzParseHardware(f *testing.F) {
	f.Add(`arch=amd64 cores=2 mem=1.5G tags=ssd,"rack 7" availability-zone="Zone \"A\"" gpus=2`)
	f.Fuzz(func(t *testing.T, text string) {
		if h, err := instance.ParseHardware(text); err == nil {
			checkRoundTrip(t, h)
		}
	})
}

func checkRoundTrip(t *testing.T, h instance.HardwareCharacteristics) {
	t.Helper()
	if again, err := instance.ParseHardware(h.String()); err != nil || !reflect.DeepEqual(again, h) {
		t.Fatalf("%q is read back as %q, with error %v", h, again, err)
	}
}

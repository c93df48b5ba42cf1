package base_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
)

func TestBasesParseAsTheVectorsSay(t *testing.T) {
	parsers := map[string]func(string) (base.Base, error){"base": base.ParseStated, "series": base.GetBaseFromSeries}
	for _, row := range vectortest.Read(t, "bases.tsv") {
		if b, err := parsers[row["kind"]](row["input"]); row.Parsed(t, err) {
			row.Check(t, "canonical", b.DisplayString())
			row.CheckJSON(t, "wire", map[string]string{"name": b.OS, "channel": b.Channel.String()})
		}
	}
}

func TestBaseIsMadeOfASystemAndAChannel(t *testing.T) {
	for _, test := range []struct {
		os, channel, want string
		valid             bool
	}{
		{"ubuntu", "22.04", "ubuntu@22.04/stable", true},
		{"Ubuntu", "22.04/edge", "ubuntu@22.04/edge", true},
		{"newer", "1", "newer@1/stable", true},
		{"", "", "", true},
		{"ubuntu", "", "", false},
		{"", "22.04", "", false},
		{"ubuntu", "22.04/", "", false},
		{"ubuntu", "22.04/stable/fix", "", false},
	} {
		if b, err := base.ParseBase(test.os, test.channel); (err == nil) != test.valid || b.String() != test.want {
			t.Errorf("%+v: got %q and error %v", test, b, err)
		}
	}
}

func TestStatedBaseMustNameAKnownSystem(t *testing.T) {
	for text, want := range map[string]string{"UBUNTU@24.04/Edge": "ubuntu@24.04/edge", "newer@1": "", "ubuntu@jammy": "", "": ""} {
		if b, err := base.ParseStated(text); (err == nil) != (want != "") || b.DisplayString() != want {
			t.Errorf("%q: got %q and error %v, want %q", text, b, err, want)
		}
	}
}

func TestKnownSeriesGiveTheirBases(t *testing.T) {
	for series, want := range map[string]base.Base{"noble": base.Default(), "focal": base.LegacyKubernetesBase(), base.KubernetesSeries: {}} {
		if b, err := base.GetBaseFromSeries(series); (err != nil) != want.Empty() || b != want {
			t.Errorf("%s: got %q and error %v, want %q", series, b, err, want)
		}
	}
}

func TestIsCompatibleIgnoresOnlyTheRisk(t *testing.T) {
	for text, want := range map[string]bool{"ubuntu@24.04/edge": true, "ubuntu@22.04": false, "centos@24.04": false} {
		if got := base.Default().IsCompatible(base.MustParseBaseFromString(text)); got != want {
			t.Errorf("%s: got %t, want %t", text, got, want)
		}
	}
}

func TestAnyBaseReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	systems, risks := []string{"ubuntu", "centos"}, []string{"stable", "candidate", "beta", "edge"}
	for range 500 {
		track := fmt.Sprintf("%d.%02d", r.IntN(40), r.IntN(12))
		checkRoundTrip(t, base.Base{OS: systems[r.IntN(len(systems))], Channel: base.Channel{Track: track, Risk: risks[r.IntN(len(risks))]}})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Ubuntu@24.04/edge")
	f.Add("centos@stable")
	f.Add("jammy")
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (base.Base, error){base.ParseBaseFromString, base.ParseStated, base.GetBaseFromSeries} {
			if b, err := parse(text); err == nil {
				checkRoundTrip(t, b)
			}
		}
	})
}

func checkRoundTrip(t *testing.T, b base.Base) {
	t.Helper()
	for _, text := range []string{b.String(), b.DisplayString()} {
		if again, err := base.ParseBaseFromString(text); err != nil || again != b {
			t.Fatalf("%q is read back as %q, with error %v", text, again, err)
		}
	}
	if again, err := base.ParseBase(b.OS, b.Channel.String()); err != nil || again != b {
		t.Fatalf("the parts of %q are read back as %q, with error %v", b, again, err)
	}
}

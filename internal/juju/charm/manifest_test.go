package charm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

const twoBases = `charmcraft-version: 3.2.0
bases:
- {name: ubuntu, channel: "24.04", architectures: [x86_64, aarch64, ppc64le, all]}
- {name: centos, channel: 7/edge}
`

func readManifest(text string) (*charm.Manifest, error) {
	return charm.ReadManifest(strings.NewReader(text))
}

func writeManifest(t *testing.T, m *charm.Manifest) string {
	t.Helper()
	var bases []object
	for _, b := range m.Bases {
		bases = append(bases, object{"name": b.Name, "channel": b.Channel.String(), "architectures": b.Architectures})
	}
	return marshalYAML(t, object{"bases": bases})
}

func TestManifestGivesItsBasesOrNamesItsFault(t *testing.T) {
	got, err := readManifest(twoBases)
	checkParsed(t, twoBases, got, err, &charm.Manifest{Bases: []charm.Base{
		{Name: "ubuntu", Channel: charm.Channel{Track: "24.04", Risk: charm.Stable}, Architectures: []string{"amd64", "arm64", "ppc64el", "all"}},
		{Name: "centos", Channel: charm.Channel{Track: "7", Risk: charm.Edge}},
	}})
	for text, want := range map[string]string{
		"bases: ubuntu":                           "line 1: expected a list",
		"bases: [{name: plan9, channel: '4'}]":    `base 1: "plan9" is not an operating system`,
		"bases: [{name: ubuntu}]":                 "it needs a channel in quotes",
		"bases: [{name: ubuntu, channel: 22.10}]": "it needs a channel in quotes",
		"bases: [{name: ubuntu, channel: 1/2}]":   "the risk is",
	} {
		_, err := readManifest(text)
		checkRefused(t, text, err, want)
	}
}

func TestBasesAndFormatFollowFromSeriesAndManifest(t *testing.T) {
	manifest, err := readManifest(twoBases)
	if err != nil {
		t.Fatal(err)
	}
	const ofManifest = "[ubuntu@24.04/stable centos@7/edge]"
	for _, c := range []struct {
		series   []string
		manifest *charm.Manifest
		bases    string
		format   charm.Format
	}{
		{nil, nil, "[]", charm.FormatV1},
		{nil, manifest, ofManifest, charm.FormatV2},
		{[]string{"jammy"}, manifest, ofManifest, charm.FormatV1},
		{[]string{"jammy"}, &charm.Manifest{}, "[ubuntu@22.04/stable]", charm.FormatV1},
		{[]string{"noble", "kubernetes"}, nil, "[ubuntu@24.04/stable ubuntu@20.04/stable]", charm.FormatV1},
		{[]string{"zany", "jammy"}, nil, "[ubuntu@22.04/stable]", charm.FormatV1},
	} {
		meta := &charm.Meta{Series: c.series}
		bases, err := charm.ComputedBases(meta, c.manifest)
		if format := charm.MetaFormat(meta, c.manifest); err != nil || fmt.Sprint(bases) != c.bases || format != c.format {
			t.Errorf("%v and %v: got %v, %v in format %d; want %s in format %d", c.series, c.manifest, bases, err, format, c.bases, c.format)
		}
	}
	_, err = charm.ComputedBases(&charm.Meta{Series: []string{"zany"}}, nil)
	checkRefused(t, "zany", err, "unknown series")
}

func TestAnyManifestReadsBack(t *testing.T) {
	for r := range trials() {
		want := &charm.Manifest{}
		for range r.IntN(4) {
			want.Bases = append(want.Bases, charm.Base{
				Name: pick(r, "ubuntu", "centos"), Channel: charm.Channel{Track: pick(r, "7", "22.10"), Risk: pick(r, charm.Stable, charm.Edge)},
				Architectures: []string{"amd64", "s390x", "all"}[:r.IntN(4)],
			})
		}
		text := writeManifest(t, want)
		got, err := readManifest(text)
		checkParsed(t, text, got, err, want)
	}
}

func FuzzReadManifest(f *testing.F) {
	f.Add(twoBases)
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := readManifest(text); err == nil {
			second, err := readManifest(writeManifest(t, first))
			checkParsed(t, text, second, err, first)
		}
	})
}

package charm_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

var validChannels = map[string]charm.Channel{
	"edge":           {Risk: charm.Edge},
	"16":             {Track: "16", Risk: charm.Stable},
	"latest/beta":    {Track: "latest", Risk: charm.Beta},
	"candidate/mend": {Risk: charm.Candidate, Branch: "mend"},
	"3.2/edge/mend":  {Track: "3.2", Risk: charm.Edge, Branch: "mend"},
	"beta/edge/mend": {Track: "beta", Risk: charm.Edge, Branch: "mend"},
}

func TestChannelParsesOrNamesItsFault(t *testing.T) {
	for text, want := range validChannels {
		got, err := charm.ParseChannelNormalize(text)
		checkParsed(t, text, got, err, want)
	}
	for text, want := range map[string]string{
		"":            "empty",
		"16/":         "the form is",
		"16/edge/a/b": "the form is",
		"16/egde":     `the risk is stable, candidate, beta or edge, not "egde"`,
	} {
		_, err := charm.ParseChannelNormalize(text)
		checkRefused(t, text, err, want)
	}
}

func TestZeroChannelIsEmptyAndNormalisesToStable(t *testing.T) {
	var none charm.Channel
	if none.String() != "" || none.Normalize().String() != "stable" {
		t.Errorf("it prints as %q, and as %q with a risk", none, none.Normalize())
	}
}

func TestChannelVectors(t *testing.T) {
	for _, row := range vectortest.Read(t, "channels.tsv") {
		if ch, err := charm.ParseChannelNormalize(row["input"]); row.Parsed(t, err) {
			row.Check(t, "canonical", ch.String())
			row.CheckJSON(t, "wire", ch)
		}
	}
}

func TestAnyChannelReadsBack(t *testing.T) {
	for r := range trials() {
		want := charm.Channel{
			Track:  pick(r, "", "latest", "8.0", "Edge", "ckf-1.9"),
			Risk:   pick(r, charm.Stable, charm.Candidate, charm.Beta, charm.Edge),
			Branch: pick(r, "", "pr-12", "stable"),
		}
		got, err := charm.ParseChannelNormalize(want.String())
		checkParsed(t, want.String(), got, err, want)
	}
}

func FuzzParseChannel(f *testing.F) {
	for text := range validChannels {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := charm.ParseChannelNormalize(text); err == nil {
			second, err := charm.ParseChannelNormalize(first.String())
			checkParsed(t, text, second, err, first)
		}
	})
}

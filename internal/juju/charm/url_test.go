package charm_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

var validURLs = map[string]*charm.URL{
	"db":                    {Schema: "ch", Name: "db", Revision: -1},
	"amd64":                 {Schema: "ch", Name: "amd64", Revision: -1},
	"ch:amd64/db-k8s-0":     {Schema: "ch", Architecture: "amd64", Name: "db-k8s", Revision: 0},
	"ch:riscv64/noble/db-9": {Schema: "ch", Architecture: "riscv64", Series: "noble", Name: "db", Revision: 9},
	"local:jammy/db-2":      {Schema: "local", Series: "jammy", Name: "db", Revision: 2},
	"local:arm64/db-2":      {Schema: "local", Architecture: "arm64", Name: "db", Revision: 2},
}

func TestCharmURLParsesOrNamesItsFault(t *testing.T) {
	for text, want := range validURLs {
		got, err := charm.ParseURL(text)
		checkParsed(t, text, got, err, want)
	}
	for text, want := range map[string]string{
		"cs:db":                      `cannot read charm URL "cs:db": the schema is`,
		"ch:/db":                     "the form is",
		"ch:noble/amd64/db":          "the form is",
		"ch:db#top":                  "is not a charm's name",
		"ch:db-99999999999999999999": "the revision is too large",
	} {
		_, err := charm.ParseURL(text)
		checkRefused(t, text, err, want)
	}
}

func TestURLVectors(t *testing.T) {
	for _, row := range vectortest.Read(t, "charm-urls.tsv") {
		if u, err := charm.ParseURL(row["input"]); row.Parsed(t, err) {
			row.Check(t, "canonical", u.String())
			row.CheckJSON(t, "wire", u.String())
			row.CheckJSON(t, "parts", object{"schema": u.Schema, "architecture": u.Architecture, "series": u.Series, "name": u.Name, "revision": u.Revision})
		}
	}
}

func TestAnyURLReadsBack(t *testing.T) {
	for r := range trials() {
		want := &charm.URL{
			Schema: pick(r, charm.CharmHub, charm.Local), Series: pick(r, "", "noble", "centos7"),
			Name: pick(r, "db", "k8s", "s3-2fa", "amd64"), Revision: pick(r, -1, 0, r.Int()),
		}
		if want.Schema == "ch" || want.Series == "" {
			want.Architecture = pick(r, "", "amd64", "s390x")
		}
		got, err := charm.ParseURL(want.String())
		checkParsed(t, want.String(), got, err, want)
	}
}

func FuzzParseURL(f *testing.F) {
	for text := range validURLs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := charm.ParseURL(text); err == nil {
			second, err := charm.ParseURL(first.String())
			checkParsed(t, text, second, err, first)
		}
	})
}

package charm_test

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/vectortest"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
)

var validOfferURLs = map[string]*charm.OfferURL{
	"data.db":                     {ModelName: "data", ApplicationName: "db"},
	"/bo/data.db:sql":             {User: "bo", ModelName: "data", ApplicationName: "db:sql"},
	"east:data.db":                {Source: "east", ModelName: "data", ApplicationName: "db"},
	"east:b.o@x.org/data.db:ro-1": {Source: "east", User: "b.o@x.org", ModelName: "data", ApplicationName: "db:ro-1"},
}

func TestOfferURLParsesOrNamesItsFault(t *testing.T) {
	for text, want := range validOfferURLs {
		got, err := charm.ParseOfferURL(text)
		checkParsed(t, text, got, err, want)
	}
	for text, want := range map[string]string{
		"db":           `cannot read offer URL "db": the form is`,
		":data.db":     "the form is",
		"data.db:ro-1": "the form is",
		"b_o/data.db":  "is not a user's name",
		"Data.db":      "is not a model's name",
		"data.db-1":    "is not an offer's name",
	} {
		_, err := charm.ParseOfferURL(text)
		checkRefused(t, text, err, want)
	}
}

func TestAsLocalChangesACopy(t *testing.T) {
	url := &charm.OfferURL{Source: "east", User: "bo", ModelName: "data", ApplicationName: "db"}
	if local := url.AsLocal(); local.String() != "bo/data.db" || url.String() != "east:bo/data.db" {
		t.Errorf("got %s from %s", local, url)
	}
}

func TestOfferURLVectors(t *testing.T) {
	for _, row := range vectortest.Read(t, "offer-urls.tsv") {
		u, err := charm.ParseOfferURL(row["input"])
		if charm.IsValidOfferURL(row["input"]) != row.Valid() {
			t.Errorf("%q: IsValidOfferURL is not %t", row["input"], row.Valid())
		}
		if !row.Parsed(t, err) {
			continue
		}
		offer, endpoint, _ := strings.Cut(u.ApplicationName, ":")
		row.Check(t, "canonical", u.String())
		row.CheckJSON(t, "parts", object{"controller": u.Source, "user": u.User, "model": u.ModelName, "offer": offer, "endpoint": endpoint})
		// A URL with no user is not sent until it has been given one.
		if u.User != "" {
			row.CheckJSON(t, "wire", u.AsLocal().String())
		}
	}
}

func TestAnyOfferURLReadsBack(t *testing.T) {
	for r := range trials() {
		want := &charm.OfferURL{
			Source: pick(r, "", "east", "Site_1.b"), User: pick(r, "", "bo", "b.o@x.org"),
			ModelName: pick(r, "m", "2024", "my-data"), ApplicationName: pick(r, "db", "my-db") + pick(r, "", ":sql"),
		}
		got, err := charm.ParseOfferURL(want.String())
		checkParsed(t, want.String(), got, err, want)
	}
}

func FuzzParseOfferURL(f *testing.F) {
	for text := range validOfferURLs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := charm.ParseOfferURL(text); err == nil {
			second, err := charm.ParseOfferURL(first.String())
			checkParsed(t, text, second, err, first)
		}
	})
}

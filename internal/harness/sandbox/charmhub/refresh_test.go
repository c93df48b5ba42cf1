package charmhub

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

const metadata = "{name: db, summary: s, description: d}"

func publish(t *testing.T, c *Catalogue, ch Charm, version string) int {
	t.Helper()
	ch.Metadata, ch.Architectures = metadata, []string{"amd64"}
	ch.Bases = []value.Base{value.Ubuntu(version)}
	revision, err := c.PublishCharm(ch)
	if err != nil {
		t.Fatal(err)
	}
	return revision
}

func TestAnswer(t *testing.T) {
	c := NewCatalogue("http://127.0.0.1")
	publish(t, c, Charm{Release: Release{Revision: new(70)}}, "22.04")
	publish(t, c, Charm{Release: Release{Revision: new(90)}}, "24.04")
	publish(t, c, Charm{Release: Release{Revision: new(80)}}, "22.04")
	publish(t, c, Charm{Release: Release{Channels: []string{"2/edge"}}}, "24.04")
	on := func(version string) transport.Base {
		return transport.Base{Name: "ubuntu", Channel: version, Architecture: "amd64"}
	}
	for _, test := range []struct {
		name  string
		query query
		want  string
	}{
		{"newest for one base", query{name: "db", base: on("22.04")}, "80 latest/stable"},
		{"newest for another", query{name: "db", base: on("24.04")}, "90 latest/stable"},
		{"superseded revision", query{name: "db", revision: new(70)}, "70 "},
		{"next revision", query{name: "db", channel: "2/edge", base: on("24.04")}, "91 2/edge"},
		{"empty channel follows a safer one", query{name: "db", channel: "beta", base: on("24.04")}, "90 latest/stable"},
		{"but not a riskier one", query{name: "db", channel: "2/stable", base: on("24.04")}, "revision-not-found"},
		{"by ID", query{id: c.entries["db"].id(), base: on("24.04")}, "90 latest/stable"},
		{"no base chosen", query{name: "db", base: transport.Base{Name: "NA", Channel: "NA"}}, "invalid-charm-base"},
		{"unsupported base", query{name: "db", base: on("20.04")}, "revision-not-found"},
		{"unknown revision", query{name: "db", revision: new(5)}, "revision-not-found"},
		{"unknown name", query{name: "web"}, "name-not-found"},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, failure := c.answer(test.query)
			got := fmt.Sprintf("%d %s", result.Entity.Revision, result.EffectiveChannel)
			if failure != nil {
				got = string(failure.Code)
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestUnchangedStandInKeepsItsRevision(t *testing.T) {
	c := NewCatalogue("http://127.0.0.1")
	for i, test := range []struct {
		config string
		want   int
	}{{"", 1}, {"", 1}, {"options: {}", 2}} {
		if got := publish(t, c, Charm{StandIn: true, Config: test.config}, "24.04"); got != test.want {
			t.Errorf("publication %d: got revision %d, want %d", i, got, test.want)
		}
	}
}

func TestRiskAloneMeansTheDefaultTrack(t *testing.T) {
	c := NewCatalogue("http://127.0.0.1")
	publish(t, c, Charm{}, "24.04")
	publish(t, c, Charm{Release: Release{DefaultTrack: "14"}}, "24.04")
	base := transport.Base{Name: "ubuntu", Channel: "24.04", Architecture: "amd64"}
	for channel, want := range map[string]string{"": "2 14/stable", "edge": "2 14/stable", "latest/stable": "1 latest/stable"} {
		result, _ := c.answer(query{name: "db", channel: channel, base: base})
		if got := fmt.Sprintf("%d %s", result.Entity.Revision, result.EffectiveChannel); got != want {
			t.Errorf("channel %q: got %q, want %q", channel, got, want)
		}
	}
}

func TestOnlyTheFieldsAskedForCome(t *testing.T) {
	c := NewCatalogue("http://127.0.0.1")
	publish(t, c, Charm{Release: Release{Revision: new(0)}, Actions: "backup: {}"}, "24.04")
	const db = `{"name":"db","revision":0}`
	for request, want := range map[string]string{
		`"actions":[` + db + `],"fields":["revision","resources"]`: `"charm":{"resources":[],"revision":0}}`,
		`"actions":[` + db + `],"fields":["actions-yaml"]`:         `"charm":{"actions-yaml":"backup: {}"}}`,
		`"actions":[` + db + `]`:                                   `"charm":{"download":{"url":`,
		`"actions":[{"name":"web"}]`:                               `"effective-channel":"","error":{"code":"name-not-found"`,
	} {
		reply := httptest.NewRecorder()
		c.Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/v2/charms/refresh", strings.NewReader("{"+request+"}")))
		if got := reply.Body.String(); !strings.Contains(got, want) || strings.Contains(got, "metadata-yaml") {
			t.Errorf("%s: want %s and no metadata in %s", request, want, got)
		}
	}
}

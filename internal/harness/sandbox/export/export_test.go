package export

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

const want = `saas:
  far:
    url: admin/other.far
applications:
  db:
    charm: db
    channel: 14/stable
    revision: 7
    base: ubuntu@24.04
    num_units: 1
    to:
    - lxd:0
    options:
      port: 5433
    constraints: arch=amd64
    bindings:
      "": alpha
      sql: alpha
machines:
  "0":
    constraints: arch=amd64
    annotations:
      rack: a1
    base: ubuntu@24.04
relations:
- - far:db
  - db:sql
--- # overlay.yaml
applications:
  db:
    exposed-endpoints:
      sql:
        expose-to-cidrs:
        - 10.0.0.0/8
    offers:
      shared:
        endpoints:
        - sql
        acl:
          admin: admin
`

func TestBundleHasWhatOnlyAnOverlayMayInASecondDocument(t *testing.T) {
	m, modelErr := state.NewModel(state.Identity{Cloud: state.Machines}, nil)
	meta, metaErr := charm.ParseMeta("{name: db, provides: {sql: mysql}}")
	url, urlErr := value.ParseCharmURL("ch:amd64/db-7")
	if err := errors.Join(modelErr, metaErr, urlErr); err != nil {
		t.Fatal(err)
	}
	if _, err := state.Get(m, Bundle); err == nil {
		t.Error("an empty model was exported")
	}
	err := errors.Join(
		m.Do(func(s *state.State) error {
			s.AddCharm(&state.Charm{URL: url, Charm: &charm.Charm{Meta: meta, Config: charm.Config{"port": {Type: "int"}}}})
			return s.Consume(state.Saas{Name: "far", URL: "admin/other.far", Endpoints: []charm.Relation{{Name: "db", Role: charm.Requirer, Interface: "mysql"}}})
		}),
		m.Deploy(state.Deployment{
			Name: "db", CharmURL: url.String(), NumUnits: 1, Placements: []state.Placement{{Scope: "lxd"}},
			Origin:   state.Origin{Source: state.Charmhub, Architecture: "amd64", Base: value.DefaultBase(), Channel: value.Channel{Track: "14", Risk: "stable"}},
			Settings: state.Input{Strings: map[string]string{"port": "5433"}},
		}),
		m.ChangeApplication("db", func(s *state.State, app *state.Application) error {
			_, err := s.AddRelation([]string{"db", "far"})
			return errors.Join(err,
				s.Annotate(value.MachineKind, "0", state.Annotations{"rack": "a1"}),
				s.Expose(app, map[string]state.Exposure{"sql": {CIDRs: []string{"10.0.0.0/8"}}}),
				s.Offer(state.OfferArgs{Name: "shared", Application: "db", Owner: "admin", Endpoints: map[string]string{"sql": "sql"}}),
			)
		}),
	)
	if err != nil {
		t.Fatal(err)
	}
	got, err := state.Get(m, Bundle)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("got error %v, and -want +got:\n%s", err, diff)
	}
}

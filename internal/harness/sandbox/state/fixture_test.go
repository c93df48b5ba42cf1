package state

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// A fixture is a model that a test has to itself, so it reads the state unguarded.
type fixture struct {
	*testing.T
	*State
	model *Model
}

func newFixture(t *testing.T, cloud Cloud) fixture {
	t.Helper()
	m, err := NewModel(Identity{UUID: "uuid", Name: "test", Owner: "admin", Cloud: cloud, Version: value.Version{Major: 3, Minor: 6, Patch: 14}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{t, m.state, m}
	f.ok(f.CreatePool(Pool{Name: "persistent", Provider: m.CloudProvider()}))
	return f
}

func (f fixture) ok(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// refused checks an error's words and its code, which is "" for none.
func (f fixture) refused(err error, code Code, words string) {
	f.Helper()
	if got, _ := errors.AsType[Code](err); err == nil || got != code || !strings.Contains(err.Error(), words) {
		f.Errorf("got %v with code %q, want %q with code %q", err, got, words, code)
	}
}

func (f fixture) equal(got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Errorf("-want +got:\n%s", diff)
	}
}

const testOptions = `options: {port: {type: int}, ratio: {type: float}, debug: {type: boolean}, title: {type: string, default: Shop}}`

var local = Origin{Source: Local, Architecture: "amd64", Base: value.Ubuntu("24.04")}

// upload adds a charm with testOptions, and with the given keys in its metadata.
func (f fixture) upload(name, metadata string) string {
	f.Helper()
	meta, err := charm.ParseMeta("{name: " + name + ", " + metadata + "}")
	f.ok(err)
	config, err := charm.ParseConfig(testOptions)
	f.ok(err)
	return f.AddLocalCharm(value.CharmURL{Schema: value.LocalSchema, Name: name}, &charm.Charm{Meta: meta, Config: config}).String()
}

func (f fixture) deployment(name, metadata string) Deployment {
	f.Helper()
	return Deployment{Name: name, CharmURL: f.upload(name, metadata), Origin: local}
}

func (f fixture) deployed(d Deployment) *Application {
	f.Helper()
	f.ok(f.model.Deploy(d))
	return f.Applications[d.Name]
}

func (f fixture) app(name, metadata string) *Application {
	f.Helper()
	return f.deployed(f.deployment(name, metadata))
}

func (f fixture) machine(t MachineTemplate) *Machine {
	f.Helper()
	m, err := f.AddMachine(t)
	f.ok(err)
	return m
}

func (f fixture) provisioned(hardware Hardware) *Machine {
	f.Helper()
	m := f.machine(MachineTemplate{})
	m.Instance = &Instance{Hardware: hardware}
	return m
}

func on(machineID string) []Placement { return []Placement{{MachineScope, machineID}} }

// unit adds a unit whose agent has started.
func (f fixture) unit(app *Application, placements []Placement) *Unit {
	f.Helper()
	names, err := f.model.AddUnits(app.Name, 1, placements)
	f.ok(err)
	unit, err := f.Unit(names[0])
	f.ok(err)
	unit.Charm = app.Charm
	return unit
}

func (f fixture) relate(ends ...string) *Relation {
	f.Helper()
	r, err := f.AddRelation(ends)
	f.ok(err)
	return r
}

func (f fixture) constraints(text string) value.Constraints {
	f.Helper()
	cons, err := value.ParseConstraints(text)
	f.ok(err)
	return cons
}

// errorOf drops the value of a call that has one.
func errorOf[T any](_ T, err error) error { return err }

const (
	providesSQL = "provides: {sql: mysql}"
	requiresSQL = "requires: {db: mysql}"
	subordinate = "subordinate: true, requires: {host: {interface: juju-info, scope: container}}"
)

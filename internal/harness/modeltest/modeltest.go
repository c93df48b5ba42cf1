// Package modeltest builds snapshots for tests from a short description:
//
//	machines:
//	  4: {name: node-4, hardware: cores=8 mem=16G, units: [db/0]}
//	  4/lxd/0: {units: [web/2]}
//	dying: [web/2]
//	record:
//	  bindings: [{id: 0, machine: 4, applications: [db, web]}]
//
// Whatever is left out is healthy, amd64 and Ubuntu 22.04. Naming a unit is
// enough to make its application, which runs revision 10 of its namesake charm.
package modeltest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

type description struct {
	Kubernetes   bool
	Cloud        model.Cloud
	Capabilities model.Capabilities
	Constraints  string
	Spaces       []string
	Pools        map[string]string
	Machines     map[string]machine
	Applications map[string]application
	// Relations holds keys, such as "db:sql web:backend".
	Relations []string
	Offers    map[string]*model.Offer
	Saas      map[string]*model.Saas
	Storage   []model.Storage
	Secrets   []secret
	// Dying names machines, applications and units.
	Dying, Leaders []string
	Record         recorded
}

type machine struct {
	Name, Instance, Base, Hardware, Constraints string
	Addresses, Spaces, Units                    []string
	// Agent is its status. A pending machine has no hardware yet.
	Agent      status.Status
	Controller bool
}

type application struct {
	Charm, Channel, Base, Constraints string
	Local, Subordinate                bool
	Revision, Scale                   int
	Options, Bindings, Annotations    map[string]string
	Exposure                          map[string]model.Exposure
	Resources                         map[string]model.Resource
	// Stranded units have no machine.
	Stranded []string
}

type recorded struct {
	Bindings            []record.Mapping
	Created             map[string][]string
	Deployments         map[string]record.Deployment
	Digests, Directives map[string]string
	Intents             []record.Intent
}

// Parse returns the model that a description describes.
func Parse(t testing.TB, text string) *model.Snapshot {
	t.Helper()
	var d description
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&d); err != nil && !errors.Is(err, io.EOF) {
		t.Fatalf("cannot read the model: %v", err)
	}
	s := &model.Snapshot{
		Name: "test", User: "admin", Kubernetes: d.Kubernetes, Cloud: d.Cloud, Constraints: constraints.MustParse(d.Constraints),
		Capabilities: d.Capabilities, Spaces: d.Spaces, Pools: model.Pools{Providers: d.Pools}, Offers: d.Offers, Saas: d.Saas, Storage: d.Storage,
		Machines: map[string]*model.Machine{}, Applications: map[string]*model.Application{}, Secrets: buildSecrets(d.Secrets), Record: d.Record.build(),
	}
	for name := range d.Applications {
		d.addApplication(s, name, nil)
	}
	for id := range natural.All(d.Machines) {
		d.addMachine(s, id)
	}
	for _, key := range d.Relations {
		var r model.Relation
		for i, end := range strings.Fields(key) {
			r.Ends[i].Application, r.Ends[i].Name, _ = strings.Cut(end, ":")
		}
		s.Relations = append(s.Relations, r)
	}
	s.Index()
	return s
}

func (d description) addMachine(s *model.Snapshot, id string) {
	spec := d.Machines[id]
	m := &model.Machine{
		ID: id, Hostname: spec.Name, InstanceID: spec.Instance, Addresses: spec.Addresses, Spaces: spec.Spaces,
		Base: parseBase(spec.Base), Constraints: constraints.MustParse(spec.Constraints), Hardware: instance.MustParseHardware(spec.Hardware),
		Dying: slices.Contains(d.Dying, id), Controller: spec.Controller, Agent: model.Status{Value: cmp.Or(spec.Agent, status.Started)},
	}
	if m.Hardware.Arch == nil && spec.Agent != status.Pending {
		m.Hardware.Arch = new("amd64")
	}
	s.Machines[id] = m
	for _, name := range spec.Units {
		u := d.unit(name, status.Idle)
		if u.Machine = id; s.Applications[u.Application()] == nil {
			d.addApplication(s, u.Application(), m)
		}
		s.AddUnit(u, nil)
	}
}

func (d description) unit(name string, agent status.Status) *model.Unit {
	return &model.Unit{
		Name: name, Dying: slices.Contains(d.Dying, name), Leader: slices.Contains(d.Leaders, name),
		Agent: model.Status{Value: agent}, Workload: model.Status{Value: status.Active},
	}
}

// addApplication takes the platform from a machine, if there is one.
func (d description) addApplication(s *model.Snapshot, name string, on *model.Machine) {
	spec, arch := d.Applications[name], "amd64"
	appBase := parseBase(spec.Base)
	if on != nil {
		appBase, arch = on.Base, cmp.Or(on.Arch(), arch)
	}
	ref := model.CharmRef{Name: cmp.Or(spec.Charm, name), Local: spec.Local, Revision: cmp.Or(spec.Revision, 10)}
	if ref.URL = fmt.Sprintf("local:%s-%d", ref.Name, ref.Revision); !ref.Local {
		channel, err := charm.ParseChannelNormalize(cmp.Or(spec.Channel, "stable"))
		if err != nil {
			panic(err)
		}
		ref.URL, ref.Arch, ref.Channel = fmt.Sprintf("ch:%s/%s-%d", arch, ref.Name, ref.Revision), arch, channel
	}
	settings := &model.Settings{
		Options: map[string]model.Option{}, Constraints: constraints.MustParse(spec.Constraints, "arch="+arch),
		Annotations: spec.Annotations, Resources: spec.Resources, DeclaredResources: declaredAsFiles(spec.Resources),
	}
	for option, value := range spec.Options {
		settings.Options[option] = model.Option{Value: value, Set: true}
	}
	s.Applications[name] = &model.Application{
		Name: name, Charm: ref, Base: appBase, Subordinate: spec.Subordinate, Dying: slices.Contains(d.Dying, name),
		Scale: spec.Scale, Exposure: spec.Exposure, Bindings: spec.Bindings, Settings: settings,
	}
	for _, unit := range spec.Stranded {
		s.AddUnit(d.unit(unit, status.Allocating), nil)
	}
}

func (spec recorded) build() record.Record {
	r := record.Record{Created: spec.Created, Digests: spec.Digests, Directives: spec.Directives, Intents: spec.Intents}.Clone()
	for _, b := range spec.Bindings {
		r.Mappings[b.ID] = append(r.Mappings[b.ID], b)
	}
	for name, d := range spec.Deployments {
		d.Name = name
		r.Deployments[name] = d
	}
	return r
}

func parseBase(text string) base.Base {
	return base.MustParseBaseFromString(cmp.Or(text, "ubuntu@22.04"))
}

func declaredAsFiles(resources map[string]model.Resource) map[string]charm.ResourceMeta {
	declared := map[string]charm.ResourceMeta{}
	for name := range resources {
		declared[name] = charm.ResourceMeta{Name: name, Type: charm.TypeFile, Path: name}
	}
	return declared
}

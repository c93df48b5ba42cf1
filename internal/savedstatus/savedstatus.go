// Package savedstatus reads the saved output of "juju status" as a snapshot.
package savedstatus

import (
	"errors"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Want follows any complaint that a file is not a saved status.
const Want = `expected the output of "juju status --format json" or "--format yaml"`

// Parse makes a snapshot from the JSON or YAML output of "juju status". Text that
// is not YAML is a problem, and any other fault is an error that starts with name.
//
// Status does not always say which endpoint is related to which; where it leaves
// that open, the stated relations are taken to be the live ones.
func Parse(name string, data []byte, stated []bundle.Relation) (*model.Snapshot, diag.List, error) {
	if err := checkSize(data); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	var saved savedModel
	problems, err := yamltree.Decode(name, data, &saved)
	if err != nil {
		return nil, nil, fmt.Errorf("%w; %s", err, Want)
	}
	if len(problems) > 0 {
		return nil, problems, nil
	}
	if saved.Model.Name == "" {
		return nil, nil, fmt.Errorf("%s: it names no model; %s", name, Want)
	}
	s, err := saved.snapshot(stated)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil, nil
}

func (m savedModel) snapshot(stated []bundle.Relation) (*model.Snapshot, error) {
	s := &model.Snapshot{
		Name:         m.Model.Name,
		Kubernetes:   m.Model.Type == "caas",
		Saved:        true,
		Machines:     map[string]*model.Machine{},
		Applications: map[string]*model.Application{},
		Saas:         map[string]*model.Saas{},
		Offers:       map[string]*model.Offer{},
		Relations:    m.relations(stated),
	}
	if err := addMachines(s, m.Machines); err != nil {
		return nil, err
	}
	if err := addApplications(s, m.Applications); err != nil {
		return nil, err
	}
	for name, saas := range m.Saas.all() {
		s.AddSaas(name, &model.Saas{URL: saas.URL, Dying: dying(saas.Life), Status: saas.Status.parse()})
	}
	for name, offer := range m.Offers.all() {
		s.Offers[name] = &model.Offer{Application: offer.Application, Endpoints: natural.Keys(offer.Endpoints)}
	}
	s.Index()
	if err := checkWhole(s); err != nil {
		return nil, err
	}
	return s, nil
}

// checkWhole refuses status that was filtered or edited until it names machines
// that it does not describe.
func checkWhole(s *model.Snapshot) error {
	for id := range natural.All(s.Machines) {
		if s.Machines[model.HostOf(id)] == nil {
			return fmt.Errorf("container %s: the status has no machine %s", id, model.HostOf(id))
		}
	}
	for _, app := range natural.All(s.Applications) {
		for _, u := range app.Units {
			if !names.IsValidUnit(u.Name) {
				return fmt.Errorf("%q is not a unit's name", u.Name)
			}
			if u.Machine != "" && s.Machines[u.Machine] == nil {
				return fmt.Errorf("unit %s: the status has no machine %s", u.Name, u.Machine)
			}
		}
	}
	return nil
}

func addMachines(s *model.Snapshot, machines byName[savedMachine]) error {
	for id, m := range machines.all() {
		if err := checkRoom(s); err != nil {
			return err
		}
		if !names.IsValidMachine(id) {
			return fmt.Errorf("%q is not a machine ID", id)
		}
		if m.InstanceID == "pending" {
			m.InstanceID = ""
		}
		if m.DNSName != "" {
			m.Addresses = append(m.Addresses, m.DNSName)
		}
		machineBase, baseErr := m.Base.parse(m.Series)
		cons, consErr := constraints.ParseReported(m.Constraints)
		hardware, hardwareErr := instance.ParseHardware(m.Hardware)
		if err := errors.Join(baseErr, consErr, hardwareErr); err != nil {
			return fmt.Errorf("machine %s: %w", id, err)
		}
		s.Machines[id] = &model.Machine{
			ID: id, Hostname: m.Hostname, DisplayName: m.DisplayName, InstanceID: m.InstanceID, Addresses: m.Addresses, Spaces: m.spaces(),
			Base: machineBase, Constraints: cons, Hardware: hardware,
			Dying: dying(m.Agent.Life), Controller: m.Controller != "",
			Agent: m.Agent.parse(), Instance: m.Instance.parse(),
		}
		if err := addMachines(s, m.Containers); err != nil {
			return err
		}
	}
	return nil
}

func (m savedMachine) spaces() []string {
	var spaces []string
	for _, nic := range m.Interfaces.all() {
		spaces = append(spaces, strings.Fields(nic.Space)...)
	}
	return natural.Sorted(spaces)
}

func addApplications(s *model.Snapshot, applications byName[savedApplication]) error {
	for name, a := range applications.all() {
		if err := checkRoom(s); err != nil {
			return err
		}
		appBase, baseErr := a.Base.parse(a.Series)
		channel, channelErr := a.channel()
		if err := errors.Join(baseErr, channelErr); err != nil {
			return fmt.Errorf("application %s: %w", name, err)
		}
		app := &model.Application{
			Name:  name,
			Charm: model.CharmRef{URL: a.Charm, Name: a.CharmName, Local: a.CharmOrigin == "local", Revision: a.CharmRevision, Channel: channel},
			Base:  appBase, Subordinate: len(a.SubordinateTo) > 0, Dying: dying(a.Life), Scale: a.Scale, Bindings: a.Bindings,
		}
		if a.Exposed {
			app.Exposure = map[string]model.Exposure{"": model.Everywhere()}
		}
		s.Applications[name] = app
	}
	for _, a := range applications.all() {
		addUnits(s, a.Units, nil)
	}
	return nil
}

// channel is empty for a local charm, which has none.
func (a savedApplication) channel() (charm.Channel, error) {
	if a.CharmChannel == "" {
		return charm.Channel{}, nil
	}
	return charm.ParseChannelNormalize(a.CharmChannel)
}

func addUnits(s *model.Snapshot, units byName[savedUnit], principal *model.Unit) {
	for name, u := range units.all() {
		unit := &model.Unit{Name: name, Machine: u.Machine, Dying: dying(u.Agent.Life), Leader: u.Leader, Agent: u.Agent.parse(), Workload: u.Workload.parse()}
		s.AddUnit(unit, principal)
		addUnits(s, u.Subordinates, unit)
	}
}

func dying(life string) bool {
	return life == "dying" || life == "dead"
}

func (s savedStatus) parse() model.Status {
	return model.Status{Value: status.Status(s.Current), Message: s.Message}
}

// parse falls back on the series that Juju 2 prints in place of a base.
func (b savedBase) parse(series string) (base.Base, error) {
	switch {
	case b.Name != "":
		return base.ParseBase(b.Name, b.Channel)
	case series == base.KubernetesSeries:
		return base.LegacyKubernetesBase(), nil
	case series != "":
		return base.GetBaseFromSeries(series)
	}
	return base.Base{}, nil
}

package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Status reads the part of a snapshot that one status call gives.
func (r Reader) Status(ctx context.Context) (*model.Snapshot, error) {
	s := &model.Snapshot{
		Name: r.Controller + ":" + r.Model, UUID: r.UUID, User: r.user(), Kubernetes: r.Kubernetes,
		Capabilities: capabilitiesOf(r.server(), r.store.IsJAAS(r.Controller)),
	}
	full, err := r.api().Status(ctx)
	if err == nil {
		err = addStatus(s, full)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the model's status: %w", err)
	}
	return s, nil
}

// addStatus fails if anything that it knows of cannot be read. What is left out
// of a snapshot would be left out of the checks too.
func addStatus(s *model.Snapshot, full api.FullStatus) (err error) {
	s.Machines, s.Applications = map[string]*model.Machine{}, map[string]*model.Application{}
	s.Saas, s.Offers = map[string]*model.Saas{}, map[string]*model.Offer{}
	if s.Now = full.Now; s.Now.IsZero() {
		s.Now = time.Now()
	}
	if s.Version, err = version.Parse(full.Model.Version); err != nil {
		return err
	}
	if err := errors.Join(addMachines(s, full.Machines), addApplications(s, full.Applications), addCrossModel(s, full)); err != nil {
		return err
	}
	addRelations(s, full.Relations)
	s.Index()
	return nil
}

// incomplete is the error of an entry that the controller could not fill in.
func incomplete(kind, name string, cause error) error {
	err := fmt.Errorf("%s %s: %w", kind, name, cause)
	if means(cause, gone) {
		// It or a unit came or went while the controller was gathering the status.
		return classed{err, model.ErrChanging}
	}
	return classed{err, model.ErrTransient}
}

func addMachines(s *model.Snapshot, machines map[string]api.MachineStatus) error {
	for id, m := range machines {
		machineBase, baseErr := base.ParseBase(m.Base.Name, m.Base.Channel)
		cons, consErr := constraints.ParseReported(m.Constraints)
		hardware, hardwareErr := instance.ParseHardware(m.Hardware)
		if err := errors.Join(baseErr, consErr, hardwareErr); err != nil {
			return fmt.Errorf("machine %s: %w", id, err)
		}
		machine := &model.Machine{
			ID: id, Hostname: m.Hostname, DisplayName: m.DisplayName, Addresses: m.Addresses, Spaces: spacesOf(m),
			Base: machineBase, Constraints: cons, Hardware: hardware,
			Dying: m.Agent.Life.Ending(), Controller: slices.Contains(m.Jobs, api.JobManageModel),
			Agent: statusOf(m.Agent), Instance: statusOf(m.Instance), Modification: statusOf(m.Modification),
		}
		if m.InstanceID != "pending" {
			machine.InstanceID = m.InstanceID
		}
		if m.DNSName != "" {
			machine.Addresses = append(machine.Addresses, m.DNSName)
		}
		s.Machines[id] = machine
		if err := addMachines(s, m.Containers); err != nil {
			return err
		}
	}
	return nil
}

// spacesOf returns the spaces that a machine has an address in. An interface
// with addresses in several lists them all, with blanks between.
func spacesOf(m api.MachineStatus) []string {
	var spaces []string
	for _, nic := range m.Interfaces {
		spaces = append(spaces, strings.Fields(nic.Spaces)...)
	}
	return natural.Sorted(spaces)
}

func addApplications(s *model.Snapshot, applications map[string]api.ApplicationStatus) error {
	for name, a := range applications {
		if err := a.Err(); err != nil {
			return incomplete("application", name, err)
		}
		ref, refErr := charmRef(a.Charm, a.Channel)
		appBase, baseErr := base.ParseBase(a.Base.Name, a.Base.Channel)
		if err := errors.Join(refErr, baseErr); err != nil {
			return fmt.Errorf("application %s: %w", name, err)
		}
		if len(a.Bindings) == 0 {
			// Status omits the bindings of an application that has only this one.
			a.Bindings = map[string]string{"": names.DefaultSpace}
		}
		s.Applications[name] = &model.Application{
			Name: name, Charm: ref, Base: appBase, Dying: a.Life.Ending(), Scale: a.Scale, Status: statusOf(a.Status),
			Subordinate: len(a.SubordinateTo) > 0, Exposure: exposureOf(a), Bindings: a.Bindings,
		}
	}
	for _, a := range applications {
		addUnits(s, a.Units, nil)
	}
	return nil
}

func charmRef(charmURL, channel string) (model.CharmRef, error) {
	url, err := charm.ParseURL(charmURL)
	if err != nil {
		// A charm of the retired store. It matters only to a bundle that names its
		// application, and there it is another charm.
		return model.CharmRef{URL: charmURL}, nil
	}
	ref := model.CharmRef{URL: charmURL, Name: url.Name, Local: url.Schema == charm.Local, Revision: url.Revision, Arch: url.Architecture}
	if channel != "" && !ref.Local {
		ref.Channel, err = charm.ParseChannelNormalize(channel)
	}
	return ref, err
}

func exposureOf(a api.ApplicationStatus) map[string]model.Exposure {
	if !a.Exposed {
		return nil
	}
	if len(a.ExposedEndpoints) == 0 {
		return map[string]model.Exposure{"": model.Everywhere()}
	}
	exposure := map[string]model.Exposure{}
	for endpoint, e := range a.ExposedEndpoints {
		exposure[endpoint] = model.NewExposure(e.Spaces, e.CIDRs)
	}
	return exposure
}

func addUnits(s *model.Snapshot, units map[string]api.UnitStatus, principal *model.Unit) {
	for name, u := range units {
		unit := &model.Unit{
			Name: name, Machine: u.Machine, Address: u.PublicAddress, Dying: u.Agent.Life.Ending(), Leader: u.Leader,
			Agent: statusOf(u.Agent), Workload: statusOf(u.Workload), UpgradingFrom: u.Charm,
		}
		if unit.Address == "" {
			unit.Address = u.Address
		}
		s.AddUnit(unit, principal)
		addUnits(s, u.Subordinates, unit)
	}
}

func addRelations(s *model.Snapshot, relations []api.RelationStatus) {
	for _, r := range relations {
		if len(r.Endpoints) != 2 {
			s.LocalRelations = append(s.LocalRelations, r.ID)
			continue
		}
		relation := model.Relation{Container: r.Scope == string(charm.ScopeContainer), Status: statusOf(r.Status)}
		for i, end := range r.Endpoints {
			relation.Ends[i] = object.Endpoint{Application: end.Application, Name: end.Name}
		}
		if s.Applications[relation.Ends[0].Application] != nil && s.Applications[relation.Ends[1].Application] != nil {
			s.LocalRelations = append(s.LocalRelations, r.ID)
		}
		s.Relations = append(s.Relations, relation)
	}
}

func addCrossModel(s *model.Snapshot, full api.FullStatus) error {
	for name, saas := range full.Saas {
		if err := saas.Err(); err != nil {
			return incomplete("saas", name, err)
		}
		s.AddSaas(name, &model.Saas{URL: saas.URL, Dying: saas.Life.Ending(), Status: statusOf(saas.Status), Endpoints: relationsOf(saas.Endpoints)})
	}
	for name, offer := range full.Offers {
		if err := offer.Err(); err != nil {
			return incomplete("offer", name, err)
		}
		s.Offers[name] = &model.Offer{Application: offer.Application, Endpoints: natural.Keys(offer.Endpoints), Connections: offer.Connections, Joined: offer.Joined}
	}
	return nil
}

func statusOf(s api.Status) model.Status {
	return model.Status{Value: status.Status(s.Value), Message: s.Message, Since: s.Since}
}

package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju/juju/api/client/client"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju/juju/core/life"
	coremodel "github.com/juju/juju/core/model"
	"github.com/juju/juju/core/network"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/loggo"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

var logger = loggo.GetLogger("bundler.controller")

// Status reads the part of a snapshot that one status call gives.
func (r Reader) Status(ctx context.Context) (*model.Snapshot, error) {
	full, err := client.NewClient(r.conn(ctx), logger).Status(nil)
	if err != nil {
		return nil, statusError(err)
	}
	s := &model.Snapshot{
		Name: r.Controller + ":" + r.Model, UUID: r.UUID, User: r.user(), Kubernetes: r.Kubernetes, Now: time.Now(),
		Capabilities: capabilitiesOf(r.model.conn),
		Machines:     map[string]*model.Machine{}, Applications: map[string]*model.Application{},
		Saas: map[string]*model.Saas{}, Offers: map[string]*model.Offer{},
	}
	if full.ControllerTimestamp != nil {
		s.Now = *full.ControllerTimestamp
	}
	// An unreadable version only turns off the check of what charms assume.
	s.Version, _ = version.Parse(full.Model.Version)
	if err := errors.Join(addMachines(s, full.Machines), addApplications(s, full.Applications)); err != nil {
		return nil, fmt.Errorf("cannot read the model's status: %w", err)
	}
	addRelations(s, full.Relations)
	addCrossModel(s, full)
	s.Index()
	return s, nil
}

func addMachines(s *model.Snapshot, machines map[string]params.MachineStatus) error {
	for id, m := range machines {
		machineBase, baseErr := base.ParseBase(m.Base.Name, m.Base.Channel)
		cons, consErr := constraints.Parse(m.Constraints)
		if err := errors.Join(baseErr, consErr); err != nil {
			return fmt.Errorf("machine %s: %w", id, err)
		}
		// Hardware that cannot be read is unknown, as it is before provisioning.
		hardware, _ := instance.ParseHardware(m.Hardware)
		machine := &model.Machine{
			ID: id, Hostname: m.Hostname, DisplayName: m.DisplayName, Addresses: m.IPAddresses, Spaces: spacesOf(m),
			Base: machineBase, Constraints: cons, Hardware: hardware,
			Dying: dying(m.AgentStatus.Life), Controller: slices.Contains(m.Jobs, coremodel.JobManageModel),
			Agent: statusOf(m.AgentStatus), Instance: statusOf(m.InstanceStatus), Modification: statusOf(m.ModificationStatus),
		}
		if m.InstanceId != "pending" {
			machine.InstanceID = string(m.InstanceId)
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
func spacesOf(m params.MachineStatus) []string {
	var spaces []string
	for _, nic := range m.NetworkInterfaces {
		spaces = append(spaces, strings.Fields(nic.Space)...)
	}
	return natural.Sorted(spaces)
}

func addApplications(s *model.Snapshot, applications map[string]params.ApplicationStatus) error {
	for name, a := range applications {
		if a.Err != nil {
			kind := model.ErrTransient
			if means(a.Err, gone) {
				// It or a unit came or went while the controller was gathering the status.
				kind = model.ErrChanging
			}
			return classed{fmt.Errorf("application %s: %w", name, a.Err), kind}
		}
		ref, refErr := charmRef(a.Charm, a.CharmChannel)
		appBase, baseErr := base.ParseBase(a.Base.Name, a.Base.Channel)
		if err := errors.Join(refErr, baseErr); err != nil {
			return fmt.Errorf("application %s: %w", name, err)
		}
		if len(a.EndpointBindings) == 0 {
			// Status omits the bindings of an application that has only this one.
			a.EndpointBindings = map[string]string{"": network.AlphaSpaceName}
		}
		s.Applications[name] = &model.Application{
			Name: name, Charm: ref, Base: appBase, Dying: dying(a.Life), Scale: a.Scale, Status: statusOf(a.Status),
			Subordinate: len(a.SubordinateTo) > 0, Exposure: exposureOf(a), Bindings: a.EndpointBindings,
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
	ref := model.CharmRef{URL: charmURL, Name: url.Name, Local: charm.Local.Matches(url.Schema), Revision: url.Revision, Arch: url.Architecture}
	if channel != "" && !ref.Local {
		ref.Channel, err = charm.ParseChannelNormalize(channel)
	}
	return ref, err
}

func exposureOf(a params.ApplicationStatus) map[string]model.Exposure {
	if !a.Exposed {
		return nil
	}
	if len(a.ExposedEndpoints) == 0 {
		return map[string]model.Exposure{"": model.Everywhere()}
	}
	exposure := map[string]model.Exposure{}
	for endpoint, e := range a.ExposedEndpoints {
		exposure[endpoint] = model.NewExposure(e.ExposeToSpaces, e.ExposeToCIDRs)
	}
	return exposure
}

func addUnits(s *model.Snapshot, units map[string]params.UnitStatus, principal *model.Unit) {
	for name, u := range units {
		unit := &model.Unit{
			Name: name, Machine: u.Machine, Address: u.PublicAddress, Dying: dying(u.AgentStatus.Life), Leader: u.Leader,
			Agent: statusOf(u.AgentStatus), Workload: statusOf(u.WorkloadStatus), UpgradingFrom: u.Charm,
		}
		if unit.Address == "" {
			unit.Address = u.Address
		}
		s.AddUnit(unit, principal)
		addUnits(s, u.Subordinates, unit)
	}
}

func addRelations(s *model.Snapshot, relations []params.RelationStatus) {
	for _, r := range relations {
		if len(r.Endpoints) != 2 {
			continue
		}
		relation := model.Relation{Container: r.Scope == string(charm.ScopeContainer)}
		for i, end := range r.Endpoints {
			relation.Ends[i] = model.Endpoint{Application: end.ApplicationName, Name: end.Name}
		}
		s.Relations = append(s.Relations, relation)
	}
}

func addCrossModel(s *model.Snapshot, full *params.FullStatus) {
	for name, remote := range full.RemoteApplications {
		// Juju marks a terminated saas as dead, and then keeps it until it is removed by hand.
		terminated := statusOf(remote.Status).Value == status.Terminated
		saas := &model.Saas{URL: remote.OfferURL, Dying: dying(remote.Life) && !terminated, Terminated: terminated}
		for _, e := range remote.Endpoints {
			saas.Endpoints = append(saas.Endpoints, charm.Relation{Name: e.Name, Role: e.Role, Interface: e.Interface})
		}
		s.Saas[name] = saas
	}
	for name, offer := range full.Offers {
		s.Offers[name] = &model.Offer{Application: offer.ApplicationName, Endpoints: natural.Keys(offer.Endpoints), Connections: offer.TotalConnectedCount}
	}
}

func dying(value life.Value) bool {
	return value != "" && value != life.Alive
}

func statusOf(s params.DetailedStatus) model.Status {
	converted := model.Status{Value: status.Status(s.Status), Message: s.Info}
	if s.Since != nil {
		converted.Since = *s.Since
	}
	return converted
}

package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/core/base"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/instance"
	"github.com/juju/juju/core/status"
	"github.com/juju/names/v5"
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// The saved types mirror what "juju status" prints as JSON or YAML.
type (
	savedModel struct {
		Model        struct{ Name, Type, Cloud string }
		Machines     map[string]savedMachine
		Applications map[string]savedApplication
		Saas         map[string]struct {
			URL, Life string
			Relations map[string][]string
		} `yaml:"application-endpoints"`
		Offers map[string]struct {
			Application string
			Endpoints   map[string]struct{}
		}
	}
	savedMachine struct {
		Agent       savedStatus `yaml:"juju-status"`
		Instance    savedStatus `yaml:"machine-status"`
		Hostname    string
		DisplayName string   `yaml:"display-name"`
		DNSName     string   `yaml:"dns-name"`
		InstanceID  string   `yaml:"instance-id"`
		Addresses   []string `yaml:"ip-addresses"`
		Controller  string   `yaml:"controller-member-status"`
		Constraints string
		Hardware    string
		Containers  map[string]savedMachine
		Base        savedBase `yaml:",inline"`
	}
	savedApplication struct {
		Charm         string
		CharmName     string `yaml:"charm-name"`
		CharmOrigin   string `yaml:"charm-origin"`
		CharmRevision int    `yaml:"charm-rev"`
		CharmChannel  string `yaml:"charm-channel"`
		Life          string
		Scale         int
		Exposed       bool
		SubordinateTo []string          `yaml:"subordinate-to"`
		Bindings      map[string]string `yaml:"endpoint-bindings"`
		Relations     map[string][]savedRelation
		Units         map[string]savedUnit
		Base          savedBase `yaml:",inline"`
	}
	savedUnit struct {
		Agent        savedStatus `yaml:"juju-status"`
		Workload     savedStatus `yaml:"workload-status"`
		Machine      string
		Leader       bool
		Subordinates map[string]savedUnit
	}
	savedRelation struct {
		Application string `yaml:"related-application"`
		Interface   string
		Scope       string
	}
	savedStatus struct{ Current, Message, Life string }
	savedBase   struct {
		Base   struct{ Name, Channel string }
		Series string
	}
)

// UnmarshalYAML also takes the bare application name that Juju 2 prints.
func (r *savedRelation) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&r.Application)
	}
	type fields savedRelation
	return node.Decode((*fields)(r))
}

// ParseStatus makes a snapshot from the JSON or YAML output of "juju status".
func ParseStatus(data []byte) (*Snapshot, error) {
	const want = `want the output of "juju status --format json" or "--format yaml"`
	var saved savedModel
	if err := yaml.Unmarshal(data, &saved); err != nil {
		return nil, fmt.Errorf("%s: %w", want, err)
	}
	if saved.Model.Name == "" {
		return nil, errors.New(want + ": it names no model")
	}
	s := &Snapshot{
		Name:         saved.Model.Name,
		Kubernetes:   saved.Model.Type == "caas",
		Saved:        true,
		Machines:     map[string]*Machine{},
		Applications: map[string]*Application{},
		Saas:         map[string]*Saas{},
		Offers:       map[string]*Offer{},
		Relations:    saved.relations(),
	}
	if err := errors.Join(s.addSavedMachines(saved.Machines), s.addSavedApplications(saved.Applications)); err != nil {
		return nil, err
	}
	for name, saas := range saved.Saas {
		s.Saas[name] = &Saas{URL: saas.URL, Dying: dying(saas.Life)}
	}
	for name, offer := range saved.Offers {
		s.Offers[name] = &Offer{Application: offer.Application, Endpoints: natural.Keys(offer.Endpoints)}
	}
	s.Index()
	if err := s.checkWhole(); err != nil {
		return nil, err
	}
	return s, nil
}

// checkWhole refuses status that was filtered or edited until it names machines
// that it does not describe.
func (s *Snapshot) checkWhole() error {
	for id := range natural.All(s.Machines) {
		if s.Machines[HostOf(id)] == nil {
			return fmt.Errorf("container %s: the status has no machine %s", id, HostOf(id))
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

func (s *Snapshot) addSavedMachines(machines map[string]savedMachine) error {
	for id, m := range natural.All(machines) {
		if !names.IsValidMachine(id) {
			return fmt.Errorf("%q is not a machine ID", id)
		}
		if m.InstanceID == "pending" {
			m.InstanceID = ""
		}
		if m.DNSName != "" {
			m.Addresses = append(m.Addresses, m.DNSName)
		}
		machineBase, baseErr := m.Base.parse()
		cons, consErr := constraints.Parse(m.Constraints)
		hardware, hardwareErr := instance.ParseHardware(m.Hardware)
		if err := errors.Join(baseErr, consErr, hardwareErr); err != nil {
			return fmt.Errorf("machine %s: %w", id, err)
		}
		s.Machines[id] = &Machine{
			ID: id, Hostname: m.Hostname, DisplayName: m.DisplayName, InstanceID: m.InstanceID, Addresses: m.Addresses,
			Base: machineBase, Constraints: cons, Hardware: hardware,
			Dying: dying(m.Agent.Life), Controller: m.Controller != "",
			Agent: m.Agent.parse(), Instance: m.Instance.parse(),
		}
		if err := s.addSavedMachines(m.Containers); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) addSavedApplications(applications map[string]savedApplication) error {
	for name, a := range natural.All(applications) {
		appBase, err := a.Base.parse()
		if err != nil {
			return fmt.Errorf("application %s: %w", name, err)
		}
		// A local charm has no channel, and then none is wanted.
		channel, _ := charm.ParseChannelNormalize(a.CharmChannel)
		app := &Application{
			Name:  name,
			Charm: CharmRef{URL: a.Charm, Name: a.CharmName, Local: a.CharmOrigin == "local", Revision: a.CharmRevision, Channel: channel},
			Base:  appBase, Subordinate: len(a.SubordinateTo) > 0, Dying: dying(a.Life), Scale: a.Scale, Bindings: a.Bindings,
		}
		if a.Exposed {
			app.Exposure = map[string]Exposure{"": Everywhere()}
		}
		s.Applications[name] = app
	}
	for _, a := range applications {
		s.addSavedUnits(a.Units, nil)
	}
	return nil
}

func (s *Snapshot) addSavedUnits(units map[string]savedUnit, principal *Unit) {
	for name, u := range units {
		unit := &Unit{Name: name, Machine: u.Machine, Dying: dying(u.Agent.Life), Leader: u.Leader, Agent: u.Agent.parse(), Workload: u.Workload.parse()}
		s.AddUnit(unit, principal)
		s.addSavedUnits(u.Subordinates, unit)
	}
}

// relations pairs up endpoints. Status lists each end apart, with only the
// other application's name, so ends are matched by interface.
func (m savedModel) relations() []Relation {
	var relations []Relation
	for name, app := range m.Applications {
		for endpoint, peers := range app.Relations {
			for _, peer := range peers {
				add := func(other string) {
					ends := [2]Endpoint{{name, endpoint}, {peer.Application, other}}
					relations = append(relations, Relation{Ends: ends, Container: peer.Scope == string(charm.ScopeContainer)})
				}
				for other, back := range m.Applications[peer.Application].Relations {
					if name < peer.Application && slices.Contains(back, savedRelation{name, peer.Interface, peer.Scope}) {
						add(other)
					}
				}
				for other, back := range m.Saas[peer.Application].Relations {
					if slices.Contains(back, name) {
						add(other)
					}
				}
			}
		}
	}
	return relations
}

func dying(life string) bool {
	return life == "dying" || life == "dead"
}

func (s savedStatus) parse() Status {
	return Status{Value: status.Status(s.Current), Message: s.Message}
}

func (b savedBase) parse() (base.Base, error) {
	switch {
	case b.Base.Name != "":
		return base.ParseBase(b.Base.Name, b.Base.Channel)
	case b.Series == base.Kubernetes.String():
		return base.LegacyKubernetesBase(), nil
	case b.Series != "":
		return base.GetBaseFromSeries(b.Series)
	}
	return base.Base{}, nil
}

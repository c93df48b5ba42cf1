package jujucli

import "github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"

// shownStatus is what "juju status" prints as JSON or YAML. Its names and shapes
// are not those of the wire.
type shownStatus struct {
	Model        shownModel                  `json:"model"`
	Machines     map[string]shownMachine     `json:"machines"`
	Applications map[string]shownApplication `json:"applications"`
	SAAS         map[string]shownSAAS        `json:"application-endpoints,omitempty"`
	Offers       map[string]shownOffer       `json:"offers,omitempty"`
	Storage      shownStorage                `json:"storage"`
	Controller   shownController             `json:"controller"`
}

type shownModel struct {
	Name       string     `json:"name"`
	Type       string     `json:"type"`
	Controller string     `json:"controller"`
	Cloud      string     `json:"cloud"`
	Region     string     `json:"region,omitempty"`
	Version    string     `json:"version"`
	Status     shownState `json:"model-status"`
	SLA        string     `json:"sla,omitempty"`
}

type shownController struct {
	Timestamp string `json:"timestamp"`
}

func (s *fullStatus) shown(controller string, storage shownStorage) shownStatus {
	m := s.Model
	shown := shownStatus{
		Model:        shownModel{m.Name, m.Type, controller, tagID(m.CloudTag), m.Region, m.Version, m.Status.shown(), m.SLA},
		Machines:     mapValues(s.Machines, machineStatus.shown),
		Applications: map[string]shownApplication{},
		SAAS:         mapValues(s.RemoteApplications, remoteStatus.shown),
		Offers:       mapValues(s.Offers, offerStatus.shown),
		Storage:      storage,
		Controller:   shownController{s.timestamp()},
	}
	for name, app := range s.Applications {
		shown.Applications[name] = app.shown(s.relationsOf(name))
	}
	return shown
}

type shownState struct {
	Current string `json:"current,omitempty"`
	Message string `json:"message,omitempty"`
	Since   string `json:"since,omitempty"`
	Version string `json:"version,omitempty"`
	Life    string `json:"life,omitempty"`
}

func (s detailedStatus) shown() shownState {
	return shownState{s.Status, s.Info, formatTime(s.Since), s.Version, s.Life}
}

// shownWithoutLife is for applications and units. Juju does not print a unit's life.
func (s detailedStatus) shownWithoutLife() shownState {
	s.Life = ""
	return s.shown()
}

type shownMachine struct {
	Agent        shownState                  `json:"juju-status"`
	Hostname     string                      `json:"hostname,omitempty"`
	DNSName      string                      `json:"dns-name,omitempty"`
	IPAddresses  []string                    `json:"ip-addresses,omitempty"`
	InstanceID   string                      `json:"instance-id,omitempty"`
	DisplayName  string                      `json:"display-name,omitempty"`
	Instance     shownState                  `json:"machine-status"`
	Modification shownState                  `json:"modification-status"`
	Base         base                        `json:"base,omitzero"`
	Interfaces   map[string]networkInterface `json:"network-interfaces,omitempty"`
	Containers   map[string]shownMachine     `json:"containers,omitempty"`
	Constraints  string                      `json:"constraints,omitempty"`
	Hardware     string                      `json:"hardware,omitempty"`
}

func (m machineStatus) shown() shownMachine {
	return shownMachine{
		Agent:        m.Agent.shown(),
		Hostname:     m.Hostname,
		DNSName:      m.DNSName,
		IPAddresses:  m.IPAddresses,
		InstanceID:   m.InstanceID,
		DisplayName:  m.DisplayName,
		Instance:     m.Instance.shown(),
		Modification: m.Modification.shown(),
		Base:         m.Base.shown(),
		Interfaces:   m.Interfaces,
		Containers:   mapValues(m.Containers, machineStatus.shown),
		Constraints:  m.Constraints,
		Hardware:     m.Hardware,
	}
}

type shownApplication struct {
	Charm         string                     `json:"charm"`
	Base          base                       `json:"base,omitzero"`
	CharmOrigin   string                     `json:"charm-origin"`
	CharmName     string                     `json:"charm-name"`
	CharmRev      int                        `json:"charm-rev"`
	Channel       string                     `json:"charm-channel,omitempty"`
	CharmVersion  string                     `json:"charm-version,omitempty"`
	CanUpgradeTo  string                     `json:"can-upgrade-to,omitempty"`
	Scale         int                        `json:"scale,omitempty"`
	ProviderID    string                     `json:"provider-id,omitempty"`
	Address       string                     `json:"address,omitempty"`
	Exposed       bool                       `json:"exposed"`
	Life          string                     `json:"life,omitempty"`
	Status        shownState                 `json:"application-status"`
	Relations     map[string][]shownRelation `json:"relations,omitempty"`
	SubordinateTo []string                   `json:"subordinate-to,omitempty"`
	Units         map[string]shownUnit       `json:"units,omitempty"`
	Version       string                     `json:"version,omitempty"`
	Bindings      map[string]string          `json:"endpoint-bindings,omitempty"`
}

func (a applicationStatus) shown(relations map[string][]shownRelation) shownApplication {
	charm, origin := a.Charm.Name, "charmhub"
	if a.Charm.Schema == value.LocalSchema {
		charm, origin = a.Charm.String(), "local"
	}
	return shownApplication{
		Charm:         charm,
		Base:          a.Base.shown(),
		CharmOrigin:   origin,
		CharmName:     a.Charm.Name,
		CharmRev:      a.Charm.Revision,
		Channel:       a.Channel,
		CharmVersion:  a.CharmVersion,
		CanUpgradeTo:  a.CanUpgradeTo,
		Scale:         a.Scale,
		ProviderID:    a.ProviderID,
		Address:       a.Address,
		Exposed:       a.Exposed,
		Life:          a.Life,
		Status:        a.Status.shownWithoutLife(),
		Relations:     relations,
		SubordinateTo: a.SubordinateTo,
		Units:         mapValues(a.Units, unitStatus.shown),
		Version:       a.WorkloadVersion,
		Bindings:      a.Bindings,
	}
}

type shownRelation struct {
	Application string `json:"related-application"`
	Interface   string `json:"interface,omitempty"`
	Scope       string `json:"scope,omitempty"`
}

// relationsOf returns an application's relations, by its own endpoint.
func (s *fullStatus) relationsOf(app string) map[string][]shownRelation {
	shown := map[string][]shownRelation{}
	for _, r := range s.Relations {
		near, far := r.ends()
		if near.Application != app {
			near, far = far, near
		}
		if near.Application == app {
			shown[near.Name] = append(shown[near.Name], shownRelation{far.Application, r.Interface, r.Scope})
		}
	}
	return shown
}

type shownUnit struct {
	Workload      shownState           `json:"workload-status"`
	Agent         shownState           `json:"juju-status"`
	Leader        bool                 `json:"leader,omitempty"`
	UpgradingFrom string               `json:"upgrading-from,omitempty"`
	Machine       string               `json:"machine,omitempty"`
	Ports         []string             `json:"open-ports,omitempty"`
	PublicAddress string               `json:"public-address,omitempty"`
	Address       string               `json:"address,omitempty"`
	ProviderID    string               `json:"provider-id,omitempty"`
	Subordinates  map[string]shownUnit `json:"subordinates,omitempty"`
}

func (u unitStatus) shown() shownUnit {
	return shownUnit{
		Workload:      u.Workload.shownWithoutLife(),
		Agent:         u.Agent.shownWithoutLife(),
		Leader:        u.Leader,
		UpgradingFrom: u.Charm,
		Machine:       u.Machine,
		Ports:         u.Ports,
		PublicAddress: u.PublicAddress,
		Address:       u.Address,
		ProviderID:    u.ProviderID,
		Subordinates:  mapValues(u.Subordinates, unitStatus.shown),
	}
}

type shownSAAS struct {
	URL       string                   `json:"url"`
	Endpoints map[string]shownEndpoint `json:"endpoints,omitempty"`
	Life      string                   `json:"life,omitempty"`
	Status    shownState               `json:"application-status"`
	Relations map[string][]string      `json:"relations,omitempty"`
}

func (r remoteStatus) shown() shownSAAS {
	return shownSAAS{r.URL, endpointsByName(r.Endpoints), r.Life, r.Status.shownWithoutLife(), r.Relations}
}

type shownOffer struct {
	Application string                   `json:"application"`
	Charm       string                   `json:"charm,omitempty"`
	Total       int                      `json:"total-connected-count,omitempty"`
	Active      int                      `json:"active-connected-count,omitempty"`
	Endpoints   map[string]shownEndpoint `json:"endpoints"`
}

func (o offerStatus) shown() shownOffer {
	return shownOffer{o.Application, o.Charm.String(), o.Total, o.Active, mapValues(o.Endpoints, remoteEndpoint.shown)}
}

type shownEndpoint struct {
	Interface string `json:"interface"`
	Role      string `json:"role"`
}

func (e remoteEndpoint) shown() shownEndpoint { return shownEndpoint{e.Interface, e.Role} }

func endpointsByName(endpoints []remoteEndpoint) map[string]shownEndpoint {
	shown := map[string]shownEndpoint{}
	for _, e := range endpoints {
		shown[e.Name] = e.shown()
	}
	return shown
}

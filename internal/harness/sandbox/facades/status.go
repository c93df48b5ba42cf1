package facades

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type statusParams struct {
	Patterns       []string `json:"patterns"`
	IncludeStorage bool     `json:"include-storage"`
}

type fullStatus struct {
	Model               modelStatus                  `json:"model"`
	Machines            map[string]machineStatus     `json:"machines"`
	Applications        map[string]applicationStatus `json:"applications"`
	Saas                map[string]saasStatus        `json:"remote-applications"`
	Offers              map[string]offerStatus       `json:"offers"`
	Relations           []relationStatus             `json:"relations"`
	Branches            null                         `json:"branches"`
	ControllerTimestamp time.Time                    `json:"controller-timestamp"`
	Storage             []storageDetails             `json:"storage,omitempty"`
	Filesystems         []filesystemDetails          `json:"filesystems,omitempty"`
	Volumes             []volumeDetails              `json:"volumes,omitempty"`
}

type detailedStatus struct {
	entityStatus
	Data    null       `json:"data"`
	Kind    string     `json:"kind"`
	Version string     `json:"version"`
	Life    state.Life `json:"life"`
}

type modelStatus struct {
	Name             string         `json:"name"`
	Type             string         `json:"type"`
	CloudTag         string         `json:"cloud-tag"`
	Version          string         `json:"version"`
	AvailableVersion string         `json:"available-version"`
	Status           detailedStatus `json:"model-status"`
	*modelMetering
}

type modelMetering struct {
	SLA         string `json:"sla"`
	MeterStatus struct {
		Color   string `json:"color"`
		Message string `json:"message"`
	} `json:"meter-status"`
}

type applicationStatus struct {
	Charm            string                     `json:"charm"`
	CharmVersion     string                     `json:"charm-version"`
	CharmProfile     string                     `json:"charm-profile"`
	CharmChannel     string                     `json:"charm-channel,omitempty"`
	CharmRev         int                        `json:"charm-rev,omitempty"`
	Base             base                       `json:"base"`
	Exposed          bool                       `json:"exposed"`
	ExposedEndpoints map[string]exposedEndpoint `json:"exposed-endpoints,omitempty"`
	Life             state.Life                 `json:"life"`
	Relations        map[string][]string        `json:"relations"`
	CanUpgradeTo     string                     `json:"can-upgrade-to"`
	SubordinateTo    []string                   `json:"subordinate-to"`
	Units            map[string]unitStatus      `json:"units"`
	*applicationMetering
	Status           detailedStatus    `json:"status"`
	WorkloadVersion  string            `json:"workload-version"`
	EndpointBindings map[string]string `json:"endpoint-bindings"`
	Scale            int               `json:"int,omitempty"`
	ProviderID       string            `json:"provider-id,omitempty"`
	PublicAddress    string            `json:"public-address"`
}

type applicationMetering struct {
	MeterStatuses null `json:"meter-statuses"`
}

type unitStatus struct {
	AgentStatus     detailedStatus        `json:"agent-status"`
	WorkloadStatus  detailedStatus        `json:"workload-status"`
	WorkloadVersion string                `json:"workload-version"`
	Machine         string                `json:"machine"`
	OpenedPorts     null                  `json:"opened-ports"`
	PublicAddress   string                `json:"public-address"`
	Charm           string                `json:"charm"`
	Subordinates    map[string]unitStatus `json:"subordinates"`
	Leader          bool                  `json:"leader,omitempty"`
	ProviderID      string                `json:"provider-id,omitempty"`
	Address         string                `json:"address,omitempty"`
}

type relationStatus struct {
	ID        int              `json:"id"`
	Key       string           `json:"key"`
	Interface string           `json:"interface"`
	Scope     string           `json:"scope"`
	Endpoints []endpointStatus `json:"endpoints"`
	Status    detailedStatus   `json:"status"`
}

type endpointStatus struct {
	Application string `json:"application"`
	Name        string `json:"name"`
	Role        string `json:"role"`
	Subordinate bool   `json:"subordinate"`
}

type saasStatus struct {
	OfferURL  string              `json:"offer-url"`
	OfferName string              `json:"offer-name"`
	Endpoints []remoteEndpoint    `json:"endpoints"`
	Life      state.Life          `json:"life"`
	Relations map[string][]string `json:"relations"`
	Status    detailedStatus      `json:"status"`
}

type offerStatus struct {
	OfferName       string                    `json:"offer-name"`
	ApplicationName string                    `json:"application-name"`
	Charm           string                    `json:"charm"`
	Endpoints       map[string]remoteEndpoint `json:"endpoints"`
	ActiveCount     int                       `json:"active-connected-count"`
	TotalCount      int                       `json:"total-connected-count"`
}

// fullStatus shows offers only to an admin. Seen on Juju.
func (c *caller) fullStatus(args statusParams) (fullStatus, error) {
	if len(args.Patterns) > 0 {
		return fullStatus{}, state.NotImplemented.Errorf("patterns are not implemented")
	}
	return state.Get(c.model, func(s *state.State) (fullStatus, error) {
		if err := c.checkNesting(s); err != nil {
			return fullStatus{}, err
		}
		hosts := slices.DeleteFunc(slices.Clone(s.Machines), func(m *state.Machine) bool { return m.Host != nil })
		status := fullStatus{
			Model: modelStatus{
				Name: s.Name, Type: s.Type(), CloudTag: value.CloudKind.Tag(string(s.Cloud)), Version: s.Version.String(),
				Status: detailed(state.Status{Value: "available", Since: s.Created}),
			},
			Machines:            c.machineStatuses(s, hosts),
			Applications:        convert(s.Applications, func(app *state.Application) applicationStatus { return c.applicationStatusOf(s, app) }),
			Saas:                convert(s.Saas, func(saas *state.Saas) saasStatus { return saasStatusOf(s, saas) }),
			Relations:           each(s.Relations, func(r *state.Relation) relationStatus { return relationStatusOf(s, r) }),
			ControllerTimestamp: time.Now().UTC(),
		}
		if c.release.metering {
			status.Model.modelMetering = &modelMetering{SLA: "unsupported"}
		}
		if c.access(s) == state.Admin {
			status.Offers = convert(s.Offers, func(o *state.Offer) offerStatus { return offerStatusOf(s, o) })
		}
		if args.IncludeStorage && c.release.statusStorage {
			status.Storage, status.Filesystems, status.Volumes = each(s.Storage, storageDetailsOf), filesystemsOf(s, nil), volumesOf(s, nil)
		}
		return status, nil
	})
}

func detailed(s state.Status) detailedStatus { return detailedStatus{entityStatus: entityStatusOf(s)} }

// agentStatus has a version once the agent has run.
func agentStatus(s *state.State, status state.Status, life state.Life, started bool) detailedStatus {
	agent := detailed(status)
	agent.Life = shownLife(life)
	if started {
		agent.Version = s.Version.String()
	}
	return agent
}

// shownLife is empty for what is alive. Seen on Juju.
func shownLife(life state.Life) state.Life {
	if life == state.Alive {
		return ""
	}
	return life
}

func (c *caller) applicationStatusOf(s *state.State, app *state.Application) applicationStatus {
	status := applicationStatus{
		Charm: app.Charm.URL.String(), CharmVersion: app.Charm.Version, CharmChannel: app.Origin.Channel.String(),
		Base: baseOf(app.Origin.Base), Exposed: len(app.Exposed) > 0, ExposedEndpoints: exposedEndpointsOf(app),
		Life: shownLife(app.Life), Relations: relatedTo(s, app.Name), Status: detailed(app.Status()),
		Scale: app.Scale, PublicAddress: app.Address,
	}
	if c.release.metering {
		status.applicationMetering = &applicationMetering{}
	}
	if c.release.charmRev {
		status.CharmRev = app.Charm.URL.Revision
	}
	// Juju leaves out a default of alpha that has no endpoints beside it. Seen on Juju.
	if len(app.Bindings) > 1 || app.Bindings[""] != state.AlphaSpace {
		status.EndpointBindings = maps.Clone(app.Bindings)
	}
	if app.Address != "" {
		status.ProviderID = app.Name
	}
	if app.Subordinate() {
		status.SubordinateTo = principalsOf(s, app)
	} else {
		status.Units = unitStatuses(s, app.Units)
	}
	return status
}

// relatedTo lists the applications at the other end of each endpoint.
func relatedTo(s *state.State, application string) map[string][]string {
	related := map[string][]string{}
	for _, r := range s.RelationsOf(application) {
		own, other := r.Ends(application)
		related[own.Name] = append(related[own.Name], other.Application)
	}
	return convert(related, sortedSet)
}

func principalsOf(s *state.State, app *state.Application) []string {
	var principals []string
	for _, r := range s.RelationsOf(app.Name) {
		if _, other := r.Ends(app.Name); r.ContainerScoped() {
			principals = append(principals, other.Application)
		}
	}
	return sortedSet(principals)
}

func sortedSet(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func unitStatuses(s *state.State, units []*state.Unit) map[string]unitStatus {
	return keyBy(units, func(unit *state.Unit) (string, unitStatus) {
		agent, workload := s.UnitStatuses(unit)
		status := unitStatus{
			AgentStatus: agentStatus(s, agent, unit.Life, unit.Started()), WorkloadStatus: detailed(workload),
			PublicAddress: publicAddress(unit), Subordinates: unitStatuses(s, unit.Subordinates),
			Leader: unit.Application.Leader == unit, ProviderID: podName(unit), Address: unit.Address,
		}
		if unit.Machine != nil {
			status.Machine = unit.Machine.ID
		}
		if unit.Started() && unit.Charm != unit.Application.Charm {
			status.Charm = unit.Charm.URL.String()
		}
		return unit.Name, status
	})
}

func publicAddress(unit *state.Unit) string {
	if host := unit.Host(); host != nil && host.Instance != nil {
		return host.Instance.Address
	}
	return ""
}

func podName(unit *state.Unit) string {
	if unit.Address == "" {
		return ""
	}
	return strings.ReplaceAll(unit.Name, "/", "-")
}

// relationStatusOf lists the provider first, which is not the order of the key.
// Juju's order is that of the call that added the relation.
func relationStatusOf(s *state.State, r *state.Relation) relationStatus {
	status := relationStatus{ID: r.ID, Key: r.Key(), Interface: r.Endpoints[0].Interface, Scope: string(r.Endpoints[0].Scope), Status: detailed(r.Status)}
	for _, end := range slices.Backward(r.Endpoints) {
		subordinate := r.ContainerScoped() && s.IsSubordinate(end.Application)
		status.Endpoints = append(status.Endpoints, endpointStatus{end.Application, end.Name, string(end.Role), subordinate})
	}
	return status
}

// saasStatusOf gives the saas's own name as that of the offer. Read in Juju's source.
func saasStatusOf(s *state.State, saas *state.Saas) saasStatus {
	return saasStatus{
		OfferURL: saas.URL, OfferName: saas.Name, Endpoints: each(saas.Endpoints, remoteEndpointOf),
		Life: shownLife(saas.Life), Relations: relatedTo(s, saas.Name), Status: detailed(saas.Status),
	}
}

// offerStatusOf counts as active the connections that are joined. Assumed.
func offerStatusOf(s *state.State, o *state.Offer) offerStatus {
	connections, active := s.ConnectionsOf(o), 0
	for _, c := range connections {
		if c.Relation.Status.Value == state.Joined {
			active++
		}
	}
	return offerStatus{
		OfferName: o.Name, ApplicationName: o.Application.Name, Charm: o.Application.Charm.URL.String(),
		Endpoints: convert(o.Endpoints, remoteEndpointOf), ActiveCount: active, TotalCount: len(connections),
	}
}

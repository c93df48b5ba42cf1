package jujucli

import (
	"fmt"
	"time"
)

// fullStatus is the reply of Client.FullStatus.
type fullStatus struct {
	Model struct {
		Name     string         `json:"name"`
		Type     string         `json:"type"`
		CloudTag string         `json:"cloud-tag"`
		Region   string         `json:"region"`
		Version  string         `json:"version"`
		Status   detailedStatus `json:"model-status"`
		SLA      string         `json:"sla"`
	} `json:"model"`
	Machines           map[string]machineStatus     `json:"machines"`
	Applications       map[string]applicationStatus `json:"applications"`
	RemoteApplications map[string]remoteStatus      `json:"remote-applications"`
	Offers             map[string]offerStatus       `json:"offers"`
	Relations          []relationStatus             `json:"relations"`
	Timestamp          time.Time                    `json:"controller-timestamp"`
}

type detailedStatus struct {
	Status  string    `json:"status"`
	Info    string    `json:"info"`
	Since   time.Time `json:"since"`
	Version string    `json:"version"`
	Life    string    `json:"life"`
}

type machineStatus struct {
	Agent        detailedStatus              `json:"agent-status"`
	Instance     detailedStatus              `json:"instance-status"`
	Modification detailedStatus              `json:"modification-status"`
	Hostname     string                      `json:"hostname"`
	DNSName      string                      `json:"dns-name"`
	IPAddresses  []string                    `json:"ip-addresses"`
	InstanceID   string                      `json:"instance-id"`
	DisplayName  string                      `json:"display-name"`
	Base         base                        `json:"base"`
	Interfaces   map[string]networkInterface `json:"network-interfaces"`
	Containers   map[string]machineStatus    `json:"containers"`
	Constraints  string                      `json:"constraints"`
	Hardware     string                      `json:"hardware"`
}

// A networkInterface is printed as it comes.
type networkInterface struct {
	IPAddresses []string `json:"ip-addresses"`
	MACAddress  string   `json:"mac-address"`
	Gateway     string   `json:"gateway,omitempty"`
	Nameservers []string `json:"dns-nameservers,omitempty"`
	Space       string   `json:"space,omitempty"`
	IsUp        bool     `json:"is-up"`
}

type applicationStatus struct {
	Err             *apiError             `json:"err"`
	Charm           charmURL              `json:"charm"`
	Channel         string                `json:"charm-channel"`
	CharmVersion    string                `json:"charm-version"`
	CanUpgradeTo    string                `json:"can-upgrade-to"`
	Base            base                  `json:"base"`
	Scale           int                   `json:"int"`
	ProviderID      string                `json:"provider-id"`
	Address         string                `json:"public-address"`
	Exposed         bool                  `json:"exposed"`
	Life            string                `json:"life"`
	Status          detailedStatus        `json:"status"`
	SubordinateTo   []string              `json:"subordinate-to"`
	Units           map[string]unitStatus `json:"units"`
	WorkloadVersion string                `json:"workload-version"`
	Bindings        map[string]string     `json:"endpoint-bindings"`
}

type unitStatus struct {
	Workload      detailedStatus        `json:"workload-status"`
	Agent         detailedStatus        `json:"agent-status"`
	Leader        bool                  `json:"leader"`
	Charm         string                `json:"charm"`
	Machine       string                `json:"machine"`
	Ports         []string              `json:"opened-ports"`
	PublicAddress string                `json:"public-address"`
	Address       string                `json:"address"`
	ProviderID    string                `json:"provider-id"`
	Subordinates  map[string]unitStatus `json:"subordinates"`
}

type remoteStatus struct {
	URL       string              `json:"offer-url"`
	Endpoints []remoteEndpoint    `json:"endpoints"`
	Life      string              `json:"life"`
	Status    detailedStatus      `json:"status"`
	Relations map[string][]string `json:"relations"`
}

type remoteEndpoint struct {
	Name      string `json:"name"`
	Interface string `json:"interface"`
	Role      string `json:"role"`
}

type offerStatus struct {
	Application string                    `json:"application-name"`
	Charm       charmURL                  `json:"charm"`
	Endpoints   map[string]remoteEndpoint `json:"endpoints"`
	Active      int                       `json:"active-connected-count"`
	Total       int                       `json:"total-connected-count"`
}

type relationStatus struct {
	Interface string           `json:"interface"`
	Scope     string           `json:"scope"`
	Endpoints []endpointStatus `json:"endpoints"`
	Status    detailedStatus   `json:"status"`
}

type endpointStatus struct {
	Application string `json:"application"`
	Name        string `json:"name"`
	Role        string `json:"role"`
}

func (e endpointStatus) String() string { return e.Application + ":" + e.Name }

// ends returns a relation's two endpoints. For a peer relation they are the same.
func (r relationStatus) ends() (provider, requirer endpointStatus) {
	for _, end := range r.Endpoints {
		if end.Role != "requirer" {
			provider = end
		}
		if end.Role != "provider" {
			requirer = end
		}
	}
	return provider, requirer
}

func (c *client) fullStatus() (*fullStatus, error) {
	var status fullStatus
	if err := c.model.call("Client.FullStatus", listOf[string]("patterns"), &status); err != nil {
		return nil, err
	}
	for name, app := range status.Applications {
		if app.Err != nil {
			return nil, fmt.Errorf("cannot get the status of %s: %w", name, app.Err)
		}
	}
	return &status, nil
}

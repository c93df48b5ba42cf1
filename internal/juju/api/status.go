package api

import (
	"context"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
)

const statusCall = "Client.FullStatus"

// FullStatus is all that is in a model.
type FullStatus struct {
	Model struct {
		Version string `json:"version"`
	} `json:"model"`
	Machines     map[string]MachineStatus     `json:"machines"`
	Applications map[string]ApplicationStatus `json:"applications"`
	Saas         map[string]SaasStatus        `json:"remote-applications"`
	Offers       map[string]OfferStatus       `json:"offers"`
	Relations    []RelationStatus             `json:"relations"`
	Now          time.Time                    `json:"controller-timestamp"`
}

// Status is that of an agent, a workload or an instance.
type Status struct {
	Value   string    `json:"status"`
	Message string    `json:"info"`
	Since   time.Time `json:"since"`
	Life    Life      `json:"life"`
}

// Life is "alive", "dying" or "dead". Status usually leaves out the first.
type Life string

// Ending reports whether the thing is being removed.
func (l Life) Ending() bool { return l != "" && l != "alive" }

// JobManageModel marks a machine that runs the controller.
const JobManageModel = "JobManageModel"

// MachineStatus is a host or a container.
type MachineStatus struct {
	Hostname    string   `json:"hostname"`
	DisplayName string   `json:"display-name"`
	DNSName     string   `json:"dns-name"`
	Addresses   []string `json:"ip-addresses"`
	// InstanceID is "pending" until the cloud has started the machine.
	InstanceID  string   `json:"instance-id"`
	Base        Base     `json:"base"`
	Constraints string   `json:"constraints"`
	Hardware    string   `json:"hardware"`
	Jobs        []string `json:"jobs"`
	Interfaces  map[string]struct {
		// Spaces has blanks between the names.
		Spaces string `json:"space"`
	} `json:"network-interfaces"`

	Agent        Status `json:"agent-status"`
	Instance     Status `json:"instance-status"`
	Modification Status `json:"modification-status"`

	Containers map[string]MachineStatus `json:"containers"`
}

// partial is in an entry of status that the controller may have failed to fill in.
type partial struct {
	Error *rpc.Refusal `json:"err"`
}

// Err returns the reason that the entry is incomplete, if it is.
func (p partial) Err() error { return outcome(p).errorIn(statusCall) }

// ApplicationStatus is an application, with its principal units.
type ApplicationStatus struct {
	partial
	Charm   string `json:"charm"`
	Channel string `json:"charm-channel"`
	Base    Base   `json:"base"`
	Life    Life   `json:"life"`
	Status  Status `json:"status"`
	// Scale really is under this key.
	Scale            int                   `json:"int"`
	SubordinateTo    []string              `json:"subordinate-to"`
	Exposed          bool                  `json:"exposed"`
	ExposedEndpoints map[string]Exposure   `json:"exposed-endpoints"`
	Bindings         map[string]string     `json:"endpoint-bindings"`
	Units            map[string]UnitStatus `json:"units"`
}

// UnitStatus is a unit, with its subordinates.
type UnitStatus struct {
	Machine       string `json:"machine"`
	PublicAddress string `json:"public-address"`
	// Address is a pod's.
	Address string `json:"address"`
	Leader  bool   `json:"leader"`
	// Charm is empty unless the unit runs another than its application.
	Charm        string                `json:"charm"`
	Agent        Status                `json:"agent-status"`
	Workload     Status                `json:"workload-status"`
	Subordinates map[string]UnitStatus `json:"subordinates"`
}

// RelationStatus is a relation. One between peers has one endpoint.
type RelationStatus struct {
	ID        int    `json:"id"`
	Scope     string `json:"scope"`
	Status    Status `json:"status"`
	Endpoints []struct {
		Application string `json:"application"`
		Name        string `json:"name"`
	} `json:"endpoints"`
}

// SaasStatus is an offer that the model consumes.
type SaasStatus struct {
	partial
	URL       string          `json:"offer-url"`
	Life      Life            `json:"life"`
	Status    Status          `json:"status"`
	Endpoints []OfferEndpoint `json:"endpoints"`
}

// OfferStatus is an offer that the model makes. Only an admin is shown any.
type OfferStatus struct {
	partial
	Application string                   `json:"application-name"`
	Endpoints   map[string]OfferEndpoint `json:"endpoints"`
	Connections int                      `json:"total-connected-count"`
	Joined      int                      `json:"active-connected-count"`
}

// Status reads the whole model.
func (c Client) Status(ctx context.Context) (FullStatus, error) {
	var reply FullStatus
	err := c.call(ctx, statusCall, list[string]("patterns"), &reply)
	if err == nil && reply.Model.Version == "" {
		// Taking it for an empty model would have everything made again.
		err = unreadable(statusCall, "it describes no model")
	}
	return reply, err
}

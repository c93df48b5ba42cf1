package facades

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type machineStatus struct {
	ID                 string                      `json:"id"`
	AgentStatus        detailedStatus              `json:"agent-status"`
	InstanceStatus     detailedStatus              `json:"instance-status"`
	ModificationStatus detailedStatus              `json:"modification-status"`
	Hostname           string                      `json:"hostname,omitempty"`
	DNSName            string                      `json:"dns-name"`
	IPAddresses        []string                    `json:"ip-addresses,omitempty"`
	InstanceID         string                      `json:"instance-id"`
	DisplayName        string                      `json:"display-name"`
	Base               base                        `json:"base"`
	NetworkInterfaces  map[string]networkInterface `json:"network-interfaces,omitempty"`
	Containers         map[string]machineStatus    `json:"containers"`
	Constraints        string                      `json:"constraints"`
	Hardware           string                      `json:"hardware"`
	Jobs               []string                    `json:"jobs"`
	HasVote            bool                        `json:"has-vote"`
	WantsVote          bool                        `json:"wants-vote"`
}

type networkInterface struct {
	IPAddresses []string `json:"ip-addresses"`
	MACAddress  string   `json:"mac-address"`
	Space       string   `json:"space"`
	IsUp        bool     `json:"is-up"`
}

// machineStatuses gives no hostname or hardware for a machine that is not yet
// provisioned, and does not show its placement. Read in Juju's source.
func (c *caller) machineStatuses(s *state.State, machines []*state.Machine) map[string]machineStatus {
	return keyBy(machines, func(m *state.Machine) (string, machineStatus) {
		status := machineStatus{
			ID: m.ID, InstanceID: "pending", Base: baseOf(m.Base), Constraints: c.shownConstraints(m.Constraints), Jobs: []string{hostUnitsJob},
			AgentStatus:        agentStatus(s, s.MachineAgent(m), m.Life, m.Instance != nil),
			InstanceStatus:     detailed(m.Provisioning),
			ModificationStatus: detailed(m.Modification),
			Containers:         c.machineStatuses(s, m.Containers),
		}
		if !c.release.instanceTimes {
			status.InstanceStatus.Since = nil
		}
		if s.Rules.NoLXDProfiles {
			status.ModificationStatus = detailedStatus{} // Read in Juju's source.
		}
		if inst := m.Instance; inst != nil {
			status.InstanceID, status.DisplayName, status.Hostname = inst.ID, inst.DisplayName, inst.Hostname
			status.DNSName, status.IPAddresses, status.Hardware = inst.Address, []string{inst.Address}, hardwareOf(inst.Hardware)
			status.NetworkInterfaces = keyBy(inst.Interfaces, func(i state.Interface) (string, networkInterface) {
				return i.Name, networkInterface{IPAddresses: []string{i.Address}, Space: i.Space, IsUp: true}
			})
		}
		return m.ID, status
	})
}

func (c *caller) shownConstraints(cons value.Constraints) string {
	if !c.release.allConstraints {
		cons.Tags, cons.Spaces, cons.Zones = nil, nil, nil
	}
	return cons.String()
}

// checkNesting fails the status of a whole model for one container. The words are assumed.
func (c *caller) checkNesting(s *state.State) error {
	for _, m := range s.Machines {
		if !c.release.nestedStatus && m.Host != nil && m.Host.Host != nil {
			return fmt.Errorf("could not load machines: machine name %q has too many containers", m.ID)
		}
	}
	return nil
}

// hardwareOf quotes where constraints would escape.
func hardwareOf(h state.Hardware) string {
	quoted := func(text string) string {
		if strings.ContainsAny(text, ` ,"`) {
			return strconv.Quote(text)
		}
		return text
	}
	words := []string{"arch=" + h.Arch}
	number := func(format string, n *uint64) {
		if n != nil {
			words = append(words, fmt.Sprintf(format, *n))
		}
	}
	number("cores=%d", h.Cores)
	number("mem=%dM", h.Mem)
	number("root-disk=%dM", h.RootDisk)
	if len(h.Tags) > 0 {
		words = append(words, "tags="+strings.Join(each(h.Tags, quoted), ","))
	}
	if h.Zone != "" {
		words = append(words, "availability-zone="+quoted(h.Zone))
	}
	return strings.Join(words, " ")
}

package facades

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type modelInfo struct {
	modelSummary
	ControllerUUID string         `json:"controller-uuid"`
	IsController   bool           `json:"is-controller"`
	ProviderType   string         `json:"provider-type"`
	CloudTag       string         `json:"cloud-tag"`
	Life           state.Life     `json:"life"`
	Status         entityStatus   `json:"status"`
	AgentVersion   string         `json:"agent-version"`
	Users          []modelUser    `json:"users"`
	Machines       []modelMachine `json:"machines"`
	SecretBackends null           `json:"secret-backends"`
	*modelSLA
	Features []supportedFeature `json:"supported-features"`
}

type modelSLA struct {
	SLA null `json:"sla"`
}

type modelUser struct {
	ModelTag       string       `json:"model-tag"`
	Name           string       `json:"user"`
	DisplayName    string       `json:"display-name"`
	LastConnection null         `json:"last-connection"`
	Access         state.Access `json:"access"`
}

type modelMachine struct {
	ID         string            `json:"id"`
	InstanceID string            `json:"instance-id,omitempty"`
	Status     state.StatusValue `json:"status,omitempty"`
}

type supportedFeature struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Version     string `json:"version"`
}

// featureDescriptions was read in Juju's source.
var featureDescriptions = map[string]string{
	"juju":    "the version of Juju used by the model",
	"k8s-api": "the Kubernetes API lets charms query and manipulate the state of API objects in a Kubernetes cluster",
}

func (c *caller) modelInfo(args entities) (results[result[modelInfo]], error) {
	return results[result[modelInfo]]{each(args.Entities, func(e entity) result[modelInfo] {
		return resultOf(c.describeModel(e.Tag))
	})}, nil
}

// describeModel answers anyone who may read the model, and does not tell a model that
// is absent from one that is forbidden. Only a writer sees its machines, and only an
// admin its other users. Read in the source of an early Juju 4, and assumed of Juju 3.
// Juju 4 tells a superuser that a model is absent. Read in its reference.
func (c *caller) describeModel(tag string) (*modelInfo, error) {
	uuid, err := value.ModelKind.ID(tag)
	if err != nil {
		return nil, err
	}
	m := c.controller.Model(uuid)
	if _, migrated := c.controller.Migration(uuid); m == nil || migrated {
		if c.user.Superuser {
			return nil, c.release.Rules.Wording(state.ErrPermission, state.NotFound.Errorf("model %q not found", uuid))
		}
		return nil, state.ErrPermission
	}
	return state.Get(m, func(s *state.State) (*modelInfo, error) {
		access := c.access(s)
		if !access.Allows(state.Read) {
			return nil, state.ErrPermission
		}
		info := &modelInfo{
			modelSummary:   c.release.summarise(s.Identity),
			ControllerUUID: c.controller.UUID(), ProviderType: s.CloudType(), CloudTag: "cloud-" + string(s.Cloud),
			Life: state.Alive, Status: entityStatusOf(state.Status{Value: "available", Since: s.Created}),
			AgentVersion: s.Version.String(), Features: supportedFeaturesOf(s),
		}
		if c.release.metering {
			info.modelSLA = &modelSLA{}
		}
		seesAll := c.user.Superuser || c.release.usersForAdmins && access.Allows(state.Admin)
		for _, name := range slices.Sorted(maps.Keys(s.Users)) {
			if seesAll || name == c.user.Name {
				info.Users = append(info.Users, modelUser{ModelTag: tag, Name: name, Access: s.Users[name]})
			}
		}
		if access.Allows(state.Write) {
			info.Machines = each(s.Machines, modelMachineOf)
		}
		return info, nil
	})
}

func supportedFeaturesOf(s *state.State) []supportedFeature {
	features := s.Features()
	return each(slices.Sorted(maps.Keys(features)), func(name string) supportedFeature {
		return supportedFeature{name, featureDescriptions[name], features[name].String()}
	})
}

func modelMachineOf(m *state.Machine) modelMachine {
	machine := modelMachine{ID: m.ID, Status: m.Agent.Value}
	if m.Instance != nil {
		machine.InstanceID = m.Instance.ID
	}
	return machine
}

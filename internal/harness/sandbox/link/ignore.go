package link

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"sync/atomic"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file makes up the successes with which the link answers the writes that it
// ignores. Their shapes are those of Juju's schemas.

// An inventor makes up names for what an ignored write would have created.
type inventor struct{ invented atomic.Int64 }

// number never repeats, and is too high to belong to anything in a test's model.
func (in *inventor) number() int64 { return 8999 + in.invented.Add(1) }

// A pretence makes the response to a write of its params.
type pretence func(in *inventor, params json.RawMessage) (any, error)

// fields is a JSON object that is being made up.
type fields map[string]any

// pretences has each write that the sandbox serves.
var pretences = map[Call]pretence{
	"Action.Cancel":           perItem("entities", cancelledAction),
	"Action.EnqueueOperation": reading(enqueuedActions),

	"Annotations.Set": always(fields{"results": []fields{}}),

	"Application.AddRelation":                 reading(addedRelation),
	"Application.AddUnits":                    reading(addedUnits),
	"Application.Consume":                     perItem("args", succeeded),
	"Application.Deploy":                      perItem("applications", succeeded),
	"Application.DestroyApplication":          perItem("applications", removed),
	"Application.DestroyConsumedApplications": perItem("applications", succeeded),
	"Application.DestroyRelation":             always(fields{}),
	"Application.DestroyUnit":                 perItem("units", removed),
	"Application.Expose":                      always(fields{}),
	"Application.MergeBindings":               perItem("args", succeeded),
	"Application.ResolveUnitErrors":           reading(resolvedUnits),
	"Application.ScaleApplications":           perItem("applications", scaled),
	"Application.SetCharm":                    always(fields{}),
	"Application.SetConfigs":                  perItem("Args", succeeded),
	"Application.SetConstraints":              always(fields{}),
	"Application.Unexpose":                    always(fields{}),
	"Application.UnsetApplicationsConfig":     perItem("Args", succeeded),
	"Application.UpdateApplicationStorage":    perItem("storage-updates", succeeded),

	"ApplicationOffers.DestroyOffers":     perItem("offer-urls", succeeded),
	"ApplicationOffers.ModifyOfferAccess": perItem("changes", succeeded),
	"ApplicationOffers.Offer":             perItem("Offers", succeeded),

	"Block.SwitchBlockOff": always(fields{}),
	"Block.SwitchBlockOn":  always(fields{}),

	"Charms.AddCharm": reading(addedCharm),

	"MachineManager.AddMachines":              reading(addedMachines),
	"MachineManager.DestroyMachineWithParams": perItem("machine-tags", removedMachine),

	"ModelConfig.ModelSet":            always(fields{}),
	"ModelConfig.ModelUnset":          always(fields{}),
	"ModelConfig.SetModelConstraints": always(fields{}),

	"Resources.AddPendingResources": reading(pendingResources),

	"Secrets.CreateSecrets": perItem("args", createdSecret),
	"Secrets.GrantSecret":   perItem("applications", succeeded),
	"Secrets.RemoveSecrets": perItem("args", succeeded),
	"Secrets.RevokeSecret":  perItem("applications", succeeded),
	"Secrets.UpdateSecrets": perItem("args", succeeded),

	"Storage.AddToUnit":  perItem("storages", addedStorage),
	"Storage.CreatePool": perItem("pools", succeeded),
	"Storage.RemovePool": perItem("pools", succeeded),
	"Storage.UpdatePool": perItem("pools", succeeded),
}

// Ignorable reports whether the link can answer the call with a success of its own.
func (c Call) Ignorable() bool {
	return pretences[c] != nil || uploadPretences[c] != nil
}

// pretend returns the reply to a request for an ignorable call. That is an error
// only if the params cannot be decoded, as on Juju.
func (in *inventor) pretend(call Call, id uint64, request []byte) []byte {
	message := struct{ Params json.RawMessage }{Params: json.RawMessage("{}")}
	_ = json.Unmarshal(request, &message) // The relay has decoded it once already.
	response, err := pretences[call](in, message.Params)
	if err != nil {
		return encode(header{ID: id, Error: err.Error()})
	}
	return encode(fields{"request-id": id, "response": response})
}

func always(response fields) pretence {
	return func(*inventor, json.RawMessage) (any, error) { return response, nil }
}

// reading makes a pretence of a function that takes the params decoded.
func reading[P any](respond func(*inventor, P) fields) pretence {
	return func(in *inventor, raw json.RawMessage) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		return respond(in, params), nil
	}
}

// perItem answers a bulk call with a result for each item of one list in its params.
func perItem[T any](list string, result func(*inventor, T) fields) pretence {
	return func(in *inventor, raw json.RawMessage) (any, error) {
		var params object
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		items, err := listIn[T](params, list)
		return fields{"results": forEach(in, items, result)}, err
	}
}

func forEach[T, R any](in *inventor, items []T, result func(*inventor, T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = result(in, item)
	}
	return results
}

func succeeded(*inventor, any) fields { return fields{} }

func removed(*inventor, any) fields { return fields{"info": fields{}} }

func removedMachine(_ *inventor, tag string) fields {
	id, _ := value.MachineKind.ID(tag) // A bad tag succeeds like any other.
	return fields{"info": fields{"machine-id": id}}
}

func scaled(_ *inventor, item struct{ Scale int }) fields {
	return fields{"info": fields{"num-units": item.Scale}}
}

// createdSecret gives an ID of twenty characters, as Juju's have.
func createdSecret(in *inventor, _ any) fields {
	return fields{"result": fmt.Sprintf("secret:c%018d0", in.number())}
}

func addedStorage(in *inventor, item struct{ Name string }) fields {
	tag := value.StorageKind.Tag(fmt.Sprintf("%s/%d", item.Name, in.number()))
	return fields{"result": fields{"storage-tags": []string{tag}}}
}

type actionToEnqueue struct{ Receiver, Name string }

// enqueuedActions takes a leader to be unit 0.
func enqueuedActions(in *inventor, params struct{ Actions []actionToEnqueue }) fields {
	operation := fmt.Sprintf("operation-%d", in.number())
	return fields{"operation": operation, "actions": forEach(in, params.Actions, func(in *inventor, a actionToEnqueue) fields {
		if application, ok := strings.CutSuffix(a.Receiver, "/leader"); ok {
			a.Receiver = value.UnitKind.Tag(application + "/0")
		}
		tag := fmt.Sprintf("action-%d", in.number())
		return fields{"action": fields{"tag": tag, "receiver": a.Receiver, "name": a.Name}, "status": "pending"}
	})}
}

func cancelledAction(_ *inventor, item struct{ Tag string }) fields {
	return fields{"action": fields{"tag": item.Tag, "receiver": "unit-ignored-0", "name": "ignored"}, "status": "cancelled"}
}

func resolvedUnits(in *inventor, params struct{ Tags struct{ Entities []any } }) fields {
	return fields{"results": forEach(in, params.Tags.Entities, succeeded)}
}

func addedCharm(_ *inventor, params object) fields {
	return fields{"charm-origin": params["charm-origin"]}
}

func pendingResources(in *inventor, params struct{ Resources []any }) fields {
	return fields{"pending-ids": forEach(in, params.Resources, func(in *inventor, _ any) string {
		return fmt.Sprintf("00000000-0000-4000-8000-%012d", in.number())
	})}
}

// addedRelation takes the first endpoint for the requirer, and gives the name
// "ignored" to whatever the params do not tell.
func addedRelation(_ *inventor, params struct{ Endpoints []string }) fields {
	endpoints, role := fields{}, "requirer"
	for _, end := range params.Endpoints {
		application, name, named := strings.Cut(end, ":")
		if !named {
			name = "ignored"
		}
		endpoints[application] = fields{"name": name, "role": role, "interface": "ignored", "scope": "global", "optional": false, "limit": 0}
		role = "provider"
	}
	return fields{"endpoints": endpoints}
}

type unitsToAdd struct {
	Application string `json:"application"`
	Count       uint16 `json:"num-units"`
}

func addedUnits(in *inventor, params unitsToAdd) fields {
	units := make([]string, params.Count)
	for i := range units {
		units[i] = fmt.Sprintf("%s/%d", params.Application, in.number())
	}
	return fields{"units": units}
}

type machineToAdd struct {
	ContainerType string                            `json:"container-type"`
	Host          string                            `json:"parent-id"`
	Placement     struct{ Scope, Directive string } `json:"placement"`
}

func addedMachines(in *inventor, params struct{ Params []machineToAdd }) fields {
	return fields{"machines": forEach(in, params.Params, addedMachine)}
}

func addedMachine(in *inventor, m machineToAdd) fields {
	if scope := m.Placement.Scope; scope == "lxd" || scope == "kvm" {
		m.ContainerType, m.Host = scope, m.Placement.Directive
	}
	if m.ContainerType != "" && m.Host == "" {
		m.Host = fmt.Sprint(in.number())
	}
	return fields{"machine": path.Join(m.Host, m.ContainerType, fmt.Sprint(in.number()))}
}

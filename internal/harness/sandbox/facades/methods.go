package facades

import (
	"encoding/json"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// A guard is what a call needs of the caller's model: a level of access, and
// that no block as strong as the given one is on.
type guard struct {
	access state.Access
	block  state.BlockType
}

var (
	// A call with no guard checks access itself, if it needs any.
	unguarded = guard{}
	reads     = guard{access: state.Read}
	writes    = guard{access: state.Write}
	changes   = guard{state.Write, state.BlockChange}
	removes   = guard{state.Write, state.BlockRemove}
)

type method struct {
	guard guard
	run   func(c *caller, params json.RawMessage) (any, error)
}

// methods holds every call but Admin.Login. The guards of Action, Annotations,
// Application, Charms, ModelConfig, Secrets, Subnets and the pools were read in Juju's source,
// and the rest are assumed.
var methods = byRelease(map[string]method{
	"Action.Actions":                   query(reads, (*caller).actions),
	"Action.ApplicationsCharmsActions": query(writes, (*caller).applicationsCharmsActions),
	"Action.Cancel":                    query(writes, (*caller).cancelActions),
	"Action.EnqueueOperation":          query(writes, (*caller).enqueueOperation),
	"Action.ListOperations":            query(reads, (*caller).listOperations),

	"Annotations.Get": query(unguarded, (*caller).getAnnotations),
	"Annotations.Set": query(unguarded, (*caller).setAnnotations),

	"Application.AddRelation":                 query(changes, (*caller).addRelation),
	"Application.AddUnits":                    query(changes, (*caller).addUnits),
	"Application.ApplicationsInfo":            query(reads, (*caller).applicationsInfo),
	"Application.CharmConfig":                 query(reads, (*caller).charmConfig),
	"Application.Consume":                     query(changes, (*caller).consume),
	"Application.Deploy":                      query(changes, (*caller).deploy),
	"Application.DestroyApplication":          query(removes, (*caller).destroyApplication),
	"Application.DestroyConsumedApplications": query(removes, (*caller).destroyConsumedApplications),
	"Application.DestroyRelation":             command(removes, (*caller).destroyRelation),
	"Application.DestroyUnit":                 query(removes, (*caller).destroyUnit),
	"Application.Expose":                      command(changes, (*caller).expose),
	"Application.Get":                         query(reads, (*caller).getApplication),
	"Application.GetApplicationStorage":       query(reads, (*caller).getApplicationStorage),
	"Application.GetCharmURLOrigin":           query(writes, (*caller).getCharmURLOrigin),
	"Application.GetConstraints":              query(reads, (*caller).getConstraints),
	"Application.MergeBindings":               query(changes, (*caller).mergeBindings),
	"Application.ResolveUnitErrors":           query(changes, (*caller).resolveUnitErrors),
	"Application.ScaleApplications":           query(changes, (*caller).scaleApplications),
	"Application.SetCharm":                    command(writes, (*caller).setCharm),
	"Application.SetConfigs":                  query(changes, (*caller).setConfigs),
	"Application.SetConstraints":              command(changes, (*caller).setConstraints),
	"Application.Unexpose":                    command(changes, (*caller).unexpose),
	"Application.UnitsInfo":                   query(reads, (*caller).unitsInfo),
	"Application.UnsetApplicationsConfig":     query(changes, (*caller).unsetApplicationsConfig),
	"Application.UpdateApplicationStorage":    query(writes, (*caller).updateApplicationStorage),

	"ApplicationOffers.ApplicationOffers":     query(unguarded, (*caller).applicationOffers),
	"ApplicationOffers.DestroyOffers":         query(unguarded, (*caller).destroyOffers),
	"ApplicationOffers.FindApplicationOffers": query(unguarded, (*caller).findApplicationOffers),
	"ApplicationOffers.GetConsumeDetails":     query(unguarded, (*caller).getConsumeDetails),
	"ApplicationOffers.ListApplicationOffers": query(unguarded, (*caller).listApplicationOffers),
	"ApplicationOffers.ModifyOfferAccess":     query(unguarded, (*caller).modifyOfferAccess),
	"ApplicationOffers.Offer":                 query(unguarded, (*caller).offer),

	"Block.List":           query(reads, (*caller).listBlocks),
	"Block.SwitchBlockOff": query(writes, (*caller).switchBlockOff),
	"Block.SwitchBlockOn":  query(writes, (*caller).switchBlockOn),

	"Bundle.ExportBundle": query(reads, (*caller).exportBundle),

	"Charms.AddCharm":           query(writes, (*caller).addCharm),
	"Charms.CharmInfo":          query(reads, (*caller).charmInfo),
	"Charms.GetDownloadInfos":   query(reads, (*caller).getDownloadInfos),
	"Charms.ListCharmResources": query(reads, (*caller).listCharmResources),
	"Charms.ResolveCharms":      query(reads, (*caller).resolveCharms),

	"Client.FullStatus": query(reads, (*caller).fullStatus),

	"MachineManager.AddMachines":              query(changes, (*caller).addMachines),
	"MachineManager.DestroyMachineWithParams": query(removes, (*caller).destroyMachines),

	"ModelConfig.GetModelConstraints": query(reads, (*caller).getModelConstraints),
	"ModelConfig.ModelGet":            query(reads, (*caller).modelGet),
	"ModelConfig.ModelSet":            command(changes, (*caller).modelSet),
	"ModelConfig.ModelUnset":          command(changes, (*caller).modelUnset),
	"ModelConfig.SetModelConstraints": command(changes, (*caller).setModelConstraints),

	"ModelManager.ListModels": query(unguarded, (*caller).listModels),
	"ModelManager.ModelInfo":  query(unguarded, (*caller).modelInfo),

	"Pinger.Ping": command(unguarded, func(*caller, none) error { return nil }),

	"Resources.AddPendingResources": query(writes, (*caller).addPendingResources),
	"Resources.ListResources":       query(reads, (*caller).listResources),

	"Secrets.CreateSecrets": query(writes, (*caller).createSecrets),
	"Secrets.GrantSecret":   query(writes, (*caller).grantSecret),
	"Secrets.ListSecrets":   query(reads, (*caller).listSecrets),
	"Secrets.RemoveSecrets": query(writes, (*caller).removeSecrets),
	"Secrets.RevokeSecret":  query(writes, (*caller).revokeSecret),
	"Secrets.UpdateSecrets": query(writes, (*caller).updateSecrets),

	"Spaces.ListSpaces": query(reads, (*caller).listSpaces),

	"Storage.AddToUnit":          query(changes, (*caller).addStorage),
	"Storage.CreatePool":         query(reads, (*caller).createPool),
	"Storage.ListFilesystems":    query(reads, (*caller).listFilesystems),
	"Storage.ListPools":          query(reads, (*caller).listPools),
	"Storage.ListStorageDetails": query(reads, (*caller).listStorageDetails),
	"Storage.ListVolumes":        query(reads, (*caller).listVolumes),
	"Storage.RemovePool":         query(writes, (*caller).removePool),
	"Storage.UpdatePool":         query(writes, (*caller).updatePool),

	"Subnets.AllZones": query(reads, (*caller).allZones),

	"UserManager.UserInfo": query(unguarded, (*caller).userInfo),
})

// byRelease makes each method unknown to a release that does not serve it.
func byRelease(all map[string]method) map[string]method {
	for call, m := range all {
		facade, name, _ := strings.Cut(call, ".")
		all[call] = method{m.guard, func(c *caller, params json.RawMessage) (any, error) {
			if !c.release.serves(call) {
				return nil, state.NotImplemented.Errorf("no such request - method %s(%d).%s is not implemented", facade, c.release.Facades[facade], name)
			}
			return m.run(c, params)
		}}
	}
	return all
}

// none is the params of a call that takes none.
type none struct{}

// query makes a method of a handler that has a result.
func query[P, R any](g guard, handle func(*caller, P) (R, error)) method {
	return method{g, func(c *caller, raw json.RawMessage) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		return handle(c, params)
	}}
}

// command makes a method of a handler that has no result.
func command[P any](g guard, handle func(*caller, P) error) method {
	return query(g, func(c *caller, params P) (none, error) { return none{}, handle(c, params) })
}

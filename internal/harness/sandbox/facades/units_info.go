package facades

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// relationPassword is in every relation's data, so that a test can look for a leak.
const relationPassword = "relation-secret"

type unitInfo struct {
	Tag             string         `json:"tag"`
	Charm           string         `json:"charm"`
	Life            state.Life     `json:"life"`
	Leader          bool           `json:"leader,omitempty"`
	Machine         string         `json:"machine,omitempty"`
	PublicAddress   string         `json:"public-address,omitempty"`
	Address         string         `json:"address,omitempty"`
	ProviderID      string         `json:"provider-id,omitempty"`
	OpenedPorts     null           `json:"opened-ports"`
	WorkloadVersion string         `json:"workload-version"`
	Relations       []relationData `json:"relation-data,omitempty"`
}

// relationData has the data of the other end, and does not name its application.
type relationData struct {
	ID              int                         `json:"relation-id"`
	Endpoint        string                      `json:"endpoint"`
	RelatedEndpoint string                      `json:"related-endpoint"`
	CrossModel      bool                        `json:"cross-model"`
	ApplicationData map[string]string           `json:"ApplicationData"`
	Units           map[string]unitRelationData `json:"unit-relation-data"`
}

type unitRelationData struct {
	InScope bool              `json:"InScope"`
	Data    map[string]string `json:"UnitData"`
}

// unitsInfo gives an application's tag one result for each of its units, so the
// results need not match the tags one for one. Read in Juju's source.
func (c *caller) unitsInfo(args entities) (reply results[result[unitInfo]], _ error) {
	for _, e := range args.Entities {
		infos, err := state.Get(c.model, func(s *state.State) ([]result[unitInfo], error) {
			units, err := taggedUnits(s, e.Tag)
			return each(units, func(unit *state.Unit) result[unitInfo] { return result[unitInfo]{Result: c.unitInfoOf(s, unit)} }), err
		})
		if err != nil {
			infos = []result[unitInfo]{{failure: failed(err)}}
		}
		reply.Results = append(reply.Results, infos...)
	}
	return reply, nil
}

// taggedUnits takes the words of Juju 4 from its reference.
func taggedUnits(s *state.State, tag string) ([]*state.Unit, error) {
	if name, err := value.UnitKind.ID(tag); err == nil {
		unit, err := s.Unit(name)
		if err != nil {
			return nil, s.Rules.Wording(err, state.NotFound.Errorf("unit %s not found", name))
		}
		return []*state.Unit{unit}, nil
	}
	name, err := value.ApplicationKind.ID(tag)
	if err != nil {
		return nil, s.Rules.Wording(fmt.Errorf("tag %q is neither unit nor application tag", tag), state.NotValid.Errorf("tag %q not valid", tag))
	}
	app, err := s.Application(name)
	if err != nil {
		return nil, s.Rules.Wording(err, state.NotFound.Errorf("application %s not found", name))
	}
	return app.Units, nil
}

func (c *caller) unitInfoOf(s *state.State, unit *state.Unit) *unitInfo {
	app := unit.Application
	info := &unitInfo{
		Tag: value.UnitKind.Tag(unit.Name), Charm: app.Charm.URL.String(), Life: unit.Life, Leader: app.Leader == unit,
		PublicAddress: publicAddress(unit), Address: unit.Address, ProviderID: podName(unit), Relations: relationsOf(s, app),
	}
	if host := unit.Host(); host != nil {
		info.Machine = host.ID
	}
	if !c.release.crossModelFlag {
		for i := range info.Relations {
			info.Relations[i].CrossModel = false
		}
	}
	return info
}

// relationsOf lists all of an application's relations, whether or not the unit that
// was asked for is in them. That includes those to consumers' proxies, which status
// leaves out. Read in Juju's source. The order is assumed.
func relationsOf(s *state.State, app *state.Application) []relationData {
	list := each(s.RelationsOf(app.Name), func(r *state.Relation) relationData {
		_, other := r.Ends(app.Name)
		if saas := s.Saas[other.Application]; saas != nil {
			return crossModelData(r, app, saas.Units)
		}
		return localData(r, app, s.Applications[other.Application])
	})
	for _, c := range s.Connections {
		if c.Application == app.Name {
			list = append(list, crossModelData(c.Relation, app, c.Consumer.Units))
		}
	}
	slices.SortFunc(list, func(a, b relationData) int { return cmp.Compare(a.ID, b.ID) })
	return list
}

func newRelationData(r *state.Relation, app *state.Application) relationData {
	own, other := r.Ends(app.Name)
	return relationData{
		ID: r.ID, Endpoint: own.Name, RelatedEndpoint: other.Name,
		ApplicationData: map[string]string{"password": relationPassword}, Units: map[string]unitRelationData{},
	}
}

// localData lists every unit of the other application, and gives data for those that
// are in the relation. Read in Juju's source.
func localData(r *state.Relation, app, other *state.Application) relationData {
	data := newRelationData(r, app)
	for _, unit := range other.Units {
		data.Units[unit.Name] = unitRelationData{}
		if unit.Started() && r.Status.Value == state.Joined {
			data.Units[unit.Name] = inScope(cmp.Or(unit.Address, publicAddress(unit)))
		}
	}
	return data
}

// crossModelData names the other model's units after the saas or the proxy. Read in
// Juju's source.
func crossModelData(r *state.Relation, app *state.Application, units []int) relationData {
	data := newRelationData(r, app)
	data.CrossModel = true
	_, other := r.Ends(app.Name)
	for _, number := range units {
		data.Units[fmt.Sprintf("%s/%d", other.Application, number)] = inScope("203.0.113.1")
	}
	return data
}

func inScope(address string) unitRelationData {
	return unitRelationData{InScope: true, Data: map[string]string{"ingress-address": address}}
}

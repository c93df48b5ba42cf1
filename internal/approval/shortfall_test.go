package approval_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// justWritten is a model as Juju shows it before any agent or cloud has acted.
func justWritten() *model.Snapshot {
	s := &model.Snapshot{
		Capabilities: model.Capabilities{HidesSecretGrants: true},
		Machines: map[string]*model.Machine{
			"0": {ID: "0", Constraints: constraints.MustParse("arch=amd64 cores=8 mem=2048M tags=b,a")},
			"1": {ID: "1", Dying: true},
		},
		Applications: map[string]*model.Application{
			"db": {
				Name: "db", Scale: 3, Bindings: map[string]string{"": "alpha"},
				Charm:    model.CharmRef{URL: "ch:amd64/jammy/db-7", Name: "db", Revision: 7, Channel: charm.Channel{Risk: charm.Stable}},
				Exposure: map[string]model.Exposure{"sql": model.Everywhere()},
				Units:    []*model.Unit{{Name: "db/0", Machine: "0", UpgradingFrom: "ch:amd64/jammy/db-6"}, {Name: "db/1"}, {Name: "db/2", Dying: true}},
				Settings: &model.Settings{
					Constraints: constraints.MustParse("arch=amd64 mem=4096M"),
					Options:     map[string]model.Option{"port": {Value: "5432"}, "juju-application-path": {Value: "/"}},
					Resources:   map[string]model.Resource{"seed": {Revision: 4}},
				},
			},
			"old": {Name: "old", Dying: true},
		},
		Relations: []model.Relation{{Ends: [2]object.Endpoint{{Application: "db", Name: "sql"}, {Application: "old", Name: "sql"}}}},
		Saas:      map[string]*model.Saas{"ended": {Status: model.Status{Value: status.Terminated}}},
		Offers:    map[string]*model.Offer{"ledger": {Access: map[string]string{"admin": "admin", "bob": "read"}}},
		Secrets:   model.Secrets{{ID: "00000000000000000010", Name: "users"}},
	}
	s.Index()
	return s
}

func TestWhatJujuDefersOrNormalisesIsNotStillToDo(t *testing.T) {
	now := justWritten()
	db := plan.Charm{Ref: model.CharmRef{URL: "ch:amd64/db-7", Name: "db", Revision: 7, Channel: charm.Channel{Track: "latest", Risk: charm.Stable}}}
	anySeed := charms.Resource{Meta: charm.ResourceMeta{Name: "seed"}, Resource: model.Resource{Revision: charms.AnyRevision}}
	secret := plan.SecretRef{URI: now.Secrets[0].URI()}
	configure := func(s plan.Setting) plan.Receipt {
		return plan.Receipt{Action: plan.Configure{Application: "db", Options: []plan.Setting{s}}}
	}
	remove := func(objects ...object.Object) plan.Receipt {
		return plan.Receipt{Action: plan.Remove{Objects: objects}}
	}
	for name, receipt := range map[string]plan.Receipt{
		"another spelling of a charm":       {Action: plan.Refresh{Application: "db", Charm: db}},
		"a resource left to the controller": {Action: plan.Refresh{Application: "db", Charm: db}, Resources: []charms.Resource{anySeed}},
		"an added architecture":             {Action: plan.Deploy{Application: "db", Charm: db, Constraints: constraints.MustParse("mem=4G")}},
		"an empty constraint":               {Action: plan.Constrain{Application: "db", New: constraints.MustParse("mem=4G cores= tags=")}},
		"storage that is not told":          {Action: plan.Deploy{Application: "db", Charm: db, Storage: map[string]storage.Constraints{"data": {Size: 1}}}},
		"a binding left to the default":     {Action: plan.Deploy{Application: "db", Charm: db, Bindings: map[string]string{"": ""}}},
		"an option set to its default":      configure(plan.Setting{Name: "port", Type: "int", New: sensitive.Plain("5432")}),
		"an empty setting of Juju's":        configure(plan.Setting{Name: "juju-application-path"}),
		"exposure to nobody in particular":  {Action: plan.Expose{Application: "db", Endpoints: map[string]model.Exposure{"sql": {}}}},
		"pods yet to go":                    {Action: plan.Scale{Application: "db", Old: 5, New: 3}},
		"an offer's maker":                  {Action: plan.Grant{Offer: "ledger", User: "admin@local", New: "consume"}},
		"a user's name in capitals":         {Action: plan.Grant{Offer: "ledger", User: "Bob", New: "read"}},
		"a secret with no checksum":         {Action: plan.UpdateSecret{Secret: secret, Content: model.SecretContent{"key": sensitive.Secret("x")}}},
		"grants that are not told":          {Action: plan.GrantSecret{Secret: secret, Application: "db"}},
		"annotations of a dying machine":    {Action: plan.Annotate{Machine: "1", Values: []plan.Setting{{Name: "rack", New: sensitive.Plain("a")}}}},
		"a unit with no machine yet":        {Action: plan.AddUnits{}, Units: []plan.NewUnit{{Name: "db/1", Machine: "0"}}},
		"a pending machine, with the model's constraints too": {Action: plan.AddMachines{}, Machines: []plan.NewMachine{
			{ID: "0", Asked: layout.Destination{Constraints: constraints.MustParse("mem=2G tags=a,b container=lxd")}},
		}},
		"what is dying":          remove(object.Application("old"), object.Unit("db/2"), object.Machine("1")),
		"what looks alive still": remove(now.Relations[0].ID().Object(), object.Saas("ended")),
	} {
		if effects := approval.StillToDo(receipt, now); len(effects) > 0 {
			t.Errorf("%s: %+v is still to do", name, effects)
		}
	}
}

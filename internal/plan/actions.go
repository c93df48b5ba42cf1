package plan

import (
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/devices"
	"github.com/juju/juju/storage"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// Action is what a change does.
type Action interface{ Kind() Kind }

// Kind names a type of action. The names are part of the JSON output.
type Kind string

// The kinds of action.
const (
	KindRecord       Kind = "record"
	KindGate         Kind = "gate"
	KindAwait        Kind = "await"
	KindUpload       Kind = "upload-charm"
	KindAddResources Kind = "add-resources"
	KindDeploy       Kind = "deploy"
	KindRefresh      Kind = "refresh"
	KindConfigure    Kind = "configure"
	KindConstrain    Kind = "constrain"
	KindBind         Kind = "bind"
	KindExpose       Kind = "expose"
	KindScale        Kind = "scale"
	KindAnnotate     Kind = "annotate"
	KindAddMachines  Kind = "add-machines"
	KindAddUnits     Kind = "add-units"
	KindRelate       Kind = "relate"
	KindOffer        Kind = "offer"
	KindGrant        Kind = "grant"
	KindConsume      Kind = "consume"
	KindRemove       Kind = "remove"
)

// Bookkeeping reports whether actions of this kind leave the model's
// applications, machines and relations as they are.
func (k Kind) Bookkeeping() bool {
	return k == KindRecord || k == KindGate || k == KindAwait
}

// App is embedded by the actions that change one application.
type App struct{ Application string }

func (a App) application() string { return a.Application }

// Touches names the applications that an action changes.
func Touches(action Action) []string {
	switch a := action.(type) {
	case interface{ application() string }:
		return []string{a.application()}
	case Relate:
		return []string{a.Ends[0].Application, a.Ends[1].Application}
	}
	return nil
}

// Gate does nothing. It only orders other changes.
type Gate struct{ Reason string }

// Await waits for the agents of some applications to settle, or for some
// machines to be empty.
type Await struct {
	// Agents maps applications to the number of units that they must have.
	Agents map[string]int
	Empty  []string
}

// Upload sends a local charm to the model.
type Upload struct {
	Files *charms.Files
	Force bool
}

// AddResources registers resources for a Deploy or a Refresh to take up.
type AddResources struct {
	App
	Charm     charms.Charm
	Resources []charms.Resource
}

// Deploy adds an application. On machines, its units follow as AddUnits.
type Deploy struct {
	App
	Charm       charms.Charm
	Options     []Setting
	Constraints constraints.Value
	Bindings    map[string]string
	Storage     map[string]storage.Constraints
	Devices     map[string]devices.Constraints
	Scale       int
	Force       bool
}

// Refresh moves an application to another charm, channel or set of resources.
type Refresh struct {
	App
	Old       model.CharmRef
	Charm     charms.Charm
	Resources []Setting
	// Storage holds directives for storage that is new with the charm.
	Storage map[string]storage.Constraints
	Force   bool
}

// Configure sets options, of which trust is one.
type Configure struct {
	App
	Options []Setting
}

// Constrain replaces an application's constraints.
type Constrain struct {
	App
	Old, New constraints.Value
}

// Bind binds endpoints to spaces.
type Bind struct {
	App
	Bindings []Setting
}

// Expose opens the given endpoints, or with none closes them all.
type Expose struct {
	App
	Old, Endpoints map[string]model.Exposure
}

// Scale sets the number of units on Kubernetes.
type Scale struct {
	App
	Old, New int
}

// Annotate sets annotations on an application or on a bundle machine.
type Annotate struct {
	Application string
	Machine     *placement.Binding
	Values      []Setting
}

// AddMachines makes top-level machines, or containers, but not both.
type AddMachines struct {
	Sites []*placement.Site
	// Bindings holds what to record of the bundle machines among the sites.
	Bindings map[*placement.Site]model.Binding
}

// AddUnits adds units in order. Either all or none of them are unplaced.
type AddUnits struct {
	App
	Units []*placement.Unit
}

// Unplaced reports whether Juju picks the machines.
func (a AddUnits) Unplaced() bool { return a.Units[0].Unplaced() }

// Relate adds a relation.
type Relate struct{ model.Relation }

// Offer makes an offer, or changes its endpoints.
type Offer struct {
	App
	Name           string
	Old, Endpoints []string
}

// Grant sets a user's access to an offer.
type Grant struct {
	Offer, User string
	Old, New    string
}

// Consume adds a saas.
type Consume struct{ Name, URL string }

// Remove takes things of one sort away.
type Remove struct {
	What  Removable
	Names []string
	// Stranded marks units that never started, and so hold nothing.
	Stranded       bool
	DestroyStorage bool
	Force          bool
}

// Removable is a sort of thing that can be removed.
type Removable string

// What can be removed. A relation is named by its Key.
const (
	Units        Removable = "unit"
	Applications Removable = "application"
	Relations    Removable = "relation"
	Offers       Removable = "offer"
	Saas         Removable = "saas"
	Machines     Removable = "machine"
)

// Kind implements Action.
func (Record) Kind() Kind { return KindRecord }

// Kind implements Action.
func (Gate) Kind() Kind { return KindGate }

// Kind implements Action.
func (Await) Kind() Kind { return KindAwait }

// Kind implements Action.
func (Upload) Kind() Kind { return KindUpload }

// Kind implements Action.
func (AddResources) Kind() Kind { return KindAddResources }

// Kind implements Action.
func (Deploy) Kind() Kind { return KindDeploy }

// Kind implements Action.
func (Refresh) Kind() Kind { return KindRefresh }

// Kind implements Action.
func (Configure) Kind() Kind { return KindConfigure }

// Kind implements Action.
func (Constrain) Kind() Kind { return KindConstrain }

// Kind implements Action.
func (Bind) Kind() Kind { return KindBind }

// Kind implements Action.
func (Expose) Kind() Kind { return KindExpose }

// Kind implements Action.
func (Scale) Kind() Kind { return KindScale }

// Kind implements Action.
func (Annotate) Kind() Kind { return KindAnnotate }

// Kind implements Action.
func (AddMachines) Kind() Kind { return KindAddMachines }

// Kind implements Action.
func (AddUnits) Kind() Kind { return KindAddUnits }

// Kind implements Action.
func (Relate) Kind() Kind { return KindRelate }

// Kind implements Action.
func (Offer) Kind() Kind { return KindOffer }

// Kind implements Action.
func (Grant) Kind() Kind { return KindGrant }

// Kind implements Action.
func (Consume) Kind() Kind { return KindConsume }

// Kind implements Action.
func (Remove) Kind() Kind { return KindRemove }

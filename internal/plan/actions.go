package plan

import (
	"time"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/devices"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Gate does nothing. It only orders other changes.
type Gate struct{ Reason GateReason }

// Kind implements Action.
func (Gate) Kind() Kind { return KindGate }

// GateReason is what a gate waits for.
type GateReason string

// The reasons for a gate.
const (
	EarlierChangesDone  GateReason = "earlier-changes-done"
	SettingsInPlace     GateReason = "settings-in-place"
	UploadsAccepted     GateReason = "uploads-accepted"
	SecretsStored       GateReason = "secrets-stored"
	SecretsGranted      GateReason = "secrets-granted"
	MachinesOccupied    GateReason = "machines-occupied"
	UnplacedUnitsLanded GateReason = "unplaced-units-landed"
)

// Await waits for one of these things.
type Await struct {
	// Ready maps applications that must be ready to the least number of their units.
	// Agents does so for those of which only the agents must have settled.
	Ready, Agents map[string]int
	// Draining names the units among those of Ready whose action may have stopped their workload.
	Draining []string
	// Empty lists machines that must hold nothing, and Gone objects that must have gone.
	Empty []string
	Gone  []object.Object
	// Forced says that no error can keep those from going.
	Forced bool
	// Pause is the time given to something of which status shows nothing.
	Pause time.Duration
}

// Kind implements Action.
func (Await) Kind() Kind { return KindAwait }

// Recheck reads the model again, and fails unless the removals that follow it are
// still the right ones, and would take nothing else with them.
type Recheck struct{}

// Kind implements Action.
func (Recheck) Kind() Kind { return KindRecheck }

// Upload sends a local charm to the model.
type Upload struct {
	Name, Path string
	// Digest covers the charm's files. Later changes refer to the charm by it.
	Digest   string
	Original record.Original
	Force    bool
}

// Kind implements Action.
func (Upload) Kind() Kind { return KindUpload }

// AddResources registers resources for a Deploy or a Refresh to take up.
type AddResources struct {
	Application string
	Charm       Charm
	Resources   []charms.Resource
}

// Kind implements Action.
func (AddResources) Kind() Kind { return KindAddResources }

// Deploy adds an application. On machines, its units follow as AddUnits.
type Deploy struct {
	Application string
	Charm       Charm
	Options     []Setting
	Constraints constraints.Value
	Bindings    map[string]string
	Storage     map[string]storage.Constraints
	Devices     map[string]devices.Constraints
	Scale       int
	Force       bool
}

// Kind implements Action.
func (Deploy) Kind() Kind { return KindDeploy }

// Refresh moves an application to another charm, channel or set of resources.
type Refresh struct {
	Application string
	Old         model.CharmRef
	// OldBase is set if the base changes, as it can on Kubernetes.
	OldBase base.Base
	Charm   Charm
	// Resources holds those that change.
	Resources []ResourceChange
	// Storage holds the directives that are new with the charm, or that replace one of OldStorage.
	OldStorage, Storage map[string]storage.Constraints
	Force               bool
}

// Kind implements Action.
func (Refresh) Kind() Kind { return KindRefresh }

// Configure sets options, of which trust is one.
type Configure struct {
	Application string
	Options     []Setting
	// Reset holds the options that go back to their defaults.
	Reset []Setting
	// Restores says that the options are floats, and go back to what they were before a refresh that was cut off.
	Restores bool
}

// Kind implements Action.
func (Configure) Kind() Kind { return KindConfigure }

// Constrain replaces an application's constraints.
type Constrain struct {
	Application string
	Old, New    constraints.Value
}

// Kind implements Action.
func (Constrain) Kind() Kind { return KindConstrain }

// UpdateStorage replaces some of an application's storage directives. Only the units
// that are added later get the new storage.
type UpdateStorage struct {
	Application string
	// Old holds all that the application has, and New only those that change.
	Old, New map[string]storage.Constraints
}

// Kind implements Action.
func (UpdateStorage) Kind() Kind { return KindUpdateStorage }

// Bind binds endpoints to spaces.
type Bind struct {
	Application string
	Bindings    []Setting
	// Kept holds the endpoints that stay in the old default space when the default changes.
	// They are sent too, since Juju 4 moves any that has never been named.
	Kept []Setting
}

// Kind implements Action.
func (Bind) Kind() Kind { return KindBind }

// Expose opens the given endpoints, or with none closes them all.
type Expose struct {
	Application    string
	Old, Endpoints map[string]model.Exposure
}

// Kind implements Action.
func (Expose) Kind() Kind { return KindExpose }

// Scale sets the number of units on Kubernetes.
type Scale struct {
	Application string
	Old, New    int
}

// Kind implements Action.
func (Scale) Kind() Kind { return KindScale }

// Annotate sets annotations on an application, or else on a bundle machine.
type Annotate struct {
	Application   string
	BundleMachine string
	// Machine is the bundle machine's real ID. One that is yet to be made has a
	// Destination instead.
	Machine     string
	Destination layout.DestinationID
	Values      []Setting
}

// Kind implements Action.
func (Annotate) Kind() Kind { return KindAnnotate }

// AddMachines makes top-level machines, or containers, but not both.
type AddMachines struct {
	Containers   bool
	Destinations []layout.DestinationID
}

// Kind implements Action.
func (AddMachines) Kind() Kind { return KindAddMachines }

// AddUnits adds units in order. Either all or none of them are unplaced.
type AddUnits struct {
	Application string
	Units       []layout.Unit
}

// Kind implements Action.
func (AddUnits) Kind() Kind { return KindAddUnits }

// Unplaced reports whether Juju picks the machines.
func (a AddUnits) Unplaced() bool { return len(a.Units) > 0 && a.Units[0].Unplaced }

// Relate adds a relation.
type Relate struct{ Relation model.Relation }

// Kind implements Action.
func (Relate) Kind() Kind { return KindRelate }

// Offer makes an offer, or changes its endpoints.
type Offer struct {
	Application    string
	Name           string
	Old, Endpoints []string
}

// Kind implements Action.
func (Offer) Kind() Kind { return KindOffer }

// Grant sets a user's access to an offer.
type Grant struct {
	Offer, User string
	Old, New    string
}

// Kind implements Action.
func (Grant) Kind() Kind { return KindGrant }

// Consume adds a saas.
type Consume struct{ Name, URL string }

// Kind implements Action.
func (Consume) Kind() Kind { return KindConsume }

// Remove takes objects of one kind away.
type Remove struct {
	What    object.Kind
	Objects []object.Object
	// Stranded marks units that never started, and so hold nothing.
	Stranded bool
	// Replaced marks units whose work has moved to others.
	Replaced bool
	// Down marks units or machines whose agents no longer answer.
	Down bool
	// MakesRoom marks a relation that has to go before an addition can be made.
	MakesRoom      bool
	DestroyStorage bool
	Force          bool
}

// Kind implements Action.
func (Remove) Kind() Kind { return KindRemove }

// Names returns the objects' IDs.
func (a Remove) Names() []string { return object.IDs(a.What, a.Objects) }

// Touches names the applications that an action changes.
func Touches(action Action) []string {
	switch a := action.(type) {
	case AddResources:
		return []string{a.Application}
	case Deploy:
		return []string{a.Application}
	case Refresh:
		return []string{a.Application}
	case Configure:
		return []string{a.Application}
	case Constrain:
		return []string{a.Application}
	case UpdateStorage:
		return []string{a.Application}
	case Bind:
		return []string{a.Application}
	case Expose:
		return []string{a.Application}
	case Scale:
		return []string{a.Application}
	case AddUnits:
		return []string{a.Application}
	case Offer:
		return []string{a.Application}
	case GrantSecret:
		return []string{a.Application}
	case RevokeSecret:
		return []string{a.Application}
	case RunAction:
		return []string{a.Application}
	case UpdateSecret:
		return a.Readers
	case Relate:
		return []string{a.Relation.Ends[0].Application, a.Relation.Ends[1].Application}
	}
	return nil
}

// Removes reports whether an action takes anything away.
func Removes(action Action) bool {
	if scale, scales := action.(Scale); scales {
		return scale.New < scale.Old
	}
	return action.Kind() == KindRemove || action.Kind() == KindRevokeSecret
}

// IsPartOfRemoval reports whether an action takes anything away, or prepares a unit for that.
func IsPartOfRemoval(action Action) bool {
	run, _ := action.(RunAction)
	return Removes(action) || run.Trigger == bundle.BeforeRemove
}

// Destroys reports whether an action takes away something that could hold data,
// and so needs the operator's yes.
func Destroys(action Action) bool {
	remove, _ := action.(Remove)
	return Removes(action) && !remove.Stranded
}

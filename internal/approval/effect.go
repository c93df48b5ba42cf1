package approval

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Effect is one thing that a plan does to a model. It says nothing of the order.
type Effect struct {
	Verb Verb `json:"do"`
	// Object is what is added, changed or removed. For a new unit it is the
	// application, and for a new machine the bundle machine or the application
	// that it is for.
	Object object.Object `json:"object"`
	// Aspect and Name say what is set, such as the option "port".
	Aspect plan.Aspect     `json:"aspect,omitempty"`
	Name   string          `json:"name,omitempty"`
	Value  sensitive.Value `json:"value,omitzero"`
	// Sealed stands in place of a secret Value in a saved plan.
	Sealed string `json:"sealed,omitempty"`
	// Charm stands in place of Value if that is the aspect.
	Charm Charm `json:"charm,omitzero"`
	// Place is where a unit, machine or container goes.
	Place Place `json:"place,omitzero"`
	// Was and WasCharm are what Value and Charm replace. They are for the reader, and are never compared.
	Was      sensitive.Value `json:"was,omitzero"`
	WasCharm Charm           `json:"was-charm,omitzero"`
}

// Verb is what an effect does.
type Verb string

// The verbs.
const (
	Add        Verb = "add"
	AddMachine Verb = "add-machine"
	AddUnit    Verb = "add-unit"
	Set        Verb = "set"
	Reset      Verb = "reset"
	Remove     Verb = "remove"
	// RemoveByForce goes on despite failed hooks.
	RemoveByForce Verb = "remove-by-force"
	// RemoveStranded takes away a unit that never had a machine.
	RemoveStranded Verb = "remove-stranded"
	// ScaleDown takes one unit from an application on Kubernetes.
	ScaleDown Verb = "scale-down"
	// Revoke takes away an application's access to a secret.
	Revoke Verb = "revoke"
	// Run runs an action, or gives it a parameter.
	Run Verb = "run"
	// Lose and Detach are what Juju does as a result of a removal.
	Lose   Verb = "lose"
	Detach Verb = "detach"
	// LoseConsumer ends one relation from another model.
	LoseConsumer Verb = "lose-consumer"
)

// Known reports whether v is one of the verbs.
func (v Verb) Known() bool {
	return slices.Contains([]Verb{Add, AddMachine, AddUnit, Set, Reset, Remove, RemoveByForce, RemoveStranded, ScaleDown, Revoke, Run, Lose, Detach, LoseConsumer}, v)
}

// Charm is one exact build of a charm.
type Charm struct {
	Name string `json:"name"`
	// Digest is set for a local charm, and Channel and Revision for any other.
	Digest   string `json:"digest,omitempty"`
	Channel  string `json:"channel,omitempty"`
	Revision int    `json:"revision,omitempty"`
	Base     string `json:"base,omitempty"`
	Arch     string `json:"arch,omitempty"`
}

// comparable returns the effect with its value in one form. The same text can be
// secret in one plan and not in the next, depending on the value that it replaces.
func (e Effect) comparable() Effect {
	e.Value, e.Was, e.WasCharm = sensitive.Secret(e.Value.Reveal()), sensitive.Value{}, Charm{}
	return e
}

func (e Effect) withSeal(seal string) Effect {
	e.Value, e.Was, e.Sealed = sensitive.Value{}, sensitive.Value{}, seal
	return e
}

func (e Effect) withValue(value sensitive.Value) Effect {
	e.Value = value
	return e
}

func (e Effect) replacing(old string) Effect {
	e.Was = sensitive.Plain(old)
	return e
}

// planned is an effect, with what its plan knows of where it lands.
type planned struct {
	effect      Effect
	destination layout.DestinationID
	// besideUnit says that it lands there because a live unit is there.
	besideUnit bool
	// restores says that it sets a float again that a refresh has reset.
	restores bool
	// written is the Written of the option that it sets.
	written sensitive.Value
}

func effectsOf(p *plan.Plan) []planned {
	beside := besideLiveUnits(p.Layout)
	var all []planned
	land := func(e Effect, id layout.DestinationID) {
		e.Place = placeOf(p.Layout, id)
		all = append(all, planned{effect: e, destination: id, besideUnit: beside[id]})
	}
	for _, c := range p.Changes {
		switch a := c.Action.(type) {
		case plan.AddMachines:
			for _, id := range a.Destinations {
				land(newMachine(p.Layout.Destination(id)), id)
			}
		case plan.AddUnits:
			for _, u := range a.Units {
				land(Effect{Verb: AddUnit, Object: object.Application(a.Application)}, u.Destination)
			}
		default:
			configure, _ := a.(plan.Configure)
			written := writtenOptions(a)
			for _, e := range effectsOfAction(a) {
				found := planned{effect: e, restores: configure.Restores}
				if e.Aspect == plan.AspectOption {
					found.written = written[e.Name]
				}
				all = append(all, found)
			}
		}
	}
	for _, e := range effectsOfLosses(p.Losses) {
		all = append(all, planned{effect: e})
	}
	return all
}

// besideLiveUnits returns the destinations that follow a live unit, directly or
// through a new unit that does.
func besideLiveUnits(l layout.Layout) map[layout.DestinationID]bool {
	beside, onHost := map[layout.DestinationID]bool{}, map[string]bool{}
	for _, u := range l.Units {
		host := model.HostOf(l.Top(u.Destination).Machine.ID)
		if u.BesideUnit != "" || (u.BesideApplication != "" && onHost[host]) {
			beside[u.Destination], onHost[host] = true, true
		}
	}
	return beside
}

func newMachine(d layout.Destination) Effect {
	owner := object.Application(d.Application)
	if d.BundleMachine != "" {
		owner = object.Machine(d.BundleMachine)
	}
	specification := filter.Without([]string{d.Base.DisplayString(), d.Constraints.String(), d.Directive}, []string{""})
	return Effect{Verb: AddMachine, Object: owner, Value: sensitive.Plain(strings.Join(specification, " "))}
}

func effectsOfLosses(losses plan.Losses) []Effect {
	var effects []Effect
	for _, m := range losses.Machines {
		effects = append(effects, Effect{Verb: Lose, Object: object.Machine(m.Machine.ID)})
	}
	for _, name := range slices.Concat(losses.Units, losses.Subordinates) {
		effects = append(effects, Effect{Verb: Lose, Object: object.Unit(name)})
	}
	for _, r := range losses.Relations {
		effects = append(effects, Effect{Verb: Lose, Object: r.Object()})
	}
	for _, c := range losses.Consumers {
		effects = append(effects, slices.Repeat([]Effect{{Verb: LoseConsumer, Object: c.Of}}, c.Use.Relations)...)
	}
	for _, s := range losses.Destroyed {
		effects = append(effects, Effect{Verb: Lose, Object: object.Storage(s.ID)})
	}
	for _, s := range losses.Detached {
		effects = append(effects, Effect{Verb: Detach, Object: object.Storage(s.ID)})
	}
	return effects
}

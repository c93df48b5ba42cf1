// Package state holds a model in memory, and keeps the rules by which Juju lets it
// change: those of 3.6, except where the model's Rules say otherwise.
//
// Each rule says how it is known: seen on Juju, read in Juju's source, or
// assumed. A refusal has Juju's words where those are known.
package state

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// State is all that a model holds. Reach it through Model, which guards it.
// Its fields are there to be read, and for agents to report in. Anything else
// changes through its methods, which leave it as it was if they refuse, except
// where they say that Juju does not.
type State struct {
	Identity
	Created     time.Time
	Users       map[string]Access
	Constraints value.Constraints
	Annotations Annotations
	Blocks      map[BlockType]string // The messages of those that are on.
	Spaces      []*Space
	Pools       map[string]Pool

	// Machines is in order of creation, so a host comes before its containers.
	Machines     []*Machine
	Applications map[string]*Application
	Relations    []*Relation
	Storage      []*Storage
	Offers       map[string]*Offer
	Connections  []*Connection
	Saas         map[string]*Saas
	Secrets      []*Secret
	Operations   []*Operation
	// Disconnected marks the machines whose agents have no connection to the controller.
	Disconnected map[*Machine]bool

	// replacing says that a write of annotations replaces all of an entity's.
	replacing bool

	config    Settings
	charms    map[string]*Charm    // By URL.
	images    map[string][]byte    // What Juju 3 serves of each, by APPLICATION/RESOURCE.
	machines  map[string]*Machine  // By ID.
	pending   map[string]*Resource // By pending ID.
	sequences map[string]int
}

// Identity is what never changes about a model.
type Identity struct {
	UUID, Name, Owner string
	Cloud             Cloud
	Version           value.Version
	// DefaultBase is that version's own, which the setting default-base overrides.
	DefaultBase value.Base
	Rules       Rules
}

// Kubernetes reports whether the model has pods instead of machines.
func (id Identity) Kubernetes() bool { return id.Cloud == Kubernetes }

// Type is the model's type, as Juju spells it.
func (id Identity) Type() string {
	if id.Kubernetes() {
		return "caas"
	}
	return "iaas"
}

// CloudType is the type of the model's cloud. That Juju 4 renames one was read in its source.
func (id Identity) CloudType() string {
	if id.Cloud == Manual && id.Rules.Unmanaged {
		return "unmanaged"
	}
	return string(id.Cloud)
}

// UUIDOf makes up the UUID by which Juju 4 knows something in the model.
func (id Identity) UUIDOf(name string) string {
	return uuid.NewSHA1(uuid.Nil, []byte(id.UUID+name)).String()
}

// Life says whether an entity is being removed. Juju's third stage, dead, is as a
// rule too brief to be seen, and here only a forced machine reaches it.
type Life string

// The stages of life.
const (
	Alive Life = "alive"
	Dying Life = "dying"
	Dead  Life = "dead"
)

// next takes a number from a sequence. Numbers are never reused, and a failure
// uses one up. Seen on Juju.
func (s *State) next(sequence string) int {
	n := s.sequences[sequence]
	s.sequences[sequence]++
	return n
}

// Sorted returns a map's values in the order of their keys.
func Sorted[V any](m map[string]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range sortedKeys(m) {
		values = append(values, m[key])
	}
	return values
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// without returns a copy of list that lacks item, so that a loop over the
// original can remove as it goes.
func without[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	if i < 0 {
		return list
	}
	return slices.Concat(list[:i], list[i+1:])
}

func valueOf[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

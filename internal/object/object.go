// Package object names the things that a model holds, as values that can be
// compared and stored.
package object

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Kind is a kind of thing. The names are part of the JSON output and the record.
type Kind string

// The kinds.
const (
	KindApplication Kind = "application"
	KindOffer       Kind = "offer"
	KindSaas        Kind = "saas"
	KindRelation    Kind = "relation"
	KindUnit        Kind = "unit"
	KindMachine     Kind = "machine"
	KindStorage     Kind = "storage"
	KindSecret      Kind = "secret"
	KindPool        Kind = "storage-pool"
	// KindModelConfig is one key of it. The model's constraints have no name.
	KindModelConfig      Kind = "model-config"
	KindModelConstraints Kind = "model-constraints"
	// KindRecordEntry is an annotation of Bundler's own.
	KindRecordEntry Kind = "record-entry"
)

// kinds is the order in which objects are listed.
var kinds = []Kind{
	KindModelConfig, KindModelConstraints, KindPool,
	KindApplication, KindOffer, KindSaas, KindRelation, KindUnit, KindMachine, KindStorage, KindSecret, KindRecordEntry,
}

// Object is one thing in a model. A relation has Ends, and any other kind a Name.
type Object struct {
	Kind Kind     `json:"kind"`
	Name string   `json:"name,omitempty"`
	Ends Relation `json:"ends,omitzero"`
}

// Application names an application.
func Application(name string) Object { return Object{Kind: KindApplication, Name: name} }

// Offer names an offer that the model makes.
func Offer(name string) Object { return Object{Kind: KindOffer, Name: name} }

// Saas names an offer that the model consumes.
func Saas(name string) Object { return Object{Kind: KindSaas, Name: name} }

// Unit names a unit.
func Unit(name string) Object { return Object{Kind: KindUnit, Name: name} }

// Machine names a machine or a container.
func Machine(id string) Object { return Object{Kind: KindMachine, Name: id} }

// Storage names a storage instance.
func Storage(id string) Object { return Object{Kind: KindStorage, Name: id} }

// Secret names a secret.
func Secret(name string) Object { return Object{Kind: KindSecret, Name: name} }

// ID returns what Juju calls the object among others of its kind.
func (o Object) ID() string {
	if o.Kind == KindRelation {
		return o.Ends.String()
	}
	return o.Name
}

// String returns the kind and the ID, as in "unit db/0".
func (o Object) String() string {
	return strings.TrimSuffix(string(o.Kind)+" "+o.ID(), " ")
}

// Compare orders objects by kind, and then naturally by ID.
func Compare(a, b Object) int {
	if a.Kind != b.Kind {
		return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind))
	}
	return natural.Compare(a.ID(), b.ID())
}

// Sorted returns the distinct objects in order.
func Sorted(objects []Object) []Object {
	return slices.Compact(slices.SortedFunc(slices.Values(objects), Compare))
}

// Named returns an object of one kind for each name.
func Named(kind Kind, names []string) []Object {
	var objects []Object
	for _, name := range names {
		objects = append(objects, Object{Kind: kind, Name: name})
	}
	return objects
}

// IDs returns the IDs of the objects of one kind.
func IDs(kind Kind, objects []Object) []string {
	var ids []string
	for _, o := range objects {
		if o.Kind == kind {
			ids = append(ids, o.ID())
		}
	}
	return ids
}

// Endpoint is one end of a relation. A bundle may leave Name empty, to be inferred.
type Endpoint struct {
	Application string
	Name        string
}

// String returns "application:name", or only the application if that is all
// that is known.
func (e Endpoint) String() string {
	if e.Name == "" {
		return e.Application
	}
	return e.Application + ":" + e.Name
}

// Relation is two endpoints in a fixed order, so that equal relations compare equal.
type Relation [2]Endpoint

// Between returns the relation of two endpoints, given in either order.
func Between(a, b Endpoint) Relation {
	if a.String() > b.String() {
		return Relation{b, a}
	}
	return Relation{a, b}
}

// Object returns the relation as an object.
func (r Relation) Object() Object {
	return Object{Kind: KindRelation, Ends: r}
}

// Joins reports whether either end is at the application or saas.
func (r Relation) Joins(application string) bool {
	return r[0].Application == application || r[1].Application == application
}

// String returns both ends, as in "db:sql web:backend".
func (r Relation) String() string {
	return r[0].String() + " " + r[1].String()
}

// MarshalText implements encoding.TextMarshaler.
func (r Relation) MarshalText() ([]byte, error) {
	return []byte(r.String()), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (r *Relation) UnmarshalText(text []byte) error {
	fields := strings.Fields(string(text))
	if len(fields) != len(r) {
		return fmt.Errorf("relation %q does not have two ends", text)
	}
	var ends [2]Endpoint
	for i, field := range fields {
		ends[i].Application, ends[i].Name, _ = strings.Cut(field, ":")
	}
	*r = Between(ends[0], ends[1])
	return nil
}

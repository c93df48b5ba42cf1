package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Application is a live application.
type Application struct {
	Name        string
	Charm       CharmRef
	Base        base.Base
	Subordinate bool
	Dying       bool
	// Status is derived from the units', unless the charm or Kubernetes has set one.
	Status Status
	// Scale counts only on Kubernetes.
	Scale int
	// Exposure is keyed by endpoint, and empty unless the application is exposed.
	Exposure map[string]Exposure
	Bindings map[string]string
	Units    []*Unit
	// Settings is nil unless it was asked for.
	Settings *Settings
}

// Placed returns the units that have a machine and are not being removed. The
// application may be nil.
func (a *Application) Placed() []*Unit {
	if a == nil {
		return nil
	}
	return filter.Keep(a.Units, func(u *Unit) bool { return u.Machine != "" && !u.Dying })
}

// PlacedUnits counts them.
func (a *Application) PlacedUnits() int { return len(a.Placed()) }

// CharmRef identifies the charm that an application runs.
type CharmRef struct {
	URL      string
	Name     string
	Local    bool
	Revision int
	Channel  charm.Channel
	// Arch is empty where the URL does not say.
	Arch string
}

// Settings is what status does not tell of an application.
type Settings struct {
	// Options holds charm options and application settings such as trust.
	Options     map[string]Option
	Constraints constraints.Value
	Annotations map[string]string
	Resources   map[string]Resource
	// DeclaredResources has an entry for each of Resources.
	DeclaredResources map[string]charm.ResourceMeta
	// Storage is nil if the controller would not tell.
	Storage map[string]storage.Constraints
}

// StoreRevisions returns the revision of each resource that has come from the store.
func (s *Settings) StoreRevisions() map[string]int {
	revisions := map[string]int{}
	for name, resource := range s.Resources {
		if !resource.Uploaded && resource.Revision >= 0 {
			revisions[name] = resource.Revision
		}
	}
	return revisions
}

// Option is the value in force, spelt as strconv would spell it.
type Option struct {
	Value string
	// Type is the charm's name for it, such as "int" or "secret".
	Type string
	// Set is false for a default.
	Set bool
}

// FloatType is the Type of an option that holds a floating-point number.
const FloatType = "float"

// NonDefaultFloats returns the values of the floats among some options that do not have their defaults.
func NonDefaultFloats(options map[string]Option) map[string]string {
	floats := map[string]string{}
	for name, option := range options {
		if option.Set && option.Type == FloatType {
			floats[name] = option.Value
		}
	}
	return floats
}

// Resource is the resource that an application has in use.
type Resource struct {
	Uploaded bool
	// Revision counts for a resource from the store.
	Revision int
	// Fingerprint is the SHA-384 of an upload, in hex.
	Fingerprint string
}

// Exposure says who may reach an endpoint's ports. Both lists are sorted.
type Exposure struct {
	Spaces []string
	CIDRs  []string
}

// String lists the spaces, and then the CIDRs.
func (e Exposure) String() string {
	return strings.Join(slices.Concat(e.Spaces, e.CIDRs), ",")
}

// NewExposure puts the lists in order.
func NewExposure(spaces, cidrs []string) Exposure {
	return Exposure{Spaces: natural.Sorted(spaces), CIDRs: natural.Sorted(cidrs)}
}

// Everywhere is the exposure that "expose: true" asks for.
func Everywhere() Exposure {
	return Exposure{CIDRs: []string{"0.0.0.0/0", "::/0"}}
}

// Unit is a live unit.
type Unit struct {
	Name string
	// Machine is empty on Kubernetes. A subordinate has its principal's.
	Machine string
	// Principal names the unit that a subordinate runs beside.
	Principal string
	Address   string
	Dying     bool
	Leader    bool
	Agent     Status
	Workload  Status
	// UpgradingFrom is the URL of the charm that the unit runs, if that is not yet its application's.
	UpgradingFrom string
}

// ApplicationOf returns the application in a unit's name.
func ApplicationOf(unit string) string {
	name, _, _ := strings.Cut(unit, "/")
	return name
}

// Application returns the name of the unit's application.
func (u *Unit) Application() string { return ApplicationOf(u.Name) }

// Number returns the number after the slash.
func (u *Unit) Number() int {
	_, digits, _ := strings.Cut(u.Name, "/")
	n, _ := strconv.Atoi(digits) // Juju has checked the name.
	return n
}

// Stranded reports whether a unit of a machine model was left with no machine.
// Nothing in Juju will ever give it one. If Juju tried and failed, it is in error.
func (u *Unit) Stranded() bool {
	return u.Machine == "" && u.Principal == "" && !u.Dying && (u.Agent.Value == status.Allocating || u.Workload.Value == status.Error)
}

// UnitNames returns the names of units, in the same order.
func UnitNames(units []*Unit) []string {
	names := make([]string, len(units))
	for i, u := range units {
		names[i] = u.Name
	}
	return names
}

// NameOrURL returns the URL for a charm of the old Charm Store, which has no name here.
func (r CharmRef) NameOrURL() string {
	return cmp.Or(r.Name, r.URL)
}

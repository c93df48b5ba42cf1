package diag

import (
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

var comparisonReasons = []Reason{
	UnchangeableDifference{}, StorageNotCompared{}, NewerRevisionNotTaken{}, UnverifiedLocalCharm{}, ExposedWithoutHostname{},
	UnitLeftMisplaced{}, OutOfService{}, DevicesNotCompared{},
}

// UnchangeableDifference is a live application that differs from the bundle in a way that Juju cannot change.
type UnchangeableDifference struct {
	IsReason
	Application string
	// Aspect and Name are those of the plan's difference. Only storage has a name.
	Aspect, Name string
	Live, Wanted string
}

// StorageNotCompared is an application whose storage directives the controller does not report.
type StorageNotCompared struct {
	IsReason
	Application string
}

// DevicesNotCompared is a live application for which the bundle states devices, which no controller reports.
type DevicesNotCompared struct {
	IsReason
	Application string
}

// OutOfService is a saas or a relation of the bundle that exists, and does not work.
type OutOfService struct {
	IsReason
	Object  object.Object
	Status  status.Status
	Message string
}

// NewerRevisionNotTaken is a charm or a resource that stays behind its channel without --refresh.
type NewerRevisionNotTaken struct {
	IsReason
	Application string
	// Resource is empty for the charm itself.
	Resource    string
	Channel     string
	Live, Newer int
}

// UnverifiedLocalCharm is a live local charm that cannot be compared with the bundle's files.
type UnverifiedLocalCharm struct {
	IsReason
	Application, URL string
}

// ExposedWithoutHostname is a Kubernetes application that lacks the option to expose it under.
type ExposedWithoutHostname struct {
	IsReason
	Application, Option string
}

// UnitLeftMisplaced is a live unit that is not where its placement puts it.
type UnitLeftMisplaced struct {
	IsReason
	Unit, To string
	// Wanted is zero if the placement means no machine that exists.
	Live, Wanted object.MachineRef
}

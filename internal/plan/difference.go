package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Difference is a way in which the model will still differ from the bundle.
type Difference struct {
	Kind    DifferenceKind
	Subject object.Object
	// Aspect is empty if the difference is that the subject is there at all.
	Aspect Aspect
	// Name is the option's, the storage's or the user's, where the aspect has one.
	Name string
	// Old is the model's value, and New the bundle's if it has one.
	Old, New sensitive.Value
	// Exposure is the model's, in place of Old, if that is the aspect.
	Exposure map[string]model.Exposure
	// Message is what Juju says of something that is out of service.
	Message string
	// Hostname is that of the machine in Old, if that is the aspect.
	Hostname string
	// Shortfalls are a machine's, if the aspect is its hardware.
	Shortfalls obstacle.List
}

// DifferenceKind says why a difference is left. The names are part of the JSON output.
type DifferenceKind string

// The kinds of difference.
const (
	MisplacedUnit DifferenceKind = "misplaced"
	SurplusUnit   DifferenceKind = "surplus"
	// Unstated is set in the model, and not in the bundle.
	Unstated      DifferenceKind = "unstated"
	ExtraRelation DifferenceKind = "extra-relation"
	OtherRevision DifferenceKind = "revision"
	Narrowed      DifferenceKind = "narrowed"
	// Fixed is something that Juju cannot change in place.
	Fixed DifferenceKind = "fixed"
	// OutOfService is a saas or a relation that exists, and does not work.
	OutOfService DifferenceKind = "out-of-service"
	// Untrusted asks for trust, which was not given.
	Untrusted DifferenceKind = "untrusted"
	// Deferred is a saas that is left out, with its relations, until its offer has been made.
	Deferred DifferenceKind = "deferred"
	// Dropped is recorded under this name, and no longer in the bundle.
	Dropped DifferenceKind = "dropped"
	// Unaccounted is in the model, and neither in the bundle nor in another deployment.
	Unaccounted DifferenceKind = "unaccounted"
)

// Counts reports whether the model is not as the bundle says, or has what --whole-model
// looks for. The other kinds are of things on which the bundle is silent, such as who
// may reach an application that it only says to expose.
func (k DifferenceKind) Counts() bool {
	return !slices.Contains([]DifferenceKind{Unstated, Narrowed, ExtraRelation, OtherRevision, Dropped}, k)
}

// Aspect is one side of an object that can differ or change.
type Aspect string

// The aspects.
const (
	AspectAccess       Aspect = "access"
	AspectAnnotation   Aspect = "annotation"
	AspectArchitecture Aspect = "architecture"
	AspectAttribute    Aspect = "attribute"
	AspectBase         Aspect = "base"
	AspectBinding      Aspect = "binding"
	AspectCharm        Aspect = "charm"
	AspectConstraints  Aspect = "constraints"
	AspectContent      Aspect = "content"
	AspectDevice       Aspect = "device"
	AspectEndpoints    Aspect = "endpoints"
	AspectExposure     Aspect = "exposure"
	AspectHardware     Aspect = "hardware"
	AspectKeys         Aspect = "keys"
	AspectLocalCharm   Aspect = "local-charm"
	AspectMachine      Aspect = "machine"
	AspectOption       Aspect = "option"
	AspectParameter    Aspect = "parameter"
	AspectResource     Aspect = "resource"
	AspectRevision     Aspect = "revision"
	AspectScale        Aspect = "scale"
	AspectStatus       Aspect = "status"
	AspectStorage      Aspect = "storage"
	AspectURL          Aspect = "url"
)

// findings is what a phase has to tell the operator, beside its result.
type findings struct {
	differences []Difference
	problems    diag.List
}

func (f *findings) add(other findings) {
	f.differences = append(f.differences, other.differences...)
	f.problems = append(f.problems, other.problems...)
}

func (f *findings) leave(d Difference) {
	f.differences = append(f.differences, d)
}

// differing returns a difference between two values that are not secret.
func differing(kind DifferenceKind, subject object.Object, aspect Aspect, live, wanted string) Difference {
	return Difference{Kind: kind, Subject: subject, Aspect: aspect, Old: sensitive.Plain(live), New: sensitive.Plain(wanted)}
}

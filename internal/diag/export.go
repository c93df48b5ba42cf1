package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var exportReasons = []Reason{
	UnknownExportName{}, LocalCharmExported{}, CharmStoreCharmExported{}, ResourcesNotExported{},
	StorageNotExported{}, OffersNotExported{}, MachinesNotExported{}, ContainersNotExported{},
	SecretsNotExported{}, SecretContentNotExported{}, IncludesNotExported{}, LocalCharmNotPinned{}, HiddenConstraintsNotExported{},
	ResourceNotDownloaded{}, ResourceNotComparable{}, NamesakeNotExported{}, RelationsNotExported{},
	AddedStorageNotExported{}, UploadNotPinned{}, PinsNotChecked{}, EveryoneNotExported{},
}

// UnknownExportName is a deployment to export that the model's record does not have.
type UnknownExportName struct {
	IsReason
	Deployment Unknown
}

// LocalCharmExported is an application whose charm was uploaded, so that no other model has it.
type LocalCharmExported struct {
	IsReason
	Application, URL string
}

// CharmStoreCharmExported is an application whose charm is from the store that came before Charmhub.
type CharmStoreCharmExported struct {
	IsReason
	Application, URL string
}

// ResourcesNotExported are the resources of an application that were uploaded, and that only a file can hold.
type ResourcesNotExported struct {
	IsReason
	Application string
	Resources   []string
}

// ResourceNotDownloaded is an uploaded resource that the controller would not hand over.
type ResourceNotDownloaded struct {
	IsReason
	Application, Resource, Cause string
}

// ResourceNotComparable is an uploaded resource with no fingerprint, or an image that
// was uploaded in other bytes than a deploy would send.
type ResourceNotComparable struct {
	IsReason
	Application, Resource string
	// Image may be empty.
	Image string
}

// HiddenConstraintsNotExported is a model with machines, on a controller that does not report all of their constraints.
type HiddenConstraintsNotExported struct{ IsReason }

// StorageNotExported is an application with storage, on a controller that does not report directives.
type StorageNotExported struct {
	IsReason
	Application string
}

// OffersNotExported is an export by a user who may not list the model's offers.
type OffersNotExported struct{ IsReason }

// EveryoneNotExported are the offers for which the controller does not tell the access of everyone@external.
type EveryoneNotExported struct {
	IsReason
	Offers []string
}

// MachinesNotExported are the machines that have no units.
type MachinesNotExported struct {
	IsReason
	Machines []object.MachineRef
}

// ContainersNotExported are units in a nested container, or in one with another unit of their application.
type ContainersNotExported struct {
	IsReason
	Units []string
}

// SecretsNotExported are the options and annotations whose values are secret.
type SecretsNotExported struct {
	IsReason
	// Names are OWNER.NAME.
	Names []string
}

// SecretContentNotExported are the Juju secrets that an export only names.
type SecretContentNotExported struct {
	IsReason
	Secrets []string
}

// IncludesNotExported are the options and annotations whose live values start like an include.
type IncludesNotExported struct {
	IsReason
	// Names are OWNER.NAME.
	Names []string
}

// LocalCharmNotPinned is an application that has no revision to pin, since its charm is local.
type LocalCharmNotPinned struct {
	IsReason
	Application string
}

// UploadNotPinned is a live resource that has no revision to pin, since it was uploaded.
type UploadNotPinned struct {
	IsReason
	Application, Resource string
}

// PinsNotChecked are the resources of a channel's head, pinned beside a stated revision that could not be read.
type PinsNotChecked struct {
	IsReason
	Application string
	Resources   []string
}

// NamesakeNotExported is an application that runs another charm than its deployment has on record.
type NamesakeNotExported struct {
	IsReason
	Application, Recorded string
}

// RelationsNotExported are those between the exported deployment and the rest of the model.
type RelationsNotExported struct {
	IsReason
	Relations []object.Relation
}

// AddedStorageNotExported is the storage that units have beyond their applications' directives.
type AddedStorageNotExported struct {
	IsReason
	Storage []string
}

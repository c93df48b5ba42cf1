package diag

import "github.com/juju-bundler/juju-bundler/internal/juju/version"

var kubernetesReasons = []Reason{
	BundleNeedsKubernetes{}, CharmNeedsKubernetes{}, PlacedOnKubernetes{}, BlockStorageOnKubernetes{},
	MissingContainerImage{}, UnsupportedPodConstraint{}, InvalidPodTag{}, InvalidServiceType{},
	NoOperatorStorage{}, CharmNeedsNewerKubernetes{}, NotScalable{},
}

// BundleNeedsKubernetes is a Kubernetes bundle for a machine model.
type BundleNeedsKubernetes struct {
	IsReason
	Model string
}

// CharmNeedsKubernetes is a Kubernetes charm for a machine model.
type CharmNeedsKubernetes struct {
	IsReason
	Application, Charm, Model string
}

// PlacedOnKubernetes is an application that a machine bundle places, in a Kubernetes model.
type PlacedOnKubernetes struct {
	IsReason
	Application, Model string
}

// BlockStorageOnKubernetes is a charm that declares block storage, in a Kubernetes model.
type BlockStorageOnKubernetes struct {
	IsReason
	Application, Charm, Storage string
}

// MissingContainerImage is an image resource that neither the bundle nor a channel supplies.
type MissingContainerImage struct {
	IsReason
	Application, Charm, Resource string
}

// UnsupportedPodConstraint is an application's constraint that Kubernetes refuses.
type UnsupportedPodConstraint struct {
	IsReason
	Application, Constraint string
	// OfModel says that the application would get it from the model.
	OfModel bool
}

// InvalidPodTag is a tag in the constraints that Kubernetes cannot take as a label.
type InvalidPodTag struct {
	IsReason
	Application, Tag string
}

// InvalidServiceType is a type of Kubernetes service that Juju has no name for.
type InvalidServiceType struct {
	IsReason
	Application, Option string
	// Value is masked if it is secret.
	Value string
	Known []string
}

// NoOperatorStorage is a pod-spec charm whose operator needs a volume, in a model that has no storage class for that.
type NoOperatorStorage struct {
	IsReason
	Application, Charm string
}

// CharmNeedsNewerKubernetes is a pod-spec charm whose min-version is above the cluster's.
type CharmNeedsNewerKubernetes struct {
	IsReason
	Application, Charm string
	Needs, Has         version.Number
}

// NotScalable is another scale for a pod-spec charm that runs as a daemon, or as an operator alone.
type NotScalable struct {
	IsReason
	Application, Charm string
}

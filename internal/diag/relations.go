package diag

import (
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

var relationReasons = []Reason{
	UnknownRelationEndpoint{}, NoEndpointsMatch{}, AmbiguousRelation{}, ContainerRelationToSaas{},
	ContainerRelationOfPrincipals{}, RelationToTerminatedSaas{}, RelationToOtherOffer{}, RelationToDyingApplication{},
	ContainerEndpointOffered{}, SubordinateSharesNoBase{}, SubordinateArchDiffers{}, SubordinateBaseDiffers{},
	RelationOverLimit{}, RefreshBreaksRelation{}, RefreshLowersRelationLimit{},
}

// UnknownRelationEndpoint is a relation to an endpoint that the charm or the offer does not have.
type UnknownRelationEndpoint struct {
	IsReason
	Application string
	Endpoint    Unknown
}

// NoEndpointsMatch is a relation whose sides have no interface in common, in opposite roles.
type NoEndpointsMatch struct {
	IsReason
	Sides [2]RelationSide
}

// RelationSide is an end of a relation as written. It has a Role and an Interface
// if it names an endpoint.
type RelationSide struct {
	End       object.Endpoint
	Role      charm.RelationRole
	Interface string
}

// AmbiguousRelation is a relation that more than one pair of endpoints would fit.
type AmbiguousRelation struct {
	IsReason
	Ends    [2]object.Endpoint
	Matches [][2]object.Endpoint
}

// ContainerRelationToSaas is a relation of container scope with an end in another model.
type ContainerRelationToSaas struct {
	IsReason
	Ends [2]object.Endpoint
}

// ContainerRelationOfPrincipals is a relation of container scope with no subordinate in it.
type ContainerRelationOfPrincipals struct {
	IsReason
	Ends [2]object.Endpoint
}

// RelationToTerminatedSaas is a new relation to a saas whose offer has been removed.
type RelationToTerminatedSaas struct {
	IsReason
	Saas string
}

// RelationToOtherOffer is a new relation to a live saas that consumes another offer than the bundle's.
type RelationToOtherOffer struct {
	IsReason
	Saas         string
	Live, Wanted string
}

// RelationToDyingApplication is a new relation to a dying application that the run does not wait for.
type RelationToDyingApplication struct {
	IsReason
	Application string
}

// ContainerEndpointOffered is an offer of an endpoint with container scope.
type ContainerEndpointOffered struct {
	IsReason
	Offer, Endpoint string
}

// SubordinateSharesNoBase is a new relation of container scope between charms with no base in common.
type SubordinateSharesNoBase struct {
	IsReason
	Ends [2]object.Endpoint
}

// SubordinateArchDiffers is a subordinate whose charm was chosen for another architecture than its principal's.
type SubordinateArchDiffers struct {
	IsReason
	Applications, Arches [2]string
}

// SubordinateBaseDiffers is a subordinate whose charm was chosen for another base than its principal's.
type SubordinateBaseDiffers struct {
	IsReason
	Applications, Bases [2]string
}

// RelationInTheWay is a live relation that must go before a change can be made. It
// is zero if the conflict is among the relations that the bundle states.
type RelationInTheWay struct {
	Relation object.Relation `json:",omitzero"`
	// Prunable says that the bundle has dropped it, and that --prune was not given.
	Prunable bool
}

// RelationOverLimit is a new relation on an endpoint that has as many as its charm allows.
type RelationOverLimit struct {
	IsReason
	Endpoint object.Endpoint
	Limit    int
	// Consumers counts those of its relations that are from other models.
	Consumers int
	InTheWay  RelationInTheWay
}

// RefreshBreaksRelation is a refresh to a charm that cannot keep a live relation.
type RefreshBreaksRelation struct {
	IsReason
	Application string
	Relation    object.Relation
	InTheWay    RelationInTheWay
}

// RefreshLowersRelationLimit is a refresh to a charm that allows fewer relations than an endpoint has.
type RefreshLowersRelationLimit struct {
	IsReason
	Endpoint   object.Endpoint
	Limit, Has int
	// Consumers counts those of its relations that are from other models.
	Consumers int
	InTheWay  RelationInTheWay
}

package diag

import "github.com/juju-bundler/juju-bundler/internal/object"

var liveOfferReasons = []Reason{
	LiveSaasTerminated{}, LiveSaasOfOtherOffer{}, SaasNameTakenInModel{}, RemoteOfferUnusable{}, OffersHidden{},
	OfferNeedsAdmin{}, OfferNameTakenInModel{}, UnknownOfferUser{}, OfferEndpointInUse{}, RemovingWhatIsConsumed{},
	ConsumersUnknown{}, SaasDeferred{}, PruneBeforeDeferredSaas{},
}

// LiveSaasTerminated is a saas of the bundle whose offer has been removed since it was consumed.
type LiveSaasTerminated struct {
	IsReason
	Saas string
}

// LiveSaasOfOtherOffer is a saas that the model consumes from another URL than the bundle's.
type LiveSaasOfOtherOffer struct {
	IsReason
	Saas         string
	Live, Wanted string
}

// SaasNameTakenInModel is a new saas that has the name of a live application.
type SaasNameTakenInModel struct {
	IsReason
	Saas string
}

// RemoteOfferUnusable is a new saas whose offer could not be read.
type RemoteOfferUnusable struct {
	IsReason
	Saas, URL string
	Cause     string
	// Missing says that nobody has made the offer.
	Missing bool
}

// SaasDeferred is a saas that --defer-saas leaves out.
type SaasDeferred struct {
	IsReason
	Saas, URL string
}

// PruneBeforeDeferredSaas is a removal in a plan that has such a saas, which may be its replacement.
type PruneBeforeDeferredSaas struct {
	IsReason
	Saas []string
}

// OffersHidden is a comparison of offers by a user who may not list them.
type OffersHidden struct{ IsReason }

// OfferNeedsAdmin is an offer to be made by a user who is not an admin of the model.
type OfferNeedsAdmin struct {
	IsReason
	Offer string
}

// OfferNameTakenInModel is an offer that another live application makes.
type OfferNameTakenInModel struct {
	IsReason
	Offer, Application string
}

// UnknownOfferUser is an entry of an offer's ACL for a user that the controller lacks.
type UnknownOfferUser struct {
	IsReason
	Offer, User string
}

// OfferEndpointInUse is an endpoint that the bundle drops from an offer while it has relations.
type OfferEndpointInUse struct {
	IsReason
	Offer, Endpoint string
	Use             OfferUse
}

// RemovingWhatIsConsumed is an offer or an application that would be removed while
// other models have relations to it.
type RemovingWhatIsConsumed struct {
	IsReason
	Object object.Object
	Use    OfferUse
}

// ConsumersUnknown is an application that would lose an offer, and whose relations could not be read.
type ConsumersUnknown struct {
	IsReason
	Application, Cause string
}

// OfferUse is the relations that other models have to an offer.
type OfferUse struct {
	Relations int
	// Models is empty unless the user is an admin of the offering model.
	Models []string
	// Unlisted says that status and the offers do not show them all.
	Unlisted bool
}

package diag

var bundleRelationReasons = []Reason{
	RelationNotPair{}, RelationToItself{}, RelationBetweenSaas{}, RelationEndNotInBundle{}, OfferWithoutEndpoints{},
	OfferNameRepeated{}, InvalidACLUser{}, InvalidACLAccess{}, SaasNamedLikeApplication{}, SaasWithoutURL{},
	ConsumerSaasSkipped{},
}

// RelationNotPair is an entry of the relations section that does not have two ends.
type RelationNotPair struct{ IsReason }

// RelationToItself is a relation with one application at both ends.
type RelationToItself struct {
	IsReason
	Application string
}

// RelationBetweenSaas is a relation with neither end in the model.
type RelationBetweenSaas struct {
	IsReason
	First, Second string
}

// RelationEndNotInBundle is an endpoint of an application or a saas that the bundle lacks.
type RelationEndNotInBundle struct {
	IsReason
	Name         string
	Alternatives Alternatives
}

// OfferWithoutEndpoints is an offer that lists none, as in an overlay that states only its acl.
type OfferWithoutEndpoints struct {
	IsReason
	Offer string
}

// OfferNameRepeated is a name that two applications of the bundle each give to an offer.
type OfferNameRepeated struct {
	IsReason
	Offer, First, Second string
}

// InvalidACLUser is a key of an offer's acl that cannot be the name of a user.
type InvalidACLUser struct {
	IsReason
	User string
}

// InvalidACLAccess is a value of an offer's acl that is no level of access to an offer.
type InvalidACLAccess struct {
	IsReason
	Access string
}

// SaasNamedLikeApplication is a name that the bundle gives to both a saas and an application.
type SaasNamedLikeApplication struct {
	IsReason
	Saas          string
	ApplicationAt Pos
}

// SaasWithoutURL is a saas that does not say which offer it consumes.
type SaasWithoutURL struct {
	IsReason
	Saas string
}

// ConsumerSaasSkipped is a "remote-" saas with no URL, which Juju exports for each consumer of an offer.
type ConsumerSaasSkipped struct {
	IsReason
	Saas string
}

package model

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
)

// Saas is an offer that the model consumes.
type Saas struct {
	// URL names the controller as the client that consumed the offer did.
	URL   string
	Dying bool
	// Status is that of the offered application, or an error if Juju cannot reach it.
	Status    Status
	Endpoints []charm.Relation
	// LookAlikes are URLs that differ from URL only in their controller, and that are
	// known to mean another offer.
	LookAlikes []string
}

// Terminated reports whether the saas's offer has been removed.
func (s *Saas) Terminated() bool { return s.Status.Value == status.Terminated }

// Consumes reports whether an offer's URL, as a bundle may write it, means the saas's offer.
// Each client has its own names for controllers, so another name alone is no difference.
func (s *Saas) Consumes(url string) bool {
	stated, statedErr := charm.ParseOfferURL(url)
	live, liveErr := charm.ParseOfferURL(s.URL)
	if statedErr != nil || liveErr != nil || slices.Contains(s.LookAlikes, url) {
		return false
	}
	sameOwner := stated.User == "" || live.User == "" || stated.User == live.User
	return sameOwner && stated.ModelName == live.ModelName && stated.ApplicationName == live.ApplicationName
}

// AddSaas files a saas as status gives it. Juju marks a terminated one as dead, and
// then keeps it until it is removed by hand, so that one is not on its way out.
func (s *Snapshot) AddSaas(name string, saas *Saas) {
	saas.Dying = saas.Dying && !saas.Terminated()
	s.Saas[name] = saas
}

// RemoteOffer is an offer of another model, or the reason it cannot be had.
type RemoteOffer struct {
	Endpoints []charm.Relation
	// Refusal is the controller's message, if it would not describe the offer.
	Refusal string
	// Missing says that the refusal is only that there is no such offer.
	Missing bool
}

// Address identifies a model as an offer's URL does, whatever the client calls its controller.
type Address struct {
	ControllerUUID string
	// Model is "owner/name".
	Model string
}

// OfferAddress identifies an offer.
type OfferAddress struct {
	Address
	Name string
}

// WithRemoteOffers returns the snapshot as it will be once other models have made some offers.
func (s *Snapshot) WithRemoteOffers(byURL map[string]RemoteOffer) *Snapshot {
	next := *s
	next.RemoteOffers = map[string]RemoteOffer{}
	maps.Copy(next.RemoteOffers, s.RemoteOffers)
	maps.Copy(next.RemoteOffers, byURL)
	return &next
}

// LacksOffer reports whether a saas is not in the model, and nobody has made its offer.
func (s *Snapshot) LacksOffer(saas, url string) bool {
	return s.Saas[saas] == nil && s.RemoteOffers[url].Missing
}

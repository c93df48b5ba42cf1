package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// offerWork makes or changes one offer, and sets who may use it.
type offerWork struct {
	name string
	// offer is nil if its endpoints are as they should be.
	offer *Offer
	// beforeRefresh says that the offer drops an endpoint, and can do so before its application's charm does.
	beforeRefresh bool
	grants        []Grant
}

func compareOffers(in Input, want wanted) ([]offerWork, findings) {
	var offers []offerWork
	var found findings
	for _, app := range want.applications {
		for _, offer := range natural.All(app.spec.Offers) {
			switch {
			case in.Model.OffersHidden && in.Options.Preview:
				found.problems.Note(diag.Pos{}, diag.OffersHidden{}).Unchecked = diag.Offers
			case in.Model.OffersHidden:
				found.problems.Error(offer.At, diag.OfferNeedsAdmin{Offer: offer.Name})
			default:
				w, more := compareOffer(in.Model, app.name, offer)
				w.name = offer.Name
				w.beforeRefresh = w.offer != nil && len(filter.Without(w.offer.Old, offer.Endpoints)) > 0 && changesBeforeRefresh(app, offer)
				offers = append(offers, w)
				found.add(more)
			}
		}
	}
	return offers, found
}

// Offered is an offer as the model will have it.
type Offered struct {
	// Endpoints is empty if its charm could not be read.
	Endpoints []charm.Relation
	// InPlace says that the model is known to have it so already.
	InPlace bool
}

func describeOffers(in Input, want wanted, compared []offerWork) map[string]Offered {
	inPlace := map[string]bool{}
	for _, w := range compared {
		inPlace[w.name] = w.offer == nil && len(w.grants) == 0
	}
	offers := map[string]Offered{}
	for _, app := range filter.Keep(want.applications, func(app application) bool { return len(app.spec.Offers) > 0 }) {
		side, _ := sideOf(in, object.Endpoint{Application: app.name})
		for name, stated := range app.spec.Offers {
			offered := Offered{InPlace: inPlace[name]}
			for _, r := range filter.Keep(side.Offered, func(r charm.Relation) bool { return slices.Contains(stated.Endpoints, r.Name) }) {
				// This is all that a controller tells of an offer's endpoint.
				offered.Endpoints = append(offered.Endpoints, charm.Relation{Name: r.Name, Role: r.Role, Interface: r.Interface})
			}
			offers[name] = offered
		}
	}
	return offers
}

// changesBeforeRefresh reports whether an application is to be refreshed, and its running
// charm has all of an offer's endpoints. The refresh can then drop those that the offer does.
func changesBeforeRefresh(app application, offer *bundle.Offer) bool {
	if app.metadata() == nil || app.choice.Running == nil {
		return false
	}
	return len(filter.Without(offer.Endpoints, app.choice.Running.Side(object.Endpoint{}).Names())) == 0
}

func compareOffer(s *model.Snapshot, application string, offer *bundle.Offer) (w offerWork, found findings) {
	live := s.Offers[offer.Name]
	if live == nil {
		live = &model.Offer{Application: application, Access: map[string]string{s.User: "admin"}}
	}
	if live.Application != application {
		found.problems.Error(offer.At, diag.OfferNameTakenInModel{Offer: offer.Name, Application: live.Application})
		return w, found
	}
	if endpoints := natural.Sorted(offer.Endpoints); !slices.Equal(endpoints, live.Endpoints) {
		w.offer = &Offer{Application: application, Name: offer.Name, Old: live.Endpoints, Endpoints: endpoints}
	}
	dropped := filter.Without(live.Endpoints, offer.Endpoints)
	if cause := s.Unlisted[application].Refusal; cause != "" && len(dropped) > 0 {
		found.problems.Error(offer.At, diag.ConsumersUnknown{Application: application, Cause: cause})
	}
	for _, endpoint := range dropped {
		users := filter.Keep(s.ConsumersOf(live), func(c model.Consumer) bool { return c.Endpoint == endpoint })
		if len(users) > 0 {
			found.problems.Error(offer.At, diag.OfferEndpointInUse{Offer: offer.Name, Endpoint: endpoint, Use: offerUse(users)})
		}
	}
	for user, access := range natural.All(offer.ACL) {
		has := live.Access[names.UserID(user)]
		switch {
		case slices.Contains(s.UnknownUsers, user):
			found.problems.Error(access.At, diag.UnknownOfferUser{Offer: offer.Name, User: user})
		case live.Access == nil || has == access.Value || s.Capabilities.Implies(live, user, access.Value):
			continue
		case user == s.User && has == "admin":
			// Lowering one's own access would lock the next run out.
			d := differing(Fixed, object.Offer(offer.Name), AspectAccess, has, access.Value)
			d.Name = user
			found.leave(d)
		default:
			w.grants = append(w.grants, Grant{Offer: offer.Name, User: user, Old: has, New: access.Value})
		}
	}
	found.add(findings{differences: unstatedAccess(live, offer)})
	return w, found
}

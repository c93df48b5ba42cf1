package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// offerWork makes or changes one offer, and sets who may use it.
type offerWork struct {
	// offer is nil if its endpoints are as they should be.
	offer  *Offer
	grants []Grant
}

const terminatedHint = "once it is offered again, run juju remove-saas %s, and deploy again"

func compareSaas(in Input, want wanted) ([]Consume, findings) {
	var consumes []Consume
	var found findings
	for name, saas := range natural.All(in.Bundle.Saas) {
		if !saasInScope(in, want, name) {
			continue
		}
		if live := in.Model.Saas[name]; live != nil {
			if live.Terminated {
				found.leave(differing(Fixed, object.Saas(name), AspectStatus, "terminated", "active"))
				found.problems.Warnf(saas.At, "saas %s is terminated, as its offer has been removed", name).Hintf(terminatedHint, name)
			}
			if !meansOffer(saas.URL, live.URL) {
				found.leave(differing(Fixed, object.Saas(name), AspectURL, live.URL, saas.URL))
				found.problems.Warnf(saas.At, "saas %s is %s, not %s, and that cannot be changed in place", name, live.URL, saas.URL)
			}
			continue
		}
		switch remote := in.Model.RemoteOffers[saas.URL]; {
		case in.Model.Applications[name] != nil:
			found.problems.Errorf(saas.At, "saas %s: the model has an application of that name", name)
		case remote.Problem != "":
			found.problems.Errorf(saas.At, "saas %s: cannot use offer %s: %s", name, saas.URL, remote.Problem)
		default:
			consumes = append(consumes, Consume{Name: name, URL: saas.URL})
		}
	}
	return consumes, found
}

// saasInScope takes a saas along with any application that relates to it.
func saasInScope(in Input, want wanted, name string) bool {
	return len(in.Options.Scope.Only) == 0 || slices.ContainsFunc(want.relations, func(r statedRelation) bool {
		id := r.relation.ID()
		return id.Joins(name) && (in.inScope(id[0].Application) || in.inScope(id[1].Application))
	})
}

// meansOffer reports whether a stated URL, which may leave out the controller
// and the owner, describes the live one.
func meansOffer(stated, live string) bool {
	x, errX := charm.ParseOfferURL(stated)
	y, errY := charm.ParseOfferURL(live)
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return errX == nil && errY == nil &&
		x.ModelName == y.ModelName && x.ApplicationName == y.ApplicationName && agree(x.User, y.User) && agree(x.Source, y.Source)
}

func compareOffers(in Input, want wanted) ([]offerWork, findings) {
	var offers []offerWork
	var found findings
	for _, app := range want.applications {
		for _, offer := range natural.All(app.spec.Offers) {
			switch {
			case in.Model.OffersHidden && in.Options.Preview:
				found.problems = append(found.problems, offersHidden())
			case in.Model.OffersHidden:
				found.problems.Errorf(offer.At, "offer %s: only an admin of the model can make offers", offer.Name)
			default:
				w, more := compareOffer(in.Model, app.name, offer)
				offers = append(offers, w)
				found.add(more)
			}
		}
	}
	return offers, found
}

func compareOffer(s *model.Snapshot, application string, offer *bundle.Offer) (w offerWork, found findings) {
	live := s.Offers[offer.Name]
	if live == nil {
		live = &model.Offer{Application: application, Access: map[string]string{s.User: "admin"}}
	}
	if live.Application != application {
		found.problems.Errorf(offer.At, "offer %s is already made by %s", offer.Name, live.Application)
		return w, found
	}
	if endpoints := natural.Sorted(offer.Endpoints); !slices.Equal(endpoints, live.Endpoints) {
		w.offer = &Offer{Application: application, Name: offer.Name, Old: live.Endpoints, Endpoints: endpoints}
	}
	for _, endpoint := range filter.Without(live.Endpoints, offer.Endpoints) {
		users := filter.Keep(live.Consumers, func(c model.Consumer) bool { return c.Endpoint == endpoint })
		if len(users) > 0 {
			found.problems.Errorf(offer.At, "offer %s cannot drop endpoint %s: it has %s from %s",
				offer.Name, endpoint, english.Count(len(users), "relation"), describeConsumers(users)).Hintf("remove those first")
		}
	}
	for user, access := range natural.All(offer.ACL) {
		has := live.Access[names.UserID(user)]
		switch {
		case slices.Contains(s.UnknownUsers, user):
			found.problems.Errorf(access.At, "offer %s: the controller has no user %q", offer.Name, user)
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
	return w, found
}

// describeConsumers names the models that some relations to an offer come from.
func describeConsumers(consumers []model.Consumer) string {
	if len(consumers) == 0 {
		// Only an admin of the model is told which.
		return "other models"
	}
	models := make([]string, len(consumers))
	for i, c := range consumers {
		models[i] = "model " + c.Model
	}
	return english.Join(natural.Sorted(models))
}

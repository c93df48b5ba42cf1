package plan

import (
	"slices"
	"strings"

	"github.com/juju/charm/v12"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (b *builder) planSaas() {
	for name, saas := range natural.All(b.bundle.Saas) {
		live, remote := b.Model.Saas[name], b.Model.RemoteOffers[saas.URL]
		switch {
		case !b.saasInScope(name):
		case live != nil && !meansOffer(saas.URL, live.URL):
			b.leave(Fixed, name, Setting{Name: "url", Old: live.URL, New: saas.URL})
			b.Problems.Warnf(saas.At, "saas %s is %s, not %s, and that cannot be changed in place", name, live.URL, saas.URL)
		case live != nil:
		case b.Model.Applications[name] != nil:
			b.Problems.Errorf(saas.At, "saas %s: the model has an application of that name", name)
		case remote.Problem != "":
			b.Problems.Errorf(saas.At, "saas %s: cannot use offer %s: %s", name, saas.URL, remote.Problem)
		default:
			b.consumed[name] = b.then(Consume{Name: name, URL: saas.URL})
		}
	}
}

// saasInScope takes a saas along with any application that relates to it.
func (b *builder) saasInScope(name string) bool {
	return len(b.options.Scope.Only) == 0 || slices.ContainsFunc(b.relations, func(r model.Relation) bool {
		x, y := r.Ends[0].Application, r.Ends[1].Application
		return (x == name && b.appNamed[y] != nil) || (y == name && b.appNamed[x] != nil)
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

func (b *builder) planOffers() {
	for _, app := range b.apps {
		for _, offer := range natural.All(app.Offers) {
			if !b.Model.OffersHidden {
				b.planOffer(app, offer)
			} else if b.options.Preview {
				b.Problems.Notef(diag.Pos{}, "not checked: offers, which only an admin of the model can list")
			} else {
				b.Problems.Errorf(offer.At, "offer %s: only an admin of the model can make offers", offer.Name)
			}
		}
	}
}

func (b *builder) planOffer(app *application, offer *bundle.Offer) {
	live := b.Model.Offers[offer.Name]
	if live == nil {
		live = &model.Offer{Application: app.Name, Access: map[string]string{b.Model.User: "admin"}}
	}
	if live.Application != app.Name {
		b.Problems.Errorf(offer.At, "offer %s is already made by %s", offer.Name, live.Application)
		return
	}
	var offered *Change
	if endpoints := natural.Sorted(offer.Endpoints); !slices.Equal(endpoints, live.Endpoints) {
		offered = b.then(Offer{App{app.Name}, offer.Name, live.Endpoints, endpoints}, app.installed)
	}
	for user, access := range natural.All(offer.ACL) {
		has := live.Access[strings.TrimSuffix(user, "@local")]
		switch {
		case slices.Contains(b.Model.UnknownUsers, user):
			b.Problems.Errorf(access.At, "offer %s: the controller has no user %q", offer.Name, user)
		case live.Access == nil || has == access.Value:
		case user == b.Model.User && has == "admin":
			// Lowering one's own access would lock the next run out.
			b.leave(Fixed, offer.Name, Setting{Name: "access for " + user, Old: has, New: access.Value})
		default:
			b.then(Grant{Offer: offer.Name, User: user, Old: has, New: access.Value}, offered)
		}
	}
}

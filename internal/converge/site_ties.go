package converge

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// ties is what the other members of a site mean for one. A member is known by its position.
type ties struct {
	// providers are the members whose offers it consumes.
	providers []int
	// promised holds, by URL, those of their offers that it has yet to consume, and did not find
	// as they will be. postponed has the member of each saas whose offer is not made before its turn.
	promised  map[string]model.RemoteOffer
	postponed map[string]int

	// ending lists the connections to its offers that a removal ends in other members.
	ending []model.Connection
	// saasFirst names its saas that must go ahead of its turn, as their offers go before that.
	saasFirst []string

	problems diag.List
}

// tie fills in the ties of the drafts that have a plan.
func (site Site) tie(drafts []Draft) {
	for i := range drafts {
		if drafts[i].Plan == nil {
			continue
		}
		drafts[i].ties.problems = site.checkSharing(drafts, i)
		if site[i].Job.Remove {
			site.tieConsumers(drafts, i)
		} else {
			site.tieProviders(drafts, i)
		}
	}
}

// tieProviders finds the member behind each saas of a consumer.
func (site Site) tieProviders(drafts []Draft, consumer int) {
	d := &drafts[consumer]
	d.ties.promised, d.ties.postponed = map[string]model.RemoteOffer{}, map[string]int{}
	for _, saas := range d.job.Scope.Saas(d.job.Bundle) {
		url, address := d.job.Bundle.Saas[saas].URL, d.Snapshot.SaasOffers[saas]
		if remover := slices.IndexFunc(drafts, func(other Draft) bool { return other.removesOffer(address) }); remover >= 0 {
			d.ties.problems.Error(d.job.Bundle.Saas[saas].At, diag.OfferRemovedByRun{Saas: saas, Model: site[remover].Name})
		}
		provider, offer := findOffer(drafts, address)
		if provider < 0 {
			continue
		}
		d.ties.providers = append(d.ties.providers, provider)
		// Another run may have made the offer between the reads of the two models.
		if d.Snapshot.Saas[saas] != nil || (offer.InPlace && !d.Snapshot.LacksOffer(saas, url)) {
			continue
		}
		d.ties.promised[url] = model.RemoteOffer{Endpoints: offer.Endpoints}
		if provider >= consumer && !offer.InPlace {
			d.ties.postponed[saas] = provider
		}
	}
}

func (d *Draft) removesOffer(address model.OfferAddress) bool {
	return d.Plan != nil && d.Snapshot.Address == address.Address && slices.Contains(d.Plan.Removed(), object.Offer(address.Name))
}

// findOffer returns the member that has an offer in its plan, or -1.
func findOffer(drafts []Draft, address model.OfferAddress) (int, plan.Offered) {
	for i, d := range drafts {
		if d.Plan == nil || d.Snapshot.Address != address.Address {
			continue
		}
		if offer, has := d.Plan.Offers[address.Name]; has {
			return i, offer
		}
	}
	return -1, plan.Offered{}
}

// tieConsumers finds which connections to the offers that a provider removes are ended by the site itself.
func (site Site) tieConsumers(drafts []Draft, provider int) {
	d := &drafts[provider]
	for _, name := range object.IDs(object.KindOffer, d.Plan.Removed()) {
		for _, consumer := range d.Snapshot.Offers[name].Consumers {
			if connection := consumer.Connection(name); site.arrangeEnd(drafts, provider, connection) {
				d.ties.ending = append(d.ties.ending, connection)
			}
		}
	}
}

// arrangeEnd reports whether every relation behind a connection can end before its
// provider's turn. A saas that would go too late for that is moved forward.
func (site Site) arrangeEnd(drafts []Draft, provider int, c model.Connection) bool {
	members := site.inModel(c.ModelUUID)
	if len(members) == 0 || slices.ContainsFunc(members, func(i int) bool { return drafts[i].Plan == nil }) {
		return false
	}
	consumer := drafts[members[0]].Snapshot
	// removerOf returns the first member in the order of removal that takes something away.
	removerOf := func(o object.Object) (member int, found bool) {
		for _, i := range slices.Backward(members) {
			if slices.Contains(slices.Concat(drafts[i].Plan.Removed(), drafts[i].job.removedEarlier(consumer)), o) {
				return i, true
			}
		}
		return 0, false
	}
	staysTooLong := func(o object.Object) bool {
		remover, removed := removerOf(o)
		return !removed || remover <= provider
	}
	for name, applications := range natural.All(usersOf(consumer, drafts[provider].Snapshot.Name+"."+c.Offer, c.Endpoint)) {
		saas := object.Saas(name)
		if !staysTooLong(saas) || !slices.ContainsFunc(object.Named(object.KindApplication, applications), staysTooLong) {
			continue
		}
		remover, removed := removerOf(saas)
		if !removed {
			return false
		}
		drafts[remover].ties.saasFirst = append(drafts[remover].ties.saasFirst, name)
	}
	return true
}

// usersOf returns, by saas, a model's applications that are related to an endpoint of an offer.
func usersOf(s *model.Snapshot, url, endpoint string) map[string][]string {
	users := map[string][]string{}
	for _, relation := range s.Relations {
		for i, end := range relation.Ends {
			if saas := s.Saas[end.Application]; saas != nil && end.Name == endpoint && saas.Consumes(url) {
				users[end.Application] = append(users[end.Application], relation.Ends[1-i].Application)
			}
		}
	}
	return users
}

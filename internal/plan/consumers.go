package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// This file keeps a removal from breaking the relations that other models have to this one.

// lostConsumers returns the consumers of the offers and applications that go.
func lostConsumers(s *model.Snapshot, offers, applications []string) []LostConsumers {
	var lost []LostConsumers
	var offered []object.Endpoint
	for _, name := range offers {
		offer := s.Offers[name]
		if use := offerUse(s.ConsumersOf(offer)); use.Relations+offer.Connections > 0 {
			// Either reply may show more than the other.
			use.Relations = max(use.Relations, offer.Connections)
			lost = append(lost, LostConsumers{Of: object.Offer(name), Use: use})
		}
		for _, endpoint := range offer.Endpoints {
			offered = append(offered, object.Endpoint{Application: offer.Application, Name: endpoint})
		}
	}
	for _, name := range applications {
		ofHiddenOffer := func(c model.Consumer) bool {
			return !slices.Contains(offered, object.Endpoint{Application: name, Name: c.Endpoint})
		}
		if consumers := filter.Keep(s.Unlisted[name].Found, ofHiddenOffer); len(consumers) > 0 {
			lost = append(lost, LostConsumers{Of: object.Application(name), Use: offerUse(consumers)})
		}
	}
	return lost
}

func offerUse(consumers []model.Consumer) diag.OfferUse {
	use := diag.OfferUse{Relations: len(consumers)}
	for _, c := range consumers {
		if c.Model == "" {
			use.Unlisted = true
		} else {
			use.Models = append(use.Models, c.Model)
		}
	}
	use.Models = natural.Sorted(use.Models)
	return use
}

// checkConsumers refuses to break the relations of other models, or to risk that,
// unless the removal is forced.
func checkConsumers(s *model.Snapshot, lost []LostConsumers, offers, applications []string, force bool) diag.List {
	var problems diag.List
	applications = slices.Clone(applications)
	for _, name := range offers {
		applications = append(applications, s.Offers[name].Application)
	}
	for _, name := range natural.Sorted(applications) {
		reason := diag.ConsumersUnknown{Application: name, Cause: s.Unlisted[name].Refusal}
		switch {
		case reason.Cause == "":
		case force:
			problems.Warn(diag.Pos{}, reason)
		default:
			problems.Error(diag.Pos{}, reason)
		}
	}
	if !force {
		for _, l := range lost {
			problems.Error(diag.Pos{}, diag.RemovingWhatIsConsumed{Object: l.Of, Use: l.Use})
		}
	}
	return problems
}

package model

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Offer is an offer that the model makes.
type Offer struct {
	Application string
	Endpoints   []string
	// Access maps users to read, consume or admin.
	Access map[string]string
	// EveryoneAssumed says that nothing tells the access of everyone@external, so Access has the default.
	EveryoneAssumed bool
	// Connections counts the relations of other models, and Joined those that are in service.
	Connections, Joined int
	// Consumers says more of the connections, if the offers could be listed.
	Consumers []Consumer
}

// Consumer is a relation from another model to an offer.
type Consumer struct {
	// Model is its name, or else its UUID. It is empty if no offer lists the consumer.
	Model     string
	ModelUUID string
	// Endpoint is the offer's.
	Endpoint  string
	Suspended bool
}

// UnlistedConsumers are the relations from other models to an application that no
// offer lists. A migration loses that list, and only an admin may read it.
type UnlistedConsumers struct {
	Found []Consumer
	// Refusal is why the controller would not tell.
	Refusal string
}

// ConsumersAt counts the relations that other models are known to have to an endpoint,
// and those of them that are known not to be suspended.
func (s *Snapshot) ConsumersAt(end object.Endpoint) (all, unsuspended int) {
	for _, offer := range s.Offers {
		if offer.Application != end.Application {
			continue
		}
		if len(offer.Consumers) == 0 && slices.Equal(offer.Endpoints, []string{end.Name}) {
			all, unsuspended = all+offer.Connections, unsuspended+offer.Joined
		}
		listed := filter.Keep(offer.Consumers, func(c Consumer) bool { return c.Endpoint == end.Name })
		all, unsuspended = all+len(listed), unsuspended+len(filter.Keep(listed, func(c Consumer) bool { return !c.Suspended }))
	}
	return all, unsuspended
}

// ConsumersOf returns all that may be an offer's. One that is unlisted counts for
// every offer of its endpoint.
func (s *Snapshot) ConsumersOf(offer *Offer) []Consumer {
	mayBeOurs := func(c Consumer) bool { return slices.Contains(offer.Endpoints, c.Endpoint) }
	return slices.Concat(offer.Consumers, filter.Keep(s.Unlisted[offer.Application].Found, mayBeOurs))
}

// CountUnlistedConsumers counts those that status or a unit shows, and that no offer lists.
func (s *Snapshot) CountUnlistedConsumers() (count int) {
	for _, offer := range s.Offers {
		count += max(0, offer.Connections-len(offer.Consumers))
	}
	for _, unlisted := range s.Unlisted {
		count += len(unlisted.Found)
	}
	return count
}

// Connection is the use that another model makes of one endpoint of an offer.
type Connection struct{ Offer, Endpoint, ModelUUID string }

// Connection returns the consumer's use of the named offer.
func (c Consumer) Connection(offer string) Connection {
	return Connection{Offer: offer, Endpoint: c.Endpoint, ModelUUID: c.ModelUUID}
}

// HasConnection reports whether an offer lists it.
func (s *Snapshot) HasConnection(c Connection) bool {
	offer := s.Offers[c.Offer]
	return offer != nil && slices.ContainsFunc(offer.Consumers, func(listed Consumer) bool { return listed.Connection(c.Offer) == c })
}

// WithoutConnections returns the snapshot as it will be once some have ended.
func (s *Snapshot) WithoutConnections(ending []Connection) *Snapshot {
	next := *s
	next.Offers = map[string]*Offer{}
	for name, live := range s.Offers {
		offer := *live
		offer.Consumers = filter.Keep(live.Consumers, func(c Consumer) bool { return !slices.Contains(ending, c.Connection(name)) })
		offer.Connections = max(0, live.Connections-(len(live.Consumers)-len(offer.Consumers)))
		next.Offers[name] = &offer
	}
	return &next
}

package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// Consumer is another model's relation to an offer, as that model describes it.
type Consumer struct {
	ModelUUID string
	// RelationID is the relation's number in the consuming model.
	RelationID int
	// Endpoint is the consuming application's, and Units has the numbers of its units.
	Endpoint Endpoint
	Units    []int
	// OfferEndpoint is the name under which the offer has the other end.
	OfferEndpoint string
	User          string
	Suspension    Suspension
}

// Connection is the offering model's side of a consumer. On Juju it is two things:
// a relation to a proxy for the consuming application, and a record that ties that
// relation to the offer. Status leaves out the relation and the proxy, so neither is
// in State's Relations or Saas. Read in Juju's source.
type Connection struct {
	Consumer Consumer
	Offer    *Offer
	// Relation has its number from this model's sequence.
	Relation *Relation
	// Application is the offered end of Relation, and Proxy is the other.
	Application, Proxy string
	// Forgotten says that the record is lost, and only the relation is left.
	Forgotten bool
}

// ConnectionsOf lists the connections that an offer has a record of.
func (s *State) ConnectionsOf(offer *Offer) []*Connection {
	var recorded []*Connection
	for _, c := range s.Connections {
		if c.Offer == offer && !c.Forgotten {
			recorded = append(recorded, c)
		}
	}
	return recorded
}

// ConsumersOf describes the model's relations to a saas, for the model that has the offer.
func (s *State) ConsumersOf(saas *Saas) []Consumer {
	var consumers []Consumer
	for _, r := range s.RelationsOf(saas.Name) {
		offered, own := r.Ends(saas.Name)
		consumers = append(consumers, Consumer{
			ModelUUID: s.UUID, RelationID: r.ID, Endpoint: own, Units: s.Applications[own.Application].UnitNumbers(),
			OfferEndpoint: offered.Name, User: saas.User, Suspension: saas.suspensions[r.ID],
		})
	}
	return consumers
}

// SetConsumers gives an offer all of one model's relations to it. The connection of one
// that has gone is removed or, if it is to linger, left dying for the agents.
func (s *State) SetConsumers(offer *Offer, modelUUID string, consumers []Consumer, linger bool) {
	known := map[int]*Connection{}
	for _, c := range s.Connections {
		if c.Offer == offer && c.Consumer.ModelUUID == modelUUID {
			known[c.Consumer.RelationID] = c
		}
	}
	for _, consumer := range consumers {
		if c := known[consumer.RelationID]; c != nil {
			c.Consumer = consumer
			c.Relation.setSuspended(consumer.Suspension.Suspended, consumer.Suspension.Reason)
			delete(known, consumer.RelationID)
		} else {
			s.connect(offer, consumer)
		}
	}
	for _, ended := range known {
		ended.Relation.Life, ended.Consumer.Units = Dying, nil
		if !linger {
			s.RemoveConnection(ended)
		}
	}
}

// RemoveConnection removes a connection's relation, and with it the offer's record.
func (s *State) RemoveConnection(c *Connection) { s.Connections = without(s.Connections, c) }

// connect does nothing for an endpoint that is no longer offered. Assumed.
func (s *State) connect(offer *Offer, consumer Consumer) {
	offered, ok := offer.Endpoints[consumer.OfferEndpoint]
	if !ok {
		return
	}
	ends := []Endpoint{{proxyName(consumer), consumer.Endpoint.Relation}, {offer.Application.Name, offered}}
	if offered.Role == charm.Requirer {
		slices.Reverse(ends)
	}
	s.Connections = append(s.Connections, &Connection{
		Consumer: consumer, Offer: offer, Application: offer.Application.Name, Proxy: proxyName(consumer),
		Relation: &Relation{ID: s.next("relation"), Life: Alive, Endpoints: ends, Status: NewStatus(Joined, "")},
	})
}

// proxyName is the same for all the relations of one consuming application.
func proxyName(c Consumer) string {
	token := uuid.NewSHA1(uuid.Nil, []byte(c.ModelUUID+c.Endpoint.Application))
	return "remote-" + strings.ReplaceAll(token.String(), "-", "")
}

// ForgetConnections does what a migration does to the model's connections: it keeps
// their relations, and loses their records and each proxy's count of its relations.
// Reported of Juju 3.6 by its maintainers.
func (s *State) ForgetConnections() {
	for _, c := range s.Connections {
		c.Forgotten = true
	}
}

// checkConsumers refuses the end of an application, forced or not, while one of its
// offers has a record of a connection. The number in the message is that of all the
// model's cross-model relations. Read in Juju's source.
//
// A forgotten connection refuses it only if no unit is in the relation. Juju then
// removes the relation in the same transaction, which asserts that the proxy's count
// is above zero. Worked out from the source of an older Juju, and the code is assumed.
func (s *State) checkConsumers(app *Application) error {
	if slices.ContainsFunc(s.OffersOf(app), func(o *Offer) bool { return len(s.ConnectionsOf(o)) > 0 }) {
		n := len(s.Connections)
		for name := range s.Saas {
			n += len(s.RelationsOf(name))
		}
		return fmt.Errorf("application is used by %s", count(n, "consumer"))
	}
	for _, c := range s.Connections {
		if c.Forgotten && c.Application == app.Name && len(c.Consumer.Units) == 0 && !s.HasStartedUnit(c.Relation) {
			return NotSupported.Errorf("change to the application detected: state changing too quickly; try again soon")
		}
	}
	return nil
}

// disconnect removes an application's relations to proxies. Juju keeps each, dying,
// until the consumer's units have left it. That they do leave is assumed.
func (s *State) disconnect(app *Application) {
	for _, c := range s.Connections {
		if c.Application == app.Name {
			s.Connections = without(s.Connections, c)
		}
	}
}

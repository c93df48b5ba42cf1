package jaas

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/candid"
)

type facade struct {
	Name     string `json:"name"`
	Versions []int  `json:"versions"`
}

// ownFacades are those of JIMM's controller connection. Read in JIMM's source.
var ownFacades = []facade{
	{"ApplicationOffers", []int{5}},
	{"Cloud", []int{7}},
	{"Controller", []int{11, 12}},
	{"JIMM", []int{4}},
	{"MigrationTarget", []int{6}},
	{"ModelConfig", []int{3}},
	{"ModelManager", []int{9, 10}},
	{"ModelSummaryWatcher", []int{1}},
	{"Pinger", []int{1}},
	{"UserManager", []int{3}},
}

// juju4Facades take the place of those of the same names before a controller that serves
// them. JIMM offers both sets, and translates. Read in its pull requests.
var juju4Facades = []facade{
	{"ApplicationOffers", []int{6}},
	{"Controller", []int{14}},
	{"ModelConfig", []int{4}},
	{"ModelManager", []int{11}},
}

// facadesBefore lists what JIMM offers before a controller that serves the given facades.
func facadesBefore(served []facade) []facade {
	own := slices.Clone(ownFacades)
	for _, newer := range juju4Facades {
		if offers(served, message{Facade: newer.Name, Version: newer.Versions[0]}) {
			own[slices.IndexFunc(own, func(f facade) bool { return f.Name == newer.Name })] = newer
		}
	}
	return own
}

func offers(facades []facade, call message) bool {
	return slices.ContainsFunc(facades, func(f facade) bool { return f.Name == call.Facade && slices.Contains(f.Versions, call.Version) })
}

// A conn is one websocket to a Front.
type conn struct {
	relay
	front         *Front
	clientVersion string
	idle          *time.Timer
	// device is the visit that LoginDevice began. Only requests use it.
	device *candid.Visit

	pending atomic.Pointer[pendingLogin]
	// served holds the controller's facades. It is nil until a login succeeds.
	served atomic.Pointer[[]facade]
}

// serveRPC closes a connection that goes without pings. JIMM does so only on its
// controller connection; here a model's has the same limit, once it can ping.
func (f *Front) serveRPC(r *http.Request, rl relay) {
	c := &conn{relay: rl, front: f, clientVersion: r.Header.Get("X-Juju-ClientVersion"), idle: time.AfterFunc(f.config.Idle, rl.client.close)}
	defer c.idle.Stop()
	if c.onModel {
		c.idle.Stop()
	}
	c.run(func(call message) { c.request(r.Context(), call) }, c.reply)
}

// request relays all but logins on a model's connection. Read in JIMM's source.
func (c *conn) request(ctx context.Context, call message) {
	served := c.served.Load()
	ping := call.Facade == "Pinger" && call.Version == 1 && call.Method == "Ping"
	if ping && (served != nil || !c.onModel) {
		c.idle.Reset(c.front.config.Idle)
	}
	switch {
	case call.Facade == "Admin":
		c.admin(ctx, call)
	case c.onModel, served != nil && offers(facadesBefore(*served), call) && offers(*served, call):
		c.controller.forward(call)
	case ping:
		c.client.answer(call.ID, object{})
	default:
		c.client.refuse(call.ID, unknownCall(call))
	}
}

func (c *conn) reply(reply message) {
	if login := c.pending.Load(); login != nil && login.id == reply.ID {
		c.pending.Store(nil)
		c.finishLogin(login.proof, reply)
		return
	}
	c.client.forward(reply)
}

func unknownCall(call message) error {
	return apiserver.Errorf(notImplemented, "no such request - method %s(%d).%s is not implemented", call.Facade, call.Version, call.Method)
}

// Package facades answers Juju's API: it logs users in, checks their access, and
// turns each call into steps on a model's state.
//
// Its wire types follow Juju's schema. An empty list or map is sent as null
// wherever Juju may send that, so that a client must cope.
package facades

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// Controller is what the facades need to know of the controller as a whole.
type Controller interface {
	UUID() string
	Addr() string
	CACert() string
	// Model returns nil for a UUID that it does not have.
	Model(uuid string) *state.Model
	Models() []*state.Model
	// Migration says where a model has gone, if it has.
	Migration(uuid string) (apiserver.Migration, bool)
	// SaveExternal records where to find a model of another controller.
	SaveExternal(modelUUID string, at ExternalController)
	User(name string) (User, bool)
	Users() []User
}

// User is a local user, or an external one, whose name has a domain.
type User struct {
	Name, Password string
	Superuser      bool
	Created        time.Time
	// Token stands for the JWT with which JIMM logs in as a user of JAAS.
	Token string
	// Logins, if not nil, takes the user's attempts to log in.
	Logins *audit.Log
}

// API is an apiserver.Handler.
type API struct {
	http.Handler
	controller Controller
	release    Release
	bakery     *apiserver.Bakery
}

// New returns the API of a controller, which accepts the bakery's macaroons.
func New(controller Controller, release Release, bakery *apiserver.Bakery) *API {
	api := &API{controller: controller, release: release, bakery: bakery}
	api.Handler = api.routes()
	return api
}

// Connect implements apiserver.Handler.
func (api *API) Connect(modelUUID string) apiserver.Conn {
	return &conn{API: api, modelUUID: modelUUID}
}

// A conn is one websocket.
type conn struct {
	*API
	modelUUID string
	caller    atomic.Pointer[caller] // Nil until a login succeeds.
}

// A caller is a user who has logged in.
type caller struct {
	*API
	user  User
	model *state.Model // Nil on a connection to the controller.
}

// Call implements apiserver.Conn.
func (c *conn) Call(facade string, version int, name string, params json.RawMessage) (any, error) {
	reply, err := c.dispatch(facade, version, name, params)
	if coded, ok := errors.AsType[*apiserver.Error](err); ok {
		return nil, coded
	}
	if err != nil {
		return nil, wireError(err)
	}
	return reply, nil
}

func (c *conn) dispatch(facade string, version int, name string, params json.RawMessage) (any, error) {
	caller := c.caller.Load()
	served, known := c.release.Facades[facade]
	switch {
	case !known || caller == nil && facade != "Admin":
		return nil, state.NotImplemented.Errorf("unknown facade type %q", facade)
	case version != served:
		return nil, state.NotImplemented.Errorf("unknown version %d for facade type %q", version, facade)
	case facade == "Admin" && name == "Login":
		return c.login(params)
	}
	m, ok := methods[facade+"."+name]
	if !ok {
		return nil, state.NotImplemented.Errorf("no such request - method %s(%d).%s is not implemented", facade, version, name)
	}
	if err := caller.checkFacade(facade); err != nil {
		return nil, err
	}
	if err := caller.admit(m.guard); err != nil {
		return nil, err
	}
	return m.run(caller, params)
}

var (
	controllerFacades = []string{"ApplicationOffers", "Controller", "ModelManager", "UserManager"}
	commonFacades     = []string{"Admin", "Bundle", "ModelConfig", "Pinger"}
	machineFacades    = []string{"MachineManager", "Spaces", "Subnets"}
)

// offered reports whether a login lists a facade. A Kubernetes model lists even
// those that it refuses. Assumed.
func (c *caller) offered(facade string) bool {
	return slices.Contains(commonFacades, facade) || slices.Contains(controllerFacades, facade) == (c.model == nil)
}

func (c *caller) checkFacade(facade string) error {
	switch {
	case !c.offered(facade) && c.model == nil:
		return state.NotSupported.Errorf("facade %q not supported for controller API connection", facade)
	case !c.offered(facade):
		return state.NotSupported.Errorf("facade %q not supported for model API connection", facade)
	case slices.Contains(machineFacades, facade) && c.model.Kubernetes():
		return state.NotSupported.Errorf("facade %q not supported on container models", facade)
	}
	return nil
}

// admit applies a guard on the caller's model. The sandbox has no controller
// model, so on the controller's connection only the lack of a guard passes.
func (c *caller) admit(g guard) error {
	if g == (guard{}) {
		return nil
	}
	if c.model == nil {
		return state.ErrPermission
	}
	return c.model.Do(func(s *state.State) error {
		if !c.access(s).Allows(g.access) {
			return state.ErrPermission
		}
		if g.block == "" {
			return nil
		}
		return s.CheckBlocks(g.block)
	})
}

// access is the caller's level of access to a model.
func (c *caller) access(s *state.State) state.Access {
	if c.user.Superuser {
		return state.Admin
	}
	return s.Users[c.user.Name]
}

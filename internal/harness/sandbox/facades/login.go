package facades

import (
	"encoding/json"
	"errors"
	"maps"
	"net/netip"
	"slices"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type loginRequest struct {
	AuthTag     string           `json:"auth-tag"`
	Credentials string           `json:"credentials"`
	Macaroons   []macaroon.Slice `json:"macaroons"`
}

type loginResult struct {
	DischargeRequired json.RawMessage `json:"bakery-discharge-required,omitempty"`
	DischargeReason   string          `json:"discharge-required-error,omitempty"`

	ControllerTag string           `json:"controller-tag,omitempty"`
	ModelTag      string           `json:"model-tag,omitempty"`
	ServerVersion string           `json:"server-version,omitempty"`
	Servers       [][]hostPort     `json:"servers,omitempty"`
	Facades       []facadeVersions `json:"facades,omitempty"`
	UserInfo      *authUserInfo    `json:"user-info,omitempty"`
}

type hostPort struct {
	Value string `json:"value"`
	Port  uint16 `json:"port"`
	Type  string `json:"type"`
	Scope string `json:"scope"`
}

type facadeVersions struct {
	Name     string `json:"name"`
	Versions []int  `json:"versions"`
}

type authUserInfo struct {
	DisplayName      string       `json:"display-name"`
	Identity         string       `json:"identity"`
	ControllerAccess string       `json:"controller-access"`
	ModelAccess      state.Access `json:"model-access"`
}

var errNoMacaroon = errors.New("cannot get discharge: no valid macaroon")

// login answers a user who has neither a password nor a valid macaroon without
// an error, and with a macaroon to discharge. Read in Juju's source.
func (c *conn) login(params json.RawMessage) (loginResult, error) {
	var req loginRequest
	if err := json.Unmarshal(params, &req); err != nil {
		return loginResult{}, err
	}
	caller, err := c.authenticate(c.modelUUID, req)
	if errors.Is(err, errNoMacaroon) {
		name, _ := value.UserKind.ID(req.AuthTag) // It has been checked.
		m, err := c.bakery.DischargeRequired(name, c.controller.Addr())
		return loginResult{DischargeRequired: m, DischargeReason: errNoMacaroon.Error()}, err
	}
	if err != nil {
		return loginResult{}, err
	}
	if !c.caller.CompareAndSwap(nil, caller) {
		return loginResult{}, errors.New("already logged in")
	}
	return caller.welcome()
}

// authenticate admits a local user to the controller, or to a model that they can read.
func (api *API) authenticate(modelUUID string, req loginRequest) (*caller, error) {
	c := &caller{API: api, model: api.controller.Model(modelUUID)}
	if modelUUID != "" && c.model == nil {
		return nil, state.ModelNotFound.Errorf("unknown model: %q", modelUUID)
	}
	if req.AuthTag == "" {
		return nil, state.NoCredentials.Errorf("no credentials provided")
	}
	name, err := value.UserKind.ID(req.AuthTag)
	if err != nil {
		return nil, err
	}
	if req.Credentials == "" && !api.bakery.Verify(name, req.Macaroons) {
		return nil, errNoMacaroon
	}
	user, known := api.controller.User(name)
	if !known || req.Credentials != "" && req.Credentials != user.Password {
		return nil, state.Unauthorized.Errorf("invalid entity name or password")
	}
	c.user = user
	if c.model == nil {
		return c, nil
	}
	return c, c.admit(reads)
}

func (c *caller) welcome() (loginResult, error) {
	addr, err := netip.ParseAddrPort(c.controller.Addr())
	if err != nil {
		return loginResult{}, err
	}
	reply := loginResult{
		ControllerTag: value.ControllerKind.Tag(c.controller.UUID()),
		ServerVersion: c.release.Version.String(),
		Servers:       [][]hostPort{{{Value: addr.Addr().String(), Port: addr.Port(), Type: "ipv4", Scope: "local-machine"}}},
		UserInfo:      &authUserInfo{Identity: value.UserKind.Tag(c.user.Name), ControllerAccess: c.user.controllerAccess()},
	}
	for _, name := range slices.Sorted(maps.Keys(c.release.Facades)) {
		if c.offered(name) {
			reply.Facades = append(reply.Facades, facadeVersions{name, []int{c.release.Facades[name]}})
		}
	}
	if c.model == nil {
		return reply, nil
	}
	reply.ModelTag = value.ModelKind.Tag(c.model.UUID)
	reply.UserInfo.ModelAccess, err = state.Get(c.model, func(s *state.State) (state.Access, error) { return c.access(s), nil })
	return reply, err
}

package facades

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type loginRequest struct {
	AuthTag       string           `json:"auth-tag"`
	Credentials   string           `json:"credentials"`
	Macaroons     []macaroon.Slice `json:"macaroons"`
	BakeryVersion bakery.Version   `json:"bakery-version"`
	Token         string           `json:"token"`
	CLIArgs       string           `json:"cli-args"`
}

type loginResult struct {
	DischargeRequired       *bakery.Macaroon   `json:"bakery-discharge-required,omitempty"`
	LegacyDischargeRequired *macaroon.Macaroon `json:"discharge-required,omitempty"`
	DischargeReason         string             `json:"discharge-required-error,omitempty"`

	ControllerTag string                 `json:"controller-tag,omitempty"`
	ModelTag      string                 `json:"model-tag,omitempty"`
	ServerVersion string                 `json:"server-version,omitempty"`
	Servers       [][]apiserver.HostPort `json:"servers,omitempty"`
	Facades       []facadeVersions       `json:"facades,omitempty"`
	UserInfo      *authUserInfo          `json:"user-info,omitempty"`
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

// login answers a user who has neither a password nor a valid macaroon without
// an error, and with a macaroon to discharge. Read in Juju's source.
func (c *conn) login(params json.RawMessage) (loginResult, error) {
	var req loginRequest
	if err := json.Unmarshal(params, &req); err != nil {
		return loginResult{}, err
	}
	caller, err := c.authenticate(c.modelUUID, req)
	if err == nil && !c.caller.CompareAndSwap(nil, caller) {
		err = errors.New("already logged in")
	}
	c.record(c.modelUUID, req, audit.Attempt{Kind: req.kind(), OK: err == nil, CLIArgs: &req.CLIArgs})
	if demand, ok := errors.AsType[*dischargeRequired](err); ok {
		return loginResult{DischargeRequired: &demand.macaroon, LegacyDischargeRequired: demand.legacy, DischargeReason: demand.Error()}, nil
	}
	if err != nil {
		return loginResult{}, err
	}
	return caller.welcome()
}

func (c *caller) welcome() (loginResult, error) {
	servers, err := apiserver.Servers(c.controller.Addr(), "local-machine")
	if err != nil {
		return loginResult{}, err
	}
	reply := loginResult{
		ControllerTag: value.ControllerKind.Tag(c.controller.UUID()),
		ServerVersion: c.release.Version.String(),
		Servers:       servers,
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

package facades

import (
	"slices"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

var errBadCredentials = state.Unauthorized.Errorf("invalid entity name or password")

// dischargeRequired refuses a login that had no valid macaroon.
type dischargeRequired struct {
	error
	macaroon bakery.Macaroon
	// legacy is the same macaroon, bare. Only a local user gets it.
	legacy *macaroon.Macaroon
}

// authenticate admits a user to the controller, or to a model that they can read.
func (api *API) authenticate(modelUUID string, req loginRequest) (*caller, error) {
	c, err := api.callerOf(modelUUID, req)
	if err != nil || c.model == nil {
		return c, err
	}
	return c, c.admit(reads)
}

// callerOf finds the model and the user, whatever their access to it. Juju redirects
// only a user who sends a tag and had access; this redirects anyone.
func (api *API) callerOf(modelUUID string, req loginRequest) (_ *caller, err error) {
	c := &caller{API: api, model: api.controller.Model(modelUUID)}
	if modelUUID != "" && c.model == nil {
		return nil, unknownModel(modelUUID)
	}
	if migration, migrated := api.controller.Migration(modelUUID); migrated {
		return nil, migration.Err()
	}
	if c.user, err = api.identify(modelUUID, req); err != nil {
		return nil, err
	}
	return c, nil
}

func unknownModel(uuid string) error { return state.ModelNotFound.Errorf("unknown model: %q", uuid) }

// identify ignores the tag and password of an external user, where Juju before
// October 2023 refused them. Read in Juju's source.
func (api *API) identify(modelUUID string, req loginRequest) (User, error) {
	name, err := value.UserKind.ID(req.AuthTag)
	switch {
	case req.Token != "":
		return api.findLogin(func(u User) bool { return u.Token == req.Token })
	case req.AuthTag == "" || isExternal(name):
		name, err = api.verifyExternal(modelUUID, req)
	case err == nil && req.Credentials != "":
		return api.findLogin(func(u User) bool { return u.Name == name && u.Password == req.Credentials })
	case err == nil:
		err = api.verifyLocal(name, req)
	}
	if err != nil {
		return User{}, err
	}
	return api.findLogin(func(u User) bool { return u.Name == name })
}

func (api *API) findLogin(matches func(User) bool) (User, error) {
	users := api.controller.Users()
	if i := slices.IndexFunc(users, matches); i >= 0 {
		return users[i], nil
	}
	return User{}, errBadCredentials
}

// verifyLocal was read in Juju's source. The sandbox discharges nothing at /auth,
// so a client has to log in with the password instead.
func (api *API) verifyLocal(name string, req loginRequest) error {
	declared, cause := api.bakery.Local.Verify(req.Macaroons)
	switch {
	case cause == nil && declared == name:
		return nil
	case cause == nil:
		return state.ErrPermission
	}
	m, err := api.bakery.Local.Demand(bakery.NewCaveat("https://"+api.controller.Addr()+"/auth", req.BakeryVersion))
	if err != nil {
		return err
	}
	return &dischargeRequired{error: cause, macaroon: m, legacy: m.M}
}

// verifyExternal returns the user whom the identity provider has vouched for.
func (api *API) verifyExternal(modelUUID string, req loginRequest) (string, error) {
	name, cause := api.bakery.External.Verify(req.Macaroons)
	if cause == nil {
		return name, nil
	}
	provider, err := api.bakery.Provider()
	if err != nil {
		return "", err
	}
	expected := api.claimant(modelUUID, req)
	if !isExternal(expected) {
		expected = "" // The provider cannot vouch for a local user.
	}
	m, err := api.bakery.External.Demand(provider.NewCaveat(req.BakeryVersion, expected))
	if err != nil {
		return "", err
	}
	return "", &dischargeRequired{error: cause, macaroon: m}
}

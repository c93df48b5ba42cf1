package facades

import (
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func (req loginRequest) kind() audit.Kind {
	if req.Credentials != "" {
		return audit.Password
	}
	return audit.Macaroon
}

// record puts an attempt in its user's log. JAAS records its own.
func (api *API) record(modelUUID string, req loginRequest, attempt audit.Attempt) {
	if user, known := api.controller.User(api.claimant(modelUUID, req)); known && req.Token == "" {
		attempt.User = user.Name
		user.Logins.Record(attempt)
	}
}

// claimant says whose login a request is, valid or not: the user in its tag, or
// else in its macaroons, or else the model's newest user of the identity provider.
// It returns "" if nothing tells.
func (api *API) claimant(modelUUID string, req loginRequest) string {
	if name, err := value.UserKind.ID(req.AuthTag); err == nil {
		return name
	}
	if name := bakery.Claimed(req.Macaroons); name != "" {
		return name
	}
	var newest User
	model := api.controller.Model(modelUUID)
	for _, u := range api.controller.Users() {
		if isExternal(u.Name) && u.Token == "" && u.Created.After(newest.Created) && api.mayRead(u, model) {
			newest = u
		}
	}
	return newest.Name
}

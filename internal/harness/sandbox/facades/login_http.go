package facades

import (
	"errors"
	"net/http"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// admitUpload authenticates each request anew. It returns nil if it has refused
// this one, which it does in plain text. Read in Juju's source.
func (api *API) admitUpload(w http.ResponseWriter, r *http.Request, modelUUID string) *caller {
	tag, password, _ := r.BasicAuth()
	c, err := api.authenticate(modelUUID, loginRequest{AuthTag: tag, Credentials: password, Macaroons: apiserver.RequestMacaroons(r)})
	if err == nil {
		err = c.admit(writes)
	}
	switch {
	case errors.Is(err, state.ModelNotFound):
		http.Error(w, err.Error(), http.StatusNotFound)
		return nil
	case errors.Is(err, state.ErrPermission):
		http.Error(w, "authorization failed: "+err.Error(), http.StatusForbidden)
		return nil
	case err != nil:
		http.Error(w, "authentication failed: "+err.Error(), http.StatusUnauthorized)
		return nil
	}
	return c
}

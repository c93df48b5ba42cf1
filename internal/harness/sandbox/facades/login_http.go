package facades

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/audit"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// admitRequest authenticates each request anew. It returns nil if it has refused
// this one, which it does in plain text unless it wants a discharge. Read in
// Juju's source.
func (api *API) admitRequest(w http.ResponseWriter, r *http.Request, modelUUID string, g guard) *caller {
	var c *caller
	req, err := loginOf(r)
	if err == nil {
		c, err = api.authorizeRequest(modelUUID, req, g)
	}
	api.record(modelUUID, req, audit.Attempt{Kind: req.kind().Upload(), OK: err == nil})
	switch demand, demanded := errors.AsType[*dischargeRequired](err); {
	case err == nil:
		return c
	case demanded:
		demand.send(w)
	case errors.Is(err, state.ModelNotFound):
		http.Error(w, err.Error(), http.StatusNotFound)
	case errors.Is(err, state.ErrPermission):
		http.Error(w, "authorization failed: "+err.Error(), http.StatusForbidden)
	default:
		http.Error(w, "authentication failed: "+err.Error(), http.StatusUnauthorized)
	}
	return nil
}

// authorizeRequest also makes JIMM's check, which wants write access for any
// request, even a download. Read in JIMM's source.
func (api *API) authorizeRequest(modelUUID string, req loginRequest, g guard) (*caller, error) {
	if _, migrated := api.controller.Migration(modelUUID); migrated {
		return nil, unknownModel(modelUUID)
	}
	if req.Token != "" {
		g = writes
	}
	c, err := api.callerOf(modelUUID, req)
	if err != nil {
		return nil, err
	}
	return c, c.admit(g)
}

// loginOf heeds the bakery's version only beside basic authentication, so an
// external user is sent a macaroon of version 0. Basic authentication needs a
// tag. Read in Juju's source.
func loginOf(r *http.Request) (loginRequest, error) {
	req := loginRequest{Macaroons: bakery.RequestMacaroons(r)}
	header := r.Header.Get("Authorization")
	if token, bearer := strings.CutPrefix(header, "Bearer "); bearer || header == "" {
		req.Token = token
		return req, nil
	}
	req.AuthTag, req.Credentials, _ = r.BasicAuth()
	req.BakeryVersion = bakery.RequestVersion(r)
	_, _, err := value.ParseTag(req.AuthTag)
	return req, err
}

func (d *dischargeRequired) send(w http.ResponseWriter) {
	info := map[string]any{"bakery-macaroon": d.macaroon, "macaroon-path": "/"}
	if d.legacy != nil {
		info["macaroon"] = d.legacy
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="juju"`)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusUnauthorized)
	// A client that has gone needs no answer.
	_ = json.NewEncoder(w).Encode(failure{&apiserver.Error{Message: d.Error(), Code: "macaroon discharge required", Info: info}})
}

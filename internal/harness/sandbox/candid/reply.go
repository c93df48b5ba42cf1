package candid

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
)

type code string

const (
	badRequest          code = "bad request"
	forbidden           code = "forbidden"
	interactionRequired code = "interaction required"
)

// A failure is the body of any reply but a 200.
type failure struct {
	Code    code `json:",omitempty"`
	Message string
	Info    *failureInfo `json:",omitempty"`
}

type failureInfo struct {
	InteractionMethods map[string]map[string]string
}

func (f *failure) Error() string { return f.Message }

// status was read in the source of Candid and of macaroon-bakery.
func (f *failure) status(version bakery.Version) int {
	switch {
	case f.Code == badRequest:
		return http.StatusBadRequest
	case f.Code == forbidden:
		return http.StatusForbidden
	case f.Code == interactionRequired && version == 0:
		return http.StatusProxyAuthRequired
	case f.Code == interactionRequired:
		return http.StatusUnauthorized
	}
	return http.StatusInternalServerError
}

// An endpoint returns what to send as JSON. It may set headers.
type endpoint func(w http.ResponseWriter, r *http.Request) (any, error)

// ServeHTTP implements http.Handler.
func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	body, err := e(w, r)
	if err != nil {
		f, ok := errors.AsType[*failure](err)
		if !ok {
			f = &failure{Message: err.Error()}
		}
		status, body = f.status(bakery.RequestVersion(r)), f
	}
	if status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Macaroon")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has gone needs no answer.
}

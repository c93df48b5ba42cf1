package facades

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// An upload handles an HTTPS request from a user who may write.
type upload func(c *caller, w http.ResponseWriter, r *http.Request) (reply any, err error)

func (api *API) routes() http.Handler {
	mux := http.NewServeMux()
	if api.release.loginOnly {
		return mux
	}
	mux.HandleFunc("POST /model/{uuid}/charms", func(w http.ResponseWriter, r *http.Request) {
		if api.release.noCharmPost {
			refuseRoute(w, r, http.StatusNotFound)
			return
		}
		api.serveUpload(w, r, r.PathValue("uuid"), (*caller).postCharm)
	})
	mux.HandleFunc("PUT /{bucket}/charms/{object}", func(w http.ResponseWriter, r *http.Request) {
		uuid, ok := strings.CutPrefix(r.PathValue("bucket"), "model-")
		switch {
		case !ok:
			refuseRoute(w, r, http.StatusNotFound)
		case api.release.charmPutRefusal != 0:
			refuseRoute(w, r, api.release.charmPutRefusal)
		default:
			api.serveUpload(w, r, uuid, (*caller).putCharm)
		}
	})
	mux.HandleFunc("PUT /model/{uuid}/applications/{application}/resources/{name}", func(w http.ResponseWriter, r *http.Request) {
		api.serveUpload(w, r, r.PathValue("uuid"), (*caller).putResource)
	})
	mux.HandleFunc("GET /model/{uuid}/applications/{application}/resources/{name}", api.serveResource)
	return mux
}

// refuseRoute answers as a router does: in plain text, and whoever asks.
func refuseRoute(w http.ResponseWriter, r *http.Request, status int) {
	// A client that is still sending would see a reset, not the answer.
	_, _ = io.Copy(io.Discard, r.Body)
	if status == http.StatusNotFound {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Allow", http.MethodGet)
	http.Error(w, http.StatusText(status), status)
}

func (api *API) serveUpload(w http.ResponseWriter, r *http.Request, modelUUID string, handle upload) {
	c := api.admitRequest(w, r, modelUUID, writes)
	if c == nil {
		return
	}
	w.Header().Set("Content-Type", "application/json")
	reply, err := handle(c, w, r)
	if err != nil {
		_, _ = io.Copy(io.Discard, r.Body) // As in refuseRoute.
		w.WriteHeader(httpStatus(err))
	}
	_ = json.NewEncoder(w).Encode(reply) // A client that has gone needs no answer.
}

func httpStatus(err error) int {
	switch code, _ := errors.AsType[state.Code](err); code {
	case state.NotFound:
		return http.StatusNotFound
	case state.BadRequest, state.OperationBlocked:
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

package facades

import (
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// serveResource answers any user of the controller: Juju checks no access to the model,
// and no block. Read in Juju's source.
func (api *API) serveResource(w http.ResponseWriter, r *http.Request) {
	c := api.admitRequest(w, r, r.PathValue("uuid"), unguarded)
	if c == nil {
		return
	}
	body, err := state.Get(c.model, func(s *state.State) ([]byte, error) {
		return s.DownloadResource(r.PathValue("application"), r.PathValue("name"))
	})
	status, kind := http.StatusOK, "application/octet-stream"
	if err != nil {
		status, kind = httpStatus(err), "application/json"
		body, _ = json.Marshal(failed(err)) // It holds only strings.
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // A client that has gone needs no answer.
}

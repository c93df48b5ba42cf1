package charmhub

import (
	"encoding/json"
	"net/http"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
)

// Handler serves the catalogue, at paths relative to its URL.
func (c *Catalogue) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v2/charms/refresh", c.serveRefresh)
	mux.HandleFunc("GET /v2/charms/resources/{name}/{resource}/revisions", c.serveResourceRevisions)
	mux.HandleFunc("GET /download/", c.redirect)
	mux.HandleFunc("GET /cdn/{name}/{revision}", c.serveArchive)
	mux.HandleFunc("GET /cdn/{name}/{type}/{resource}", c.serveResource)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if c.admit(w, r) {
			mux.ServeHTTP(w, r)
		}
	})
}

func (c *Catalogue) serveRefresh(w http.ResponseWriter, r *http.Request) {
	var req transport.RefreshRequest
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		writeError(w, http.StatusBadRequest, transport.ErrorCodeBadArgument, err.Error())
		return
	}
	writeJSON(w, http.StatusOK, map[string][]trimmedResult{"results": c.refresh(req)})
}

func (c *Catalogue) serveResourceRevisions(w http.ResponseWriter, r *http.Request) {
	revisions := c.resourceRevisions(r.PathValue("name"), r.PathValue("resource"))
	if len(revisions) == 0 {
		writeError(w, http.StatusNotFound, transport.ErrorCodeResourceNotFound, "The resource was not found in the Store.")
		return
	}
	writeJSON(w, http.StatusOK, transport.ResourcesResponse{Revisions: revisions})
}

func writeError(w http.ResponseWriter, status int, code transport.APIErrorCode, message string) {
	writeJSON(w, status, transport.RefreshResponses{ErrorList: []transport.APIError{*apiError(code, message)}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has gone needs no answer.
}

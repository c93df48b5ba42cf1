package charmhub

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
)

// Handler serves the catalogue, at paths relative to its URL.
func (c *Catalogue) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v2/charms/refresh", c.serveRefresh)
	mux.HandleFunc("GET /v2/charms/resources/{name}/{resource}/revisions", c.serveResourceRevisions)
	mux.HandleFunc("GET /download/{name}/{revision}", c.serveDownload)
	mux.HandleFunc("GET /download/{name}/{resource}/{revision}", c.serveResource)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		clientLookUp := r.Method == http.MethodPost && r.UserAgent() != transport.ControllerAgent
		if clientLookUp && c.controllerOnly.Load() {
			http.Error(w, "only the controller may reach Charmhub", http.StatusForbidden)
			return
		}
		if clientLookUp && c.bastion.Load() {
			// A firewall drops packets, so the client hears nothing until it gives up.
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			return
		}
		delay, fail := c.admit()
		select {
		case <-time.After(delay):
		case <-r.Context().Done():
			return
		}
		if fail {
			c.serveUnavailable(w)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// SetBastion says whether look-ups are answered only for the controller, as
// where clients have no route to Charmhub.
func (c *Catalogue) SetBastion(on bool) { c.bastion.Store(on) }

// SetControllerOnly says whether a client's look-ups are refused at once, as by a
// proxy that admits only the controller. It prevails over SetBastion.
func (c *Catalogue) SetControllerOnly(only bool) { c.controllerOnly.Store(only) }

// SetDelay sets how long each request takes.
func (c *Catalogue) SetDelay(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.delay = d
}

// FailNext makes the next n requests fail with status 503. After each, Juju's
// client sleeps for ten seconds, unless retryNow has the reply tell it not to.
func (c *Catalogue) FailNext(n int, retryNow bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failures, c.retryNow = n, retryNow
}

func (c *Catalogue) serveUnavailable(w http.ResponseWriter) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.retryNow {
		w.Header().Set("Retry-After", "0")
	}
	writeError(w, http.StatusServiceUnavailable, transport.ErrorCodeRemoteServiceUnavailable, "The Store is unavailable.")
}

// Requests returns how many requests have arrived, failed ones included.
func (c *Catalogue) Requests() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.requests
}

func (c *Catalogue) admit() (delay time.Duration, fail bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests++
	if fail = c.failures > 0; fail {
		c.failures--
	}
	return c.delay, fail
}

func (c *Catalogue) serveRefresh(w http.ResponseWriter, r *http.Request) {
	var req transport.RefreshRequest
	if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
		writeError(w, http.StatusBadRequest, transport.ErrorCodeBadArgument, err.Error())
		return
	}
	writeJSON(w, http.StatusOK, c.refresh(req))
}

func (c *Catalogue) serveResourceRevisions(w http.ResponseWriter, r *http.Request) {
	revisions := c.resourceRevisions(r.PathValue("name"), r.PathValue("resource"))
	if len(revisions) == 0 {
		writeError(w, http.StatusNotFound, transport.ErrorCodeResourceNotFound, "The resource was not found in the Store.")
		return
	}
	writeJSON(w, http.StatusOK, transport.ResourcesResponse{Revisions: revisions})
}

// resourceRevisions lists every revision of a resource, newest first.
func (c *Catalogue) resourceRevisions(name, resource string) []transport.ResourceRevision {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[name]
	if e == nil {
		return nil
	}
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(e.revisions))) {
		rev := e.revisions[number]
		if _, ok := rev.resources[resource]; !ok {
			continue
		}
		var revisions []transport.ResourceRevision
		for n := e.resources[resource]; n >= 0; n-- {
			revisions = append(revisions, c.resource(rev, resource, n))
		}
		return revisions
	}
	return nil
}

func (c *Catalogue) serveDownload(w http.ResponseWriter, r *http.Request) {
	number, err := strconv.Atoi(r.PathValue("revision"))
	archive := c.archive(r.PathValue("name"), number)
	if err != nil || archive == nil {
		http.NotFound(w, r)
		return
	}
	writeFile(w, archive)
}

func (c *Catalogue) serveResource(w http.ResponseWriter, r *http.Request) {
	for _, resource := range c.resourceRevisions(r.PathValue("name"), r.PathValue("resource")) {
		if strconv.Itoa(resource.Revision) == r.PathValue("revision") {
			writeFile(w, resourceContent(resource.Name, resource.Revision))
			return
		}
	}
	http.NotFound(w, r)
}

func (c *Catalogue) archive(name string, number int) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[name]; e != nil && e.revisions[number] != nil {
		return e.revisions[number].archive
	}
	return nil
}

func writeFile(w http.ResponseWriter, content []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = w.Write(content) // A client that has gone needs no answer.
}

func writeError(w http.ResponseWriter, status int, code transport.APIErrorCode, message string) {
	writeJSON(w, status, transport.RefreshResponses{ErrorList: []transport.APIError{*apiError(code, message)}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has gone needs no answer.
}

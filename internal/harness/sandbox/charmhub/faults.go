package charmhub

import (
	"cmp"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
)

// Faults says how the catalogue misbehaves. The zero value is healthy. Here a download
// is that of an archive or a file resource, and not of an image's details.
type Faults struct {
	// Off drops every request's connection.
	Off bool
	// Bastion lets a client's look-ups hang, as a firewall does. ControllerOnly refuses
	// them at once, as a proxy does, and prevails.
	Bastion, ControllerOnly bool
	// Delay is how long each request takes.
	Delay time.Duration
	// Rate limits each download, in bytes per second, unless it is 0.
	Rate int64
	// Requests and Downloads refuse the next few of each.
	Requests, Downloads Outage
	// Cut, Stall and Corrupt count the next downloads that suffer each, in that order.
	Cut, Stall, Corrupt int
}

// Outage is a run of refusals.
type Outage struct {
	Count int
	// Status is 503 or 429. The default is 503.
	Status int
	// RetryAfter is the header's seconds. Without it, Juju's client sleeps for ten.
	RetryAfter *int
}

// ChangeFaults edits the faults. A new rate applies to downloads under way too.
func (c *Catalogue) ChangeFaults(change func(*Faults)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.faults)
}

func (c *Catalogue) currentFaults() Faults {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.faults
}

// take uses up one of a count, and reports whether there was one.
func take(count *int) bool {
	if *count <= 0 {
		return false
	}
	*count--
	return true
}

// Requests returns how many requests have arrived, failed ones included. A download
// and its redirect are one.
func (c *Catalogue) Requests() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.requests
}

// admit applies the faults that strike any request, and reports whether to serve it.
func (c *Catalogue) admit(w http.ResponseWriter, r *http.Request) bool {
	faults := c.currentFaults()
	clientLookUp := strings.HasPrefix(r.URL.Path, "/v2/") && r.UserAgent() != transport.ControllerAgent
	redirected := strings.HasPrefix(r.URL.Path, "/cdn/")
	switch {
	case faults.Off:
		c.mu.Lock()
		c.requests++
		c.mu.Unlock()
		panic(http.ErrAbortHandler) // This is how net/http drops a connection.
	case redirected:
		return true
	case clientLookUp && faults.ControllerOnly:
		http.Error(w, "only the controller may reach Charmhub", http.StatusForbidden)
		return false
	case clientLookUp && faults.Bastion:
		// A firewall drops packets, so the client hears nothing until it gives up.
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
		return false
	}
	outage, refused := c.beginRequest()
	if !sleep(r, faults.Delay) {
		return false
	}
	if refused {
		outage.serve(w)
	}
	return !refused
}

func (c *Catalogue) beginRequest() (outage Outage, refused bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests++
	refused = take(&c.faults.Requests.Count)
	return c.faults.Requests, refused
}

// serve writes a refusal. Its body is assumed.
func (o Outage) serve(w http.ResponseWriter) {
	if o.RetryAfter != nil {
		w.Header().Set("Retry-After", strconv.Itoa(*o.RetryAfter))
	}
	code, message := transport.ErrorCodeRemoteServiceUnavailable, "The Store is unavailable."
	if o.Status == http.StatusTooManyRequests {
		code, message = transport.ErrorCodeRateLimitExceeded, "Too many requests."
	}
	writeError(w, cmp.Or(o.Status, http.StatusServiceUnavailable), code, message)
}

// sleep reports whether the client is still there after d.
func sleep(r *http.Request, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-r.Context().Done():
		return false
	}
}

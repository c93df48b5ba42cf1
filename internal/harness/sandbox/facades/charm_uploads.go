package facades

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type charmsResponse struct {
	CharmURL  string `json:"charm-url,omitempty"`
	Error     string `json:"error,omitempty"`
	ErrorCode string `json:"error-code,omitempty"`
}

func (c *caller) putCharm(w http.ResponseWriter, r *http.Request) (any, error) {
	reply, err := c.addLocalCharm(r, func(_ *charm.Charm, body []byte) (value.CharmURL, error) { return urlOfPut(r, body) })
	if err == nil {
		w.Header().Set("Juju-Curl", reply.CharmURL)
	}
	return reply, err
}

func urlOfPut(r *http.Request, body []byte) (value.CharmURL, error) {
	sum := sha256.Sum256(body)
	url, err := value.ParseCharmURL(r.Header.Get("Juju-Curl"))
	switch {
	case err != nil || url.Schema != value.LocalSchema || url.Revision < 0:
		return url, state.BadRequest.Errorf("%q is not a valid charm url", r.Header.Get("Juju-Curl"))
	case r.PathValue("object") != url.Name+"-"+hex.EncodeToString(sum[:])[:7]:
		return url, state.BadRequest.Errorf("Uploaded charm sha256 (%x) does not match sha in url (%s)", sum, r.PathValue("object"))
	}
	return url, nil
}

func (c *caller) postCharm(_ http.ResponseWriter, r *http.Request) (any, error) {
	return c.addLocalCharm(r, func(ch *charm.Charm, _ []byte) (value.CharmURL, error) { return urlOfPost(r, ch) })
}

// urlOfPost takes the revision from the archive, and ignores the one in the query.
// Read in Juju's source.
func urlOfPost(r *http.Request, ch *charm.Charm) (value.CharmURL, error) {
	query := r.URL.Query()
	url := value.CharmURL{
		Schema: cmp.Or(query.Get("schema"), value.LocalSchema), Series: query.Get("series"),
		Name: cmp.Or(query.Get("name"), ch.Meta.Name), Revision: ch.Revision,
	}
	if url.Schema != value.LocalSchema {
		return url, errors.New("charms may only be uploaded during model migration import")
	}
	if parsed, err := value.ParseCharmURL(url.String()); err != nil || parsed != url {
		return url, state.BadRequest.Errorf("series %q or name %q not valid", url.Series, url.Name)
	}
	return url, nil
}

// addLocalCharm gives the model an archive, under the next revision of the URL that
// urlOf finds for it.
func (c *caller) addLocalCharm(r *http.Request, urlOf func(*charm.Charm, []byte) (value.CharmURL, error)) (charmsResponse, error) {
	if kind := r.Header.Get("Content-Type"); kind != "application/zip" {
		return refuseCharm(state.BadRequest.Errorf("expected Content-Type: application/zip, got: %v", kind))
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return refuseCharm(err)
	}
	ch, err := charm.ReadArchive(body)
	if err != nil {
		return refuseCharm(state.BadRequest.Errorf("invalid charm archive: %v", err))
	}
	url, err := urlOf(ch, body)
	if err != nil {
		return refuseCharm(err)
	}
	if ch, err = c.model.Accept(ch); err != nil {
		return refuseCharm(state.BadRequest.Errorf("setting charm: %v", err))
	}
	return state.Get(c.model, func(s *state.State) (charmsResponse, error) {
		return charmsResponse{CharmURL: s.AddLocalCharm(url, ch).String()}, nil
	})
}

func refuseCharm(err error) (charmsResponse, error) {
	e := wireError(err)
	return charmsResponse{Error: "cannot upload charm: " + e.Message, ErrorCode: e.Code}, err
}

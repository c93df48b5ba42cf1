package facades

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// An upload handles the body of an HTTPS request from a user who may write.
type upload func(c *caller, w http.ResponseWriter, r *http.Request, body []byte) (reply any, err error)

func (api *API) uploads() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /{bucket}/charms/{object}", func(w http.ResponseWriter, r *http.Request) {
		uuid, ok := strings.CutPrefix(r.PathValue("bucket"), "model-")
		if !ok {
			http.NotFound(w, r)
			return
		}
		api.serveUpload(w, r, uuid, (*caller).putCharm)
	})
	mux.HandleFunc("PUT /model/{uuid}/applications/{application}/resources/{name}", func(w http.ResponseWriter, r *http.Request) {
		api.serveUpload(w, r, r.PathValue("uuid"), (*caller).putResource)
	})
	return mux
}

func (api *API) serveUpload(w http.ResponseWriter, r *http.Request, modelUUID string, handle upload) {
	c := api.admitUpload(w, r, modelUUID)
	if c == nil {
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client has gone.
	}
	w.Header().Set("Content-Type", "application/json")
	reply, err := handle(c, w, r, body)
	if err != nil {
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

type charmsResponse struct {
	CharmURL  string `json:"charm-url,omitempty"`
	Error     string `json:"error,omitempty"`
	ErrorCode string `json:"error-code,omitempty"`
}

func (c *caller) putCharm(w http.ResponseWriter, r *http.Request, body []byte) (any, error) {
	url, err := c.addLocalCharm(r, body)
	if e := wireError(err); e != nil {
		return charmsResponse{Error: "cannot upload charm: " + e.Message, ErrorCode: e.Code}, err
	}
	w.Header().Set("Juju-Curl", url.String())
	return charmsResponse{CharmURL: url.String()}, nil
}

func (c *caller) addLocalCharm(r *http.Request, body []byte) (value.CharmURL, error) {
	sum := sha256.Sum256(body)
	url, err := value.ParseCharmURL(r.Header.Get("Juju-Curl"))
	switch kind := r.Header.Get("Content-Type"); {
	case kind != "application/zip":
		return url, state.BadRequest.Errorf("expected Content-Type: application/zip, got: %v", kind)
	case err != nil || url.Schema != value.LocalSchema || url.Revision < 0:
		return url, state.BadRequest.Errorf("%q is not a valid charm url", r.Header.Get("Juju-Curl"))
	case r.PathValue("object") != url.Name+"-"+hex.EncodeToString(sum[:])[:7]:
		return url, state.BadRequest.Errorf("Uploaded charm sha256 (%x) does not match sha in url (%s)", sum, r.PathValue("object"))
	}
	ch, err := charm.ReadArchive(body)
	if err != nil {
		return url, state.BadRequest.Errorf("invalid charm archive: %v", err)
	}
	return state.Get(c.model, func(s *state.State) (value.CharmURL, error) { return s.AddLocalCharm(url, ch), nil })
}

type uploadResult struct {
	failure
	Resource *resource `json:"resource,omitempty"`
}

func (c *caller) putResource(_ http.ResponseWriter, r *http.Request, body []byte) (any, error) {
	uploaded, err := c.uploadResource(r, body)
	if err != nil {
		return uploadResult{failure: failed(err)}, err
	}
	return uploadResult{Resource: new(resourceOf(&uploaded))}, nil
}

func (c *caller) uploadResource(r *http.Request, body []byte) (state.Resource, error) {
	if err := c.admit(changes); err != nil {
		return state.Resource{}, err
	}
	sum := sha512.Sum384(body)
	filename, err := filenameOf(r)
	switch kind := r.Header.Get("Content-Type"); {
	case err != nil:
		return state.Resource{}, state.BadRequest.Errorf("badly formatted Content-Disposition: %v", err)
	case kind != "application/octet-stream":
		return state.Resource{}, state.BadRequest.Errorf("unsupported content type %q", kind)
	case r.ContentLength < 0:
		return state.Resource{}, state.BadRequest.Errorf("invalid size: the request has no Content-Length")
	case r.Header.Get("Content-Sha384") != hex.EncodeToString(sum[:]):
		return state.Resource{}, state.BadRequest.Errorf("hash mismatch")
	}
	return state.Get(c.model, func(s *state.State) (state.Resource, error) {
		return s.UploadResource(state.Upload{
			Application: r.PathValue("application"), Name: r.PathValue("name"), PendingID: r.URL.Query().Get("pendingid"),
			Filename: filename, Fingerprint: sum[:], Size: r.ContentLength, Username: c.user.Name,
		})
	})
}

func filenameOf(r *http.Request) (string, error) {
	_, params, err := mime.ParseMediaType(r.Header.Get("Content-Disposition"))
	if err != nil {
		return "", err
	}
	encoded, ok := params["filename"]
	if !ok {
		return "", errors.New("missing filename")
	}
	return new(mime.WordDecoder).DecodeHeader(encoded)
}

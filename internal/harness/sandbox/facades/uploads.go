package facades

import (
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// An upload handles the body of an HTTPS request from a user who may write.
type upload func(c *caller, w http.ResponseWriter, r *http.Request, body []byte) (reply any, err error)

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
			Filename: filename, Fingerprint: sum[:], Content: body, Username: c.user.Name,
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

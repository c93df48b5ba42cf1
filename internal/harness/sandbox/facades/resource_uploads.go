package facades

import (
	"bytes"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

type uploadResult struct {
	failure
	Resource *resource `json:"resource,omitempty"`
}

func (c *caller) putResource(_ http.ResponseWriter, r *http.Request) (any, error) {
	uploaded, err := c.uploadResource(r)
	if err != nil {
		return uploadResult{failure: failed(err)}, err
	}
	return uploadResult{Resource: new(resourceOf(&uploaded))}, nil
}

func (c *caller) uploadResource(r *http.Request) (state.Resource, error) {
	if err := c.admit(changes); err != nil {
		return state.Resource{}, err
	}
	u, err := parseUpload(r)
	if err != nil {
		return state.Resource{}, err
	}
	u.Username = c.user.Name
	if err := c.receive(&u, r.Body); err != nil {
		return state.Resource{}, err
	}
	return state.Get(c.model, func(s *state.State) (state.Resource, error) { return s.UploadResource(u) })
}

// parseUpload takes a request with no Content-Length to be empty. Read in Juju's source.
func parseUpload(r *http.Request) (state.Upload, error) {
	if kind := r.Header.Get("Content-Type"); kind != "application/octet-stream" {
		return state.Upload{}, state.BadRequest.Errorf("unsupported content type %q", kind)
	}
	stated := r.Header.Get("Content-Sha384")
	fingerprint, err := hex.DecodeString(stated)
	if err != nil || len(fingerprint) != sha512.Size384 {
		return state.Upload{}, state.BadRequest.Errorf("invalid fingerprint %q", stated)
	}
	filename, err := filenameOf(r)
	if err != nil {
		return state.Upload{}, state.BadRequest.Errorf("badly formatted Content-Disposition: %v", err)
	}
	return state.Upload{
		Application: r.PathValue("application"), Name: r.PathValue("name"), PendingID: r.URL.Query().Get("pendingid"),
		Filename: filename, Fingerprint: fingerprint, Size: max(r.ContentLength, 0),
	}, nil
}

// receive hashes a body as it comes, and keeps only its start. Juju 4's words for a
// mismatch were read in its reference. Juju 3's are assumed.
func (c *caller) receive(u *state.Upload, body io.Reader) (err error) {
	hash := sha512.New384()
	if u.Content, err = io.ReadAll(io.LimitReader(io.TeeReader(body, hash), state.MaxKeptFile)); err != nil {
		return err
	}
	rest, err := io.Copy(hash, body)
	if err != nil {
		return err
	}
	const unexpected = "downloading resource body: downloaded resource has unexpected"
	juju3 := errors.New("hash mismatch")
	switch size, sum := int64(len(u.Content))+rest, hash.Sum(nil); {
	case size != u.Size:
		u.Mismatch = c.model.Rules.Wording(juju3, fmt.Errorf("%s size: got %d, expected %d", unexpected, size, u.Size))
	case !bytes.Equal(sum, u.Fingerprint):
		u.Mismatch = c.model.Rules.Wording(juju3, fmt.Errorf(`%s hash: got "%x", expected "%x"`, unexpected, sum, u.Fingerprint))
	}
	return nil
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

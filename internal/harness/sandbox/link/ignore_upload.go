package link

import (
	"crypto/sha512"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// An uploadPretence makes the reply to an upload, and may add to its header.
type uploadPretence func(reply http.Header, req *http.Request) (fields, error)

// uploadPretences has each upload that the sandbox serves.
var uploadPretences = map[Call]uploadPretence{
	"HTTP.POST charms":   postedCharm,
	"HTTP.PUT charms":    putCharm,
	"HTTP.PUT resources": putResource,
}

func (pretend uploadPretence) answer(w http.ResponseWriter, req *http.Request) {
	reply, err := pretend(w.Header(), req)
	if err != nil {
		refuseHTTP(w, req, &Failure{Message: err.Error()})
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // A client that has gone needs no answer.
}

func putCharm(reply http.Header, req *http.Request) (fields, error) {
	url := req.Header.Get("Juju-Curl")
	reply.Set("Juju-Curl", url)
	_, err := io.Copy(io.Discard, req.Body)
	return fields{"charm-url": url}, err
}

func postedCharm(_ http.Header, req *http.Request) (fields, error) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	ch, err := charm.ReadArchive(body)
	if err != nil {
		return nil, err
	}
	url := value.CharmURL{Schema: value.LocalSchema, Series: req.URL.Query().Get("series"), Name: ch.Meta.Name, Revision: ch.Revision}
	return fields{"charm-url": url.String()}, nil
}

// putResource cannot know the resource's type or path, and calls it a file of its own name.
func putResource(_ http.Header, req *http.Request) (fields, error) {
	// The path ends in APPLICATION/resources/NAME.
	name, application := path.Base(req.URL.Path), path.Base(path.Join(req.URL.Path, "../.."))
	hash := sha512.New384()
	size, err := io.Copy(hash, req.Body)
	if err != nil {
		return nil, err
	}
	return fields{"resource": fields{
		"id": application + "/" + name, "pending-id": req.URL.Query().Get("pendingid"), "application": application,
		"name": name, "type": charm.FileResource, "path": name, "origin": "upload", "revision": 0,
		"fingerprint": hash.Sum(nil), "size": size, "username": "", "timestamp": time.Now().UTC(),
	}}, nil
}

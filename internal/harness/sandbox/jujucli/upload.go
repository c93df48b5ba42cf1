package jujucli

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// addLocalCharm uploads a charm's directory or archive.
func (c *client) addLocalCharm(path string, wanted origin) (addedCharm, error) {
	if filepath.Ext(path) == ".yaml" {
		return addedCharm{}, errBundle
	}
	archive, err := pack(path)
	if err != nil {
		return addedCharm{}, err
	}
	ch, err := charm.ReadArchive(archive)
	if err != nil {
		return addedCharm{}, fmt.Errorf("cannot read charm %s: %w", path, err)
	}
	if wanted.Base == (base{}) {
		var supported []base
		for _, b := range ch.Bases() {
			supported = append(supported, wireBase(b))
		}
		wanted.Base = chooseBase(supported)
	}
	url, err := c.uploadCharm(ch, archive)
	if err != nil {
		return addedCharm{}, fmt.Errorf("cannot upload charm %s: %w", path, err)
	}
	return addedCharm{url, origin{Source: "local", Architecture: wanted.Architecture, Base: wanted.Base}}, nil
}

// pack zips a directory, and takes a file to be an archive already.
func pack(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return os.ReadFile(path)
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if err := w.AddFS(os.DirFS(path)); err != nil {
		return nil, err
	}
	err := w.Close()
	return archive.Bytes(), err
}

// errNoRoute is a controller's answer to a kind of upload that it does not have.
var errNoRoute = errors.New("the controller does not take this upload")

// uploadCharm returns the URL that the controller gives the charm. As Juju does, it
// falls back on the POST of releases before 3.4.
func (c *client) uploadCharm(ch *charm.Charm, archive []byte) (string, error) {
	hash := fmt.Sprintf("%x", sha256.Sum256(archive))
	url, err := c.sendCharm(http.MethodPut, fmt.Sprintf("/%s/charms/%s-%s", c.modelTag(), ch.Meta.Name, hash[:7]), ch, archive)
	if errors.Is(err, errNoRoute) {
		return c.sendCharm(http.MethodPost, fmt.Sprintf("/model/%s/charms?schema=local&revision=%d&series=", c.modelUUID, ch.Revision), ch, archive)
	}
	return url, err
}

func (c *client) sendCharm(method, path string, ch *charm.Charm, archive []byte) (string, error) {
	request, err := http.NewRequest(method, "https://"+c.model.url.Host+path, bytes.NewReader(archive))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/zip")
	request.Header.Set("Juju-Curl", value.CharmURL{Schema: value.LocalSchema, Name: ch.Meta.Name, Revision: ch.Revision}.String())
	if err := c.model.login.authenticate(request); err != nil {
		return "", err
	}

	transport := &http.Transport{TLSClientConfig: c.model.tls, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch status := response.StatusCode; {
	case err != nil:
		return "", err
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "", fmt.Errorf("%w: %s", errNoRoute, bytes.TrimSpace(body))
	case status != http.StatusOK:
		return "", fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(body))
	}
	var reply struct {
		URL string `json:"charm-url"`
	}
	err = json.Unmarshal(body, &reply)
	return reply.URL, err
}

// authenticate gives an HTTP request the credentials of a login.
func (l loginRequest) authenticate(request *http.Request) error {
	request.SetBasicAuth(l.AuthTag, l.Credentials)
	for i, macaroons := range l.Macaroons {
		data, err := json.Marshal(macaroons)
		if err != nil {
			return err
		}
		request.AddCookie(&http.Cookie{Name: fmt.Sprint("macaroon-", i), Value: base64.StdEncoding.EncodeToString(data)})
	}
	return nil
}

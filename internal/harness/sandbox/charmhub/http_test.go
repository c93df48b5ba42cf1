package charmhub

import (
	"archive/zip"
	"bytes"
	"crypto/sha512"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

var noble = []value.Base{value.Ubuntu("24.04")}

func get(c *Catalogue, url string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	c.Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, url, nil))
	if reply.Code == http.StatusFound {
		return get(c, reply.Header().Get("Location"))
	}
	return reply
}

// download returns what the stable channel holds of db for an architecture.
func download(t *testing.T, c *Catalogue, arch string) (transport.RefreshEntity, fs.FS) {
	t.Helper()
	result, failure := c.answer(query{name: "db", base: transport.Base{Name: "ubuntu", Channel: "24.04", Architecture: arch}})
	if failure != nil {
		t.Fatal(failure)
	}
	data := get(c, result.Entity.Download.URL).Body.Bytes()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return result.Entity, archive
}

func TestStandInIsBuiltForEachArchitecture(t *testing.T) {
	c := NewCatalogue("http://127.0.0.1")
	for _, config := range []string{"", "options: {}"} {
		if _, err := c.PublishCharm(Charm{Metadata: metadata, Config: config, StandIn: true, Bases: noble, Architectures: []string{"amd64", "arm64"}}); err != nil {
			t.Fatal(err)
		}
	}
	for arch, revision := range map[string]int{"amd64": 2, "arm64": 100_002} {
		entity, archive := download(t, c, arch)
		ch, err := charm.Read(archive)
		if err != nil {
			t.Fatal(err)
		}
		bases := ch.Manifest.Bases
		if entity.Revision != revision || len(bases) != 1 || !slices.Equal(bases[0].Architectures, []string{arch}) {
			t.Errorf("%s: got revision %d for %v, want revision %d for it alone", arch, entity.Revision, bases, revision)
		}
	}
}

func TestCodeAndResourcesAreServed(t *testing.T) {
	c := NewCatalogue("http://127.0.0.1")
	if _, err := c.PublishCharm(Charm{
		Metadata: "{name: db, summary: s, description: d, resources: {data: {type: file, filename: data}}}",
		Code:     fstest.MapFS{"dispatch": {Data: []byte("#!/bin/sh\n"), Mode: 0o755}},
		Bases:    noble, Architectures: []string{"amd64"}, Resources: map[string]int{"data": 3},
	}); err != nil {
		t.Fatal(err)
	}
	entity, archive := download(t, c, "amd64")
	if _, err := fs.Stat(archive, "dispatch"); err != nil {
		t.Errorf("the archive has no code: %v", err)
	}
	resource := entity.Resources[0].Download
	content := get(c, resource.URL).Body.Bytes()
	if string(content) != "db/data-3\n" || fmt.Sprintf("%x", sha512.Sum384(content)) != resource.HashSHA384 {
		t.Errorf("the resource holds %q, want db/data-3 and the stated hash", content)
	}
	if code := get(c, "/download/db/file/4_data").Code; code != http.StatusNotFound {
		t.Errorf("an unpublished resource gave status %d", code)
	}
}

func TestControllerOnlyRefusesAClientsLookUpAtOnce(t *testing.T) {
	c := NewCatalogue("http://127.0.0.1")
	lookUp := func(agent string, want int) {
		t.Helper()
		req := httptest.NewRequest(http.MethodPost, "/v2/charms/refresh", strings.NewReader("{}"))
		req.Header.Set("User-Agent", agent)
		reply := httptest.NewRecorder()
		c.Handler().ServeHTTP(reply, req)
		if reply.Code != want {
			t.Errorf("%s got status %d, want %d", agent, reply.Code, want)
		}
	}
	c.ChangeFaults(func(f *Faults) { f.ControllerOnly = true })
	lookUp("client", http.StatusForbidden)
	lookUp(transport.ControllerAgent, http.StatusOK)
	c.ChangeFaults(func(f *Faults) { f.ControllerOnly = false })
	lookUp("client", http.StatusOK)
}

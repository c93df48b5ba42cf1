package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
)

var charmWithResources = map[string]string{"db/metadata.yaml": `
name: db
resources:
  blob: {filename: blob.tgz}
  empty: {filename: empty}
  img: {type: oci-image}
  ../x: {filename: ../y}
  a/b_c: {filename: a/b}`}

// A hubClient talks to a session's catalogue with no controller.
type hubClient struct {
	*shell
	url string
}

func (sh *shell) hub() hubClient { return hubClient{sh, sh.run("sandbox charmhub --url")} }

type hubReply struct {
	status     int
	retryAfter string
	body       []byte
}

// request returns as much of the reply as came.
func (h hubClient) request(ctx context.Context, method, url, body string) (hubReply, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return hubReply{}, err
	}
	resp, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(req)
	if err != nil {
		return hubReply{}, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return hubReply{resp.StatusCode, resp.Header.Get("Retry-After"), data}, err
}

func (h hubClient) get(url string) (hubReply, error) {
	return h.request(h.Context(), http.MethodGet, url, "")
}

func (h hubClient) decode(method, url, body string, into any) {
	h.Helper()
	reply, err := h.request(h.Context(), method, url, body)
	if err := errors.Join(err, json.Unmarshal(reply.body, into)); err != nil {
		h.Fatalf("%s: %v: %s", url, err, reply.body)
	}
}

const onNoble = `"channel":"stable","base":{"name":"ubuntu","channel":"24.04","architecture":"amd64"}`

func (h hubClient) lookUp(name, selector string) transport.RefreshEntity {
	h.Helper()
	var reply transport.RefreshResponses
	const request = `{"context":[],"actions":[{"action":"download","instance-key":"1","name":%q,%s}],"fields":["download","resources"]}`
	h.decode(http.MethodPost, h.url+"/v2/charms/refresh", fmt.Sprintf(request, name, selector), &reply)
	if len(reply.Results) != 1 || reply.Results[0].Error != nil {
		h.Fatalf("%s %s: got %+v", name, selector, reply)
	}
	return reply.Results[0].Entity
}

// fetch returns a download, which must be as it is listed.
func (h hubClient) fetch(listed transport.Download) []byte {
	h.Helper()
	reply, err := h.get(listed.URL)
	got := transport.Download{URL: listed.URL, Size: int64(len(reply.body)), HashSHA256: fmt.Sprintf("%x", sha256.Sum256(reply.body))}
	if listed.HashSHA384 != "" {
		got.HashSHA384 = fmt.Sprintf("%x", sha512.Sum384(reply.body))
	}
	if err != nil || got != listed {
		h.Fatalf("got %+v and %v, want %+v", got, err, listed)
	}
	return reply.body
}

func TestEveryDownloadIsAsListed(t *testing.T) {
	h := newShell(t, charmWithResources).hub()
	h.run("sandbox publish-charm db --resource blob=2 --resource-size blob=200K --resource-size empty=0 --padding 1M")
	entity := h.lookUp("db", onNoble)
	if size := len(h.fetch(entity.Download)); size < 1<<20 {
		t.Errorf("the padded archive has %d bytes", size)
	}
	contents := map[string]string{}
	for _, r := range entity.Resources {
		contents[r.Name] = string(h.fetch(r.Download))
	}
	if len(contents["blob"]) != 200<<10 || contents["empty"] != "" || contents["../x"] != "db/../x-1\n" || contents["a/b_c"] != "db/a/b_c-1\n" {
		t.Errorf("got the resources %.40q", contents)
	}
	var image struct{ ImageName, Username, Password string }
	if err := json.Unmarshal([]byte(contents["img"]), &image); err != nil || !strings.Contains(image.ImageName, "/img@sha256:") || image.Password != "registry-token-secret" {
		t.Errorf("got the image %s: %v", contents["img"], err)
	}
	if got := h.run("sandbox charmhub --requests --downloads"); got != "7 5" {
		t.Errorf("got %s requests and downloads, want 7 5", got)
	}

	seen := map[string]bool{}
	for _, name := range []string{"blob", "img", "../x"} {
		var list transport.ResourcesResponse
		h.decode(http.MethodGet, h.url+"/v2/charms/resources/db/"+url.PathEscape(name)+"/revisions", "", &list)
		for _, r := range list.Revisions {
			seen[string(h.fetch(r.Download))] = true
		}
	}
	if len(seen) != 7 {
		t.Errorf("the listed revisions have %d contents, want 7", len(seen))
	}
	h.expectFailure("sandbox publish-charm db --resource-size img=1", `no file resource "img"`)
	h.expectFailure("sandbox publish-charm db --padding 1T", "is not a size")
}

func TestARevisionHasItsOwnArchiveAndOnlyPinnedResources(t *testing.T) {
	h := newShell(t, charmWithResources).hub()
	h.run("sandbox publish-charm db", "sandbox publish-charm db --resource img=5")
	first, second := h.lookUp("db", `"revision":1`), h.lookUp("db", `"revision":2,"resource-revisions":[{"name":"img","revision":3}]`)
	if len(first.Resources) != 0 || len(second.Resources) != 1 || second.Resources[0].Revision != 3 {
		t.Errorf("got the resources %v and %v", first.Resources, second.Resources)
	}
	if bytes.Equal(h.fetch(first.Download), h.fetch(second.Download)) {
		t.Error("two revisions have the same archive")
	}
}

func TestCharmhubRefusesAndGoesOff(t *testing.T) {
	h := newShell(t, charmWithResources).hub()
	h.run("sandbox publish-charm db")
	archive := h.lookUp("db", onNoble).Download
	for flags, want := range map[string]string{
		"--fail 1": "503 ", "--fail 1 --retry-now": "503 0", "--fail 1 --status 429 --retry-after 7": "429 7",
		"--fail-downloads 1": "503 ", "--fail-downloads 1 --status 429 --retry-after 2": "429 2",
	} {
		h.run("sandbox charmhub " + flags)
		if strings.Contains(flags, "downloads") {
			h.lookUp("db", onNoble)
		}
		reply, err := h.get(archive.URL)
		if got := fmt.Sprint(reply.status, " ", reply.retryAfter); err != nil || got != want {
			t.Errorf("%s: got %q and %v, want %q", flags, got, err, want)
		}
	}
	h.expectFailure("sandbox charmhub --status 429", "need --fail")
	h.run("sandbox charmhub --off")
	if _, err := h.get(archive.URL); err == nil {
		t.Error("a download worked while Charmhub was off")
	}
	h.expectFailure("juju deploy db", "/v2/charms/refresh")
	if got := h.run("sandbox charmhub --on --downloads"); got != "0" {
		t.Errorf("%s downloads have begun, want 0", got)
	}
	h.fetch(archive)
	h.run("juju deploy db")
}

func TestDownloadsAreCutStalledCorruptedAndSlowed(t *testing.T) {
	h := newShell(t, charmWithResources).hub()
	h.run("sandbox publish-charm db --padding 100K")
	archive := h.lookUp("db", onNoble).Download
	whole := h.fetch(archive)
	half := whole[:len(whole)/2]

	h.run("sandbox charmhub --cut 1 --stall 1 --corrupt 1")
	if reply, err := h.get(archive.URL); !errors.Is(err, io.ErrUnexpectedEOF) || !bytes.Equal(reply.body, half) {
		t.Errorf("a cut download gave %d bytes and %v", len(reply.body), err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	if reply, err := h.request(ctx, http.MethodGet, archive.URL, ""); !errors.Is(err, context.DeadlineExceeded) || !bytes.Equal(reply.body, half) {
		t.Errorf("a stalled download gave %d bytes and %v", len(reply.body), err)
	}
	if reply, err := h.get(archive.URL); err != nil || len(reply.body) != len(whole) || bytes.Equal(reply.body, whole) {
		t.Errorf("a corrupt download gave %d bytes and %v, or the right bytes", len(reply.body), err)
	}

	h.run("sandbox charmhub --rate 400K")
	start := time.Now()
	h.fetch(archive)
	if took := time.Since(start); took < 250*time.Millisecond {
		t.Errorf("100K at 400K a second took %v", took)
	}
}

package rpc

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func smallUpload() Upload {
	return Upload{Method: http.MethodPut, Path: "model-1234/charms/db", Body: strings.NewReader("zip"), Size: 3}
}

func TestUploadLogsInAsTheConnectionDid(t *testing.T) {
	t.Parallel()
	f := serve(t, welcome, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		fmt.Fprintf(w, "%s %d %s:%s %s", r.URL.Path, r.ContentLength, user, password, r.Header.Get("Cookie"))
	})
	for want, login := range map[string]Login{
		"/model-1234/charms/db 3 user-admin:hunter2 ":             admin(),
		"/model-1234/charms/db 3 user-admin: macaroon-0=W3t9XQ==": &LocalLogin{User: "admin", Stored: stored("[{}]")},
		"/model-1234/charms/db 3 : macaroon-0=W3t9XQ==":           &ExternalLogin{Stored: stored("[{}]")},
		"/model-1234/charms/db 3 :token ":                         &SessionLogin{Stored: func() (string, error) { return "token", nil }},
		"/model-1234/charms/db 3 id:secret ":                      ServiceLogin{ID: "id", Secret: "secret"},
	} {
		receipt, err := f.open(t, login).Upload(t.Context(), smallUpload())
		if err != nil || string(receipt.Body) != want {
			t.Errorf("got %q, %v, want %q", receipt.Body, err, want)
		}
	}
}

func TestEveryShapeOfRefusedUploadIsRead(t *testing.T) {
	t.Parallel()
	coded := Refusal{Message: "no", Code: "not valid"}
	for body, want := range map[string]Refusal{
		`{"error": "no", "error-code": "not valid"}`:        coded,
		`{"error": {"message": "no", "code": "not valid"}}`: coded,
		`{"message": "no", "code": "not valid"}`:            coded,
		"no\n":                                              {Message: "no"},
		"":                                                  {Message: "Bad Request"},
	} {
		want.Call, want.Status = UploadCall, http.StatusBadRequest
		got, _ := errors.AsType[*Refusal](httpRefusal(UploadCall, http.StatusBadRequest, []byte(body)))
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", body, diff)
		}
	}
}

func TestUploadThatIsRefusedUnreadIsNotSent(t *testing.T) {
	t.Parallel()
	body := strings.NewReader(strings.Repeat("x", 1<<20))
	upload := Upload{Method: http.MethodPut, Path: "absent", Body: body, Size: body.Size()}
	_, err := serve(t, welcome, http.NotFound).open(t, admin()).Upload(t.Context(), upload)
	if !is[*Refusal](err) || int64(body.Len()) != body.Size() {
		t.Errorf("got %v, with %d bytes unsent", err, body.Len())
	}
}

func TestUploadFollowsNoRedirect(t *testing.T) {
	t.Parallel()
	f := serve(t, welcome, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/elsewhere" {
			http.Redirect(w, r, "/elsewhere", http.StatusFound)
		}
	})
	if _, err := f.open(t, admin()).Upload(t.Context(), smallUpload()); !is[*Refusal](err) {
		t.Errorf("got %v", err)
	}
}

func TestUploadEndsWithItsConnection(t *testing.T) {
	t.Parallel()
	arrived := make(chan struct{})
	f := serve(t, welcome, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice that its client has gone.
		close(arrived)
		<-r.Context().Done()
	})
	conn := f.open(t, admin())
	go func() {
		<-arrived
		conn.Close()
	}()
	if _, err := conn.Upload(t.Context(), smallUpload()); !is[*ReplyLost](err) {
		t.Errorf("got %v", err)
	}
}

func TestDownloadTellsAFullDiskFromALostConnection(t *testing.T) {
	t.Parallel()
	conn := serve(t, welcome, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "8")
		fmt.Fprint(w, "half")
	}).open(t, admin())
	if err := conn.Download(t.Context(), "file", io.Discard); !is[*ReplyLost](err) {
		t.Errorf("cut short: got %v", err)
	}
	full := errors.New("no space left on device")
	reader, writer := io.Pipe()
	reader.CloseWithError(full)
	if err := conn.Download(t.Context(), "file", writer); !errors.Is(err, full) || is[*ReplyLost](err) {
		t.Errorf("not written: got %v", err)
	}
}

package link

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httputil"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
)

// serveHTTP carries everything but RPC: uploads and downloads.
func (l *Link) serveHTTP(w http.ResponseWriter, req *http.Request) {
	call := Call("HTTP." + req.Method + " " + subjectOf(req.URL.Path))
	f := l.begin(call, l.targetOf(req))
	end := sync.OnceFunc(func() { l.end(call) })
	defer end()
	if f != nil && f.failure != nil {
		refuseHTTP(w, req, f.failure)
		return
	}
	if f != nil && f.ignore && call.Ignorable() {
		uploadPretences[call].answer(w, req)
		return
	}
	proxy := httputil.ReverseProxy{
		Transport: l.transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "https", l.config.Upstream
		},
		ModifyResponse: func(resp *http.Response) error {
			end()
			suffer(w, req, f, resp)
			return nil
		},
	}
	proxy.ServeHTTP(w, req)
}

// suffer applies a fault to a response that is about to be passed on.
func suffer(w http.ResponseWriter, req *http.Request, f *fault, resp *http.Response) {
	switch {
	case f == nil:
	case f.lose:
		if f.midway && req.Method == http.MethodGet {
			sendHalf(w, resp)
		}
		_ = resp.Body.Close()
		panic(http.ErrAbortHandler) // This is how net/http drops a connection.
	case f.hold != nil:
		f.hold.keep(req.Context().Done())
	}
}

// sendHalf passes on a response's header and the first half of its body. It sends
// nothing of an empty one, which would then be whole.
func sendHalf(w http.ResponseWriter, resp *http.Response) {
	if resp.ContentLength <= 0 {
		return
	}
	maps.Copy(w.Header(), resp.Header)
	w.WriteHeader(resp.StatusCode)
	// The connection is about to drop anyway.
	_, _ = io.CopyN(w, resp.Body, resp.ContentLength/2)
	_ = http.NewResponseController(w).Flush()
}

func refuseHTTP(w http.ResponseWriter, req *http.Request, failure *Failure) {
	// A client that is still sending would see a reset, not the answer.
	_, _ = io.Copy(io.Discard, req.Body)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusInternalServerError)
	var body any = struct {
		Error apiserver.Error `json:"error"`
	}{apiserver.Error{Message: failure.Message, Code: failure.Code}}
	if subjectOf(req.URL.Path) == "charms" {
		body = struct {
			Error string `json:"error"`
			Code  string `json:"error-code,omitempty"`
		}{failure.Message, failure.Code}
	}
	_ = json.NewEncoder(w).Encode(body)
}

// subjectOf names what a URL path is about, leaving out the particulars.
func subjectOf(urlPath string) string {
	segments := strings.Split(urlPath, "/")
	for _, subject := range []string{"resources", "charms", "tools", "auth"} {
		if slices.Contains(segments, subject) {
			return subject
		}
	}
	return path.Base(urlPath)
}

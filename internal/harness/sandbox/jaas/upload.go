package jaas

import (
	"io"
	"net/http"
	"net/http/httputil"
	"strings"
)

// serveUpload serves downloads too. It takes only basic authentication, in which an
// empty name marks a session token. It refuses in plain text. Read in JIMM's source.
func (f *Front) serveUpload(w http.ResponseWriter, r *http.Request) {
	name, secret, given := r.BasicAuth()
	p := f.checkSessionToken(secret)
	if name != "" {
		p = f.checkClientCredentials(name, secret)
	}
	p.kind = p.kind.Upload()
	switch {
	case !given:
		f.record(p, false)
		http.Error(w, "authentication missing", http.StatusUnauthorized)
	case p.err != nil:
		f.record(p, false)
		http.Error(w, "error authenticating the user", http.StatusUnauthorized)
	default:
		f.relayUpload(w, r, p)
	}
}

// relayUpload leaves it to the controller to say who may write.
func (f *Front) relayUpload(w http.ResponseWriter, r *http.Request, p proof) {
	proxy := httputil.ReverseProxy{
		Transport: &http.Transport{TLSClientConfig: f.upstream.TLS, DisableKeepAlives: true},
		// What came of a download that is cut must reach the client.
		FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = "https", f.upstream.Addr
			r.Out.Header.Set("Authorization", "Bearer "+p.account.Token)
		},
		ModifyResponse: func(resp *http.Response) error {
			f.record(p, resp.StatusCode != http.StatusForbidden)
			if resp.StatusCode != http.StatusForbidden {
				return nil
			}
			err := resp.Body.Close()
			resp.Body = io.NopCloser(strings.NewReader("no access to the resource"))
			resp.Header.Del("Content-Length")
			return err
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) {
			panic(http.ErrAbortHandler) // The connection behind dropped, so this one does.
		},
	}
	proxy.ServeHTTP(w, r)
}

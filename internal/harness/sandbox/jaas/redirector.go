package jaas

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/certs"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Redirector is the old JAAS, which answered for the controller but sent clients
// on to a model's own controller. Read in JIMM's source of that time.
type Redirector struct {
	server
	target apiserver.Redirect
}

// StartRedirector starts a redirector under authority. caCert is the upstream's.
func StartRedirector(authority *certs.Authority, upstream Upstream, caCert string) (*Redirector, error) {
	servers, err := apiserver.Servers(upstream.Addr, "public")
	if err != nil {
		return nil, err
	}
	d := &Redirector{target: apiserver.Redirect{Servers: servers, CACert: caCert}}
	mux := http.NewServeMux()
	d.handleRPC(mux, func(_ *http.Request, r relay) {
		r.run(func(call message) { d.request(r, call) }, func(reply message) { d.reply(r, reply) })
	})
	return d, d.start(authority, upstream, mux)
}

// Endpoint is the redirector's address.
func (d *Redirector) Endpoint() string { return d.addr }

func (d *Redirector) request(r relay, call message) {
	admin := call.Facade == "Admin" && call.Version == 3
	switch {
	case admin && call.Method == "RedirectInfo" && r.onModel:
		r.client.answer(call.ID, d.target)
	case admin && call.Method == "RedirectInfo":
		r.client.refuse(call.ID, errors.New("not redirected"))
	case admin && call.Method == "Login" && r.onModel:
		r.client.refuse(call.ID, apiserver.Errorf(apiserver.RedirectCode, "redirection required"))
	case r.onModel:
		r.client.refuse(call.ID, unknownCall(call))
	default:
		r.controller.forward(call)
	}
}

// reply makes the result of a login look like the redirector's own.
func (d *Redirector) reply(r relay, reply message) {
	var result object
	if json.Unmarshal(reply.Response, &result) != nil || result["user-info"] == nil {
		r.client.forward(reply)
		return
	}
	delete(result, "servers")
	result["controller-tag"] = value.ControllerKind.Tag(d.uuid)
	r.client.answer(reply.ID, result)
}

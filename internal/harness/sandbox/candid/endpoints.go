package candid

import (
	"cmp"
	"fmt"
	"net/http"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
)

// The endpoints were read in the source of Candid and of macaroon-bakery.

const tokenKind = "macaroon"

// discharge takes a token as proof of who the user is, or else the cookies.
func (p *Provider) discharge(w http.ResponseWriter, r *http.Request) (any, error) {
	id, c, err := p.requestedCaveat(r)
	if err != nil {
		return nil, err
	}
	token, err := requestToken(r)
	if err != nil {
		return nil, err
	}
	logins := bakery.RequestMacaroons(r)
	if token != nil {
		logins = []macaroon.Slice{token}
	}
	user, err := p.oven.Verify(logins)
	if err != nil {
		return nil, p.interactionRequired(cmp.Or(bakery.Claimed(logins), c.expected), err)
	}
	if token != nil {
		cookie, err := identityCookie(token)
		if err != nil {
			return nil, err
		}
		http.SetCookie(w, cookie)
	}
	m, err := c.Discharge(id, user)
	return struct{ Macaroon bakery.Macaroon }{m}, err
}

// requestedCaveat takes the ID as the payload if none was sent.
func (p *Provider) requestedCaveat(r *http.Request) (id []byte, c caveat, err error) {
	if id, err = binaryField(r, "id"); err != nil {
		return nil, c, fmt.Errorf("bad caveat id: %w", err)
	}
	payload, err := macaroon.Base64Decode([]byte(r.FormValue("caveat64")))
	if err != nil {
		return nil, c, fmt.Errorf("bad base64-encoded caveat: %w", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c, known := p.caveats[cmp.Or(string(payload), string(id))]
	switch {
	case !known && len(payload) == 0:
		return nil, c, fmt.Errorf("cannot discharge: caveat id payload not provided for caveat id %q", id)
	case !known:
		return nil, c, fmt.Errorf("cannot discharge: cannot decode caveat %q", payload)
	}
	return id, c, nil
}

// requestToken returns nil if the request has none.
func requestToken(r *http.Request) (macaroon.Slice, error) {
	data, err := binaryField(r, "token")
	if err != nil {
		return nil, fmt.Errorf("bad discharge token: %w", err)
	}
	kind := r.FormValue("token-kind")
	if len(data) == 0 && kind == "" {
		return nil, nil
	}
	m := new(macaroon.Macaroon)
	if kind != tokenKind || m.UnmarshalBinary(data) != nil {
		return nil, &failure{Code: badRequest, Message: "cannot discharge: invalid token"}
	}
	return macaroon.Slice{m}, nil
}

// binaryField reads a form's NAME64, or else its NAME.
func binaryField(r *http.Request, name string) ([]byte, error) {
	if encoded := r.FormValue(name + "64"); encoded != "" {
		return macaroon.Base64Decode([]byte(encoded))
	}
	return []byte(r.FormValue(name)), nil
}

// interactionRequired also offers Candid's method for agents, which is not served.
func (p *Provider) interactionRequired(user string, cause error) error {
	v := p.NewVisit(user)
	return &failure{
		Code:    interactionRequired,
		Message: "cannot discharge: " + cause.Error(),
		Info: &failureInfo{InteractionMethods: map[string]map[string]string{
			"agent":          {"login-url": p.url + "/login/agent?did=" + v.id},
			"browser-window": {"VisitURL": v.URL, "WaitTokenURL": p.url + "/wait-token?did=" + v.id},
		}},
	}
}

// login stands for all that a person does in the browser.
func (p *Provider) login(_ http.ResponseWriter, r *http.Request) (any, error) {
	v, err := p.requestedVisit(r)
	if err != nil {
		return nil, err
	}
	if v.User == "" {
		return nil, &failure{Code: forbidden, Message: `cannot tell who is logging in; use "sandbox visit"`}
	}
	v.Accept(v.User)
	return "Login successful as " + v.User, nil
}

// waitToken blocks until the visit. The code for a refusal is assumed.
func (p *Provider) waitToken(_ http.ResponseWriter, r *http.Request) (any, error) {
	v, err := p.requestedVisit(r)
	if err != nil {
		return nil, err
	}
	user, err := p.Await(r.Context(), v)
	if err != nil {
		return nil, &failure{Code: forbidden, Message: "login failed: " + err.Error()}
	}
	m, err := p.oven.Declare(user)
	if err != nil {
		return nil, err
	}
	token, err := m.MarshalBinary()
	return struct {
		Kind  string `json:"kind"`
		Token []byte `json:"token64"`
	}{tokenKind, token}, err
}

func (p *Provider) requestedVisit(r *http.Request) (*Visit, error) {
	id := r.FormValue("did")
	if id == "" {
		return nil, &failure{Code: badRequest, Message: "discharge id parameter not found"}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if v := p.visits[id]; v != nil {
		return v, nil
	}
	return nil, fmt.Errorf("rendezvous %q not found", id)
}

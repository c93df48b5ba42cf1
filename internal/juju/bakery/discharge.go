// Package bakery gets an identity provider to vouch for a user, by the protocol in
// which Juju's macaroons are discharged.
package bakery

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"gopkg.in/macaroon.v2"
)

const (
	maxReply = 1 << 20
	// maxDischarges stops providers that send a client from one to the next for ever.
	maxDischarges = 16
)

// Client asks identity providers for discharges.
type Client struct {
	// HTTP's jar holds the cookies by which a provider may know the user already.
	HTTP *http.Client
	// Visit has the user open a page. The provider tells when they are done there.
	Visit func(page *url.URL) error
}

// Discharge returns a JSON list of the macaroon and all the discharges that it needs.
func (c Client) Discharge(ctx context.Context, m *Macaroon) (json.RawMessage, error) {
	return (&errand{Client: c}).discharge(ctx, m)
}

// An errand is the work of one call of Discharge.
type errand struct {
	Client
	asked int
}

func (e *errand) discharge(ctx context.Context, first *Macaroon) (json.RawMessage, error) {
	all := macaroon.Slice{&first.M}
	for waiting := []*Macaroon{first}; len(waiting) > 0; waiting = waiting[1:] {
		for _, caveat := range waiting[0].M.Caveats() {
			if caveat.Location == "" {
				continue
			}
			discharge, err := e.dischargeCaveat(ctx, caveat, waiting[0].dataOf(caveat))
			if err != nil {
				return nil, fmt.Errorf("its identity provider at %s: %w", caveat.Location, err)
			}
			discharge.M.Bind(first.M.Signature())
			all, waiting = append(all, &discharge.M), append(waiting, discharge)
		}
	}
	return json.Marshal(all)
}

// dischargeCaveat repeats its request for as long as it can meet the provider's demands.
func (e *errand) dischargeCaveat(ctx context.Context, caveat macaroon.Caveat, data string) (*Macaroon, error) {
	provider, err := url.Parse(strings.TrimSuffix(caveat.Location, "/") + "/")
	if err != nil {
		return nil, err
	}
	form := url.Values{"id64": {base64.RawURLEncoding.EncodeToString(caveat.Id)}}
	if data != "" {
		form.Set("caveat64", data)
	}
	var proofs []json.RawMessage
	for e.asked < maxDischarges {
		e.asked++
		var reply struct{ Macaroon *Macaroon }
		err := e.exchange(ctx, http.MethodPost, provider.JoinPath("discharge"), form, proofs, &reply)
		demand, _ := errors.AsType[*refusal](err)
		switch {
		case err == nil && reply.Macaroon == nil:
			return nil, errors.New("its answer holds no macaroon")
		case demand != nil && demand.Code == "interaction required" && !form.Has("token-kind"):
			err = e.interact(ctx, provider, demand, form)
		case demand != nil && demand.Code == "macaroon discharge required" && demand.Info.Macaroon != nil:
			var proof json.RawMessage
			proof, err = e.discharge(ctx, demand.Info.Macaroon)
			proofs = append(proofs, proof)
		default:
			return reply.Macaroon, err
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("it asks for too many login steps")
}

// interact has the user log in at the provider, and adds the proof of that to the form.
func (e *errand) interact(ctx context.Context, provider *url.URL, demand *refusal, form url.Values) error {
	browser := demand.Info.InteractionMethods.Browser
	page, pageErr := provider.Parse(browser.VisitURL)
	wait, waitErr := provider.Parse(browser.WaitTokenURL)
	// A browser would open any other kind of URL with some other program.
	if browser.VisitURL == "" || cmp.Or(pageErr, waitErr) != nil || (page.Scheme != "https" && page.Scheme != "http") {
		return errors.New("it offers no web page to log in at")
	}
	if err := e.Visit(page); err != nil {
		return err
	}
	var token struct{ Kind, Token, Token64 string }
	if err := e.exchange(ctx, http.MethodGet, wait, nil, nil, &token); err != nil {
		return err
	}
	form.Set("token-kind", token.Kind)
	form.Set("token64", cmp.Or(token.Token64, base64.RawURLEncoding.EncodeToString([]byte(token.Token))))
	return nil
}

// refusal is a provider's error, which may say what would satisfy it.
type refusal struct {
	Code, Message string
	Info          struct {
		Macaroon           *Macaroon
		InteractionMethods struct {
			Browser struct{ VisitURL, WaitTokenURL string } `json:"browser-window"`
		}
	}
}

func (r *refusal) Error() string { return "it answers: " + r.Message }

func (e *errand) exchange(ctx context.Context, method string, address *url.URL, form url.Values, proofs []json.RawMessage, into any) error {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	Authorize(request, proofs)
	reply, err := e.HTTP.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		// Whoever knows the URL that is waited on can collect the token.
		err = failed.Err
	}
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	body := json.NewDecoder(io.LimitReader(reply.Body, maxReply))
	if reply.StatusCode != http.StatusOK {
		refused := &refusal{Message: reply.Status}
		_ = body.Decode(refused) // The status says all that a gateway's page would.
		return refused
	}
	if body.Decode(into) != nil {
		return errors.New("its answer cannot be understood")
	}
	return nil
}

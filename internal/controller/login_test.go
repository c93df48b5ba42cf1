package controller

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/go-macaroon-bakery/macaroon-bakery/v3/httpbakery"
	"github.com/juju/juju/api"
	"github.com/juju/juju/api/base"
	"github.com/juju/juju/rpc/params"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// expiredSession is a JAAS controller that no longer takes the client's token.
type expiredSession struct {
	base.APICaller
	calls []string
}

func (s *expiredSession) APICall(_ string, _ int, _, method string, _, _ any) error {
	s.calls = append(s.calls, method)
	if method == "LoginWithSessionToken" {
		return refusal(params.CodeSessionTokenInvalid, "token expired")
	}
	return errors.New("context deadline exceeded")
}

func TestExpiredJAASLoginWithNoTerminalSaysToLogIn(t *testing.T) {
	t.Parallel()
	opts := withoutBrowser(api.DialOpts{LoginProvider: api.NewSessionTokenLoginProvider("old", io.Discard, nil)})
	jaas := &expiredSession{}
	_, err := opts.LoginProvider.Login(t.Context(), jaas)
	wantLoginAdvice(t, err)
	if !slices.Equal(jaas.calls, []string{"LoginWithSessionToken"}) {
		t.Errorf("the login made the calls %v", jaas.calls)
	}
}

func TestExpiredBrowserLoginWithNoTerminalSaysToLogIn(t *testing.T) {
	t.Parallel()
	identity := httptest.NewServer(http.NotFoundHandler())
	defer identity.Close()
	bakery := httpbakery.NewClient()
	bakery.AddInteractor(httpbakery.WebBrowserInteractor{})
	required := &httpbakery.Error{Code: httpbakery.ErrInteractionRequired}
	httpbakery.SetWebBrowserInteraction(required, "/visit", "/wait")

	bakery = withoutBrowser(api.DialOpts{BakeryClient: bakery}).BakeryClient
	_, err := bakery.InteractionMethods[0].Interact(t.Context(), bakery, identity.URL, required)
	wantLoginAdvice(t, err)
}

func wantLoginAdvice(t *testing.T, err error) {
	t.Helper()
	err = dialError("prod", err)
	if err == nil || errors.Is(err, model.ErrDisconnected) || !strings.HasSuffix(err.Error(), "run: juju login -c prod") {
		t.Errorf("got %v, want the advice to log in", err)
	}
}

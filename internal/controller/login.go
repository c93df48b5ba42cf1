package controller

import (
	"context"
	"errors"
	"net/url"

	"github.com/go-macaroon-bakery/macaroon-bakery/v3/httpbakery"
	"github.com/juju/juju/api"
	"github.com/juju/juju/api/base"
)

var errNoTerminal = errors.New("the login has expired, and renewing it needs a terminal and a browser")

// opener returns the function with which Juju's client dials and logs in.
func opener(interactive bool) api.OpenFunc {
	return func(info *api.Info, opts api.DialOpts) (api.Connection, error) {
		// By default, Juju goes on dialling for ten minutes.
		opts.DialTimeout, opts.RetryDelay = dialTimeout, 0
		if !interactive || info.Password != "" {
			opts.Timeout = dialTimeout
		}
		if !interactive {
			opts = withoutBrowser(opts)
		}
		return api.Open(info, opts)
	}
}

// withoutBrowser makes a login that needs a browser fail at once. Otherwise it
// would wait for nobody, and time out as if the controller were unreachable.
func withoutBrowser(opts api.DialOpts) api.DialOpts {
	if opts.LoginProvider != nil {
		opts.LoginProvider = unattendedLogin{opts.LoginProvider}
	}
	if opts.BakeryClient == nil {
		return opts
	}
	bakery := *opts.BakeryClient
	bakery.InteractionMethods = nil
	for _, method := range opts.BakeryClient.InteractionMethods {
		if method.Kind() == httpbakery.WebBrowserInteractionKind {
			method = httpbakery.WebBrowserInteractor{OpenWebBrowser: func(*url.URL) error { return errNoTerminal }}
		}
		bakery.AddInteractor(method)
	}
	opts.BakeryClient = &bakery
	return opts
}

// unattendedLogin is a JAAS login that uses its session token, but does not ask for a new one.
type unattendedLogin struct{ api.LoginProvider }

func (l unattendedLogin) Login(ctx context.Context, caller base.APICaller) (*api.LoginResultParams, error) {
	return l.LoginProvider.Login(ctx, noDeviceLogin{caller})
}

type noDeviceLogin struct{ base.APICaller }

func (c noDeviceLogin) APICall(facade string, version int, id, method string, args, reply any) error {
	if method == "LoginDevice" {
		return errNoTerminal
	}
	return c.APICaller.APICall(facade, version, id, method, args, reply)
}

package store

import (
	"errors"

	"github.com/go-macaroon-bakery/macaroon-bakery/v3/httpbakery"
	"github.com/juju/juju/api"
	"github.com/juju/juju/api/authentication"
	"github.com/juju/juju/jujuclient"
	"github.com/juju/names/v5"
)

// fetchMacaroon logs in as a user would at a prompt, which leaves a macaroon
// in the store's cookie jar.
func fetchMacaroon(client jujuclient.ClientStore, login Login) error {
	jar, err := client.CookieJar(controllerName)
	if err != nil {
		return err
	}
	bakery := httpbakery.NewClient()
	bakery.Jar = jar
	bakery.AddInteractor(authentication.NewInteractor(login.Account.User, func(string) (string, error) {
		return login.Account.Password, nil
	}))
	conn, err := api.Open(&api.Info{
		Addrs:          login.Controller.APIEndpoints,
		CACert:         login.Controller.CACert,
		ControllerUUID: login.Controller.ControllerUUID,
		Tag:            names.NewUserTag(login.Account.User),
	}, api.DialOpts{BakeryClient: bakery})
	if err != nil {
		return err
	}
	return errors.Join(conn.Close(), jar.Save())
}

package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/candid"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/jaas"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// The files that add-user leaves in a store, besides Juju's own.
const (
	identityCAFile  = "identity-ca.pem"
	credentialsFile = "client-credentials.env"
)

type userOptions struct {
	access state.Access

	password   string
	noPassword bool

	external, redirect bool

	jaas, legacy bool
	idle         time.Duration
}

// A newUser is one run of add-user.
type newUser struct {
	userOptions
	name    string
	session *session
	model   *simulatedModel
	// login is the store's, which is to be filled in.
	login *store.Login
}

func addUser(flags *gnuflag.FlagSet) action {
	o := userOptions{access: state.Read}
	flags.Var(parsed(&o.access, oneOf(state.Read, state.Write, state.Admin)), "access", "")
	flags.StringVar(&o.password, "password", "", "")
	flags.BoolVar(&o.noPassword, "no-password", false, "")
	flags.BoolVar(&o.external, "external", false, "")
	flags.BoolVar(&o.redirect, "redirect", false, "")
	flags.BoolVar(&o.jaas, "jaas", false, "")
	flags.BoolVar(&o.legacy, "legacy", false, "")
	flags.DurationVar(&o.idle, "idle", 0, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		if err := o.check(); err != nil {
			return fmt.Errorf("cannot add user: %w", err)
		}
		dir := c.path(c.args[1])
		if err := store.CheckTarget(dir); err != nil {
			return err
		}
		c.newStore(dir, m, store.Account{})
		u := newUser{userOptions: o, name: c.args[0], session: c.session, model: m, login: c.store.Login}
		if err := u.add(); err != nil {
			return err
		}
		c.println(u.login.Account.User)
		return nil
	})
}

func (o userOptions) check() error {
	switch {
	case o.external && o.jaas:
		return errors.New("--external and --jaas exclude each other")
	case (o.external || o.jaas) && (o.password != "" || o.noPassword):
		return errors.New("--password and --no-password are for a local user")
	case o.redirect && !o.external:
		return errors.New("--redirect needs --external")
	case (o.legacy || o.idle != 0) && !o.jaas:
		return errors.New("--legacy and --idle need --jaas")
	}
	return nil
}

func (u newUser) add() error {
	if !u.external && !u.jaas {
		return u.addLocal()
	}
	provider, err := u.model.controller.Bakery().Provider()
	if err != nil {
		return err
	}
	u.login.Files = map[string]string{identityCAFile: provider.Authority.PEM()}
	if u.jaas {
		return u.addToJAAS(provider)
	}
	return u.addExternal(provider)
}

func (u newUser) addLocal() error {
	password := cmp.Or(u.password, rand.Text())
	name, err := u.model.controller.AddUser(u.name, password)
	if err != nil {
		return err
	}
	if err := u.grant(name); err != nil {
		return err
	}
	u.session.logins.add(addedUser{controller: u.model.controller, name: name})
	u.login.Account.User = name
	if !u.noPassword {
		u.login.Account.Password = password
		return nil
	}
	u.login.Macaroons, err = u.model.controller.Bakery().Local.Login("https://"+apiserver.ServerName+"/auth", name)
	return err
}

func (u newUser) addExternal(provider *candid.Provider) error {
	account, err := u.addAccount(u.name, "external", "")
	if err != nil {
		return err
	}
	u.session.logins.add(addedUser{controller: u.model.controller, name: account.Name, external: true})
	u.login.Account.User = account.Name
	if u.login.Macaroons, err = u.model.controller.Bakery().External.Login(provider.URL(), account.Name); err != nil {
		return err
	}
	cookie, err := provider.Cookie(account.Name)
	if err != nil {
		return err
	}
	cookie.Domain = candid.Host
	u.login.Cookies = []*http.Cookie{cookie}
	if !u.redirect {
		return nil
	}
	front, err := jaas.StartRedirector(provider.Authority, u.upstream(), u.model.controller.CACert())
	if err != nil {
		return err
	}
	u.leadTo(front)
	return nil
}

func (u newUser) addToJAAS(provider *candid.Provider) (err error) {
	config := jaas.Config{
		Upstream: u.upstream(), Provider: provider, Log: &u.session.logins.log, Idle: cmp.Or(u.idle, jaas.DefaultIdle),
		ClientID: uuid.NewString(), ClientSecret: rand.Text(),
	}
	if config.Person, err = u.addAccount(u.name, "example.com", rand.Text()); err != nil {
		return err
	}
	if config.Service, err = u.addAccount(config.ClientID, "serviceaccount", rand.Text()); err != nil {
		return err
	}
	front, err := jaas.StartFront(config)
	if err != nil {
		return err
	}
	u.leadTo(front)
	u.session.logins.add(addedUser{controller: u.model.controller, name: config.Person.Name, front: front})
	u.login.Account = store.Account{User: config.Person.Name, AccessToken: front.NewSessionToken()}
	u.login.Files[credentialsFile] = fmt.Sprintf("JUJU_CLIENT_ID=%s\nJUJU_CLIENT_SECRET=%s\n", config.ClientID, config.ClientSecret)
	if u.legacy {
		u.login.Account.Type = "oauth2-device"
	} else {
		u.login.Controller.OIDCLogin = true
	}
	return nil
}

func (u newUser) addAccount(name, domain, token string) (jaas.Account, error) {
	name, err := u.model.controller.AddExternalUser(name, domain, token)
	if err != nil {
		return jaas.Account{}, err
	}
	return jaas.Account{Name: name, Token: token}, u.grant(name)
}

// grant gives a user the model, and has the session record their logins.
func (u newUser) grant(name string) error {
	u.model.controller.AuditUser(name, &u.session.logins.log)
	return u.model.controller.Grant(name, u.model.details.UUID, u.access)
}

func (u newUser) upstream() jaas.Upstream {
	return jaas.Upstream{Addr: u.model.controller.link.Addr().String(), TLS: u.model.controller.ClientTLS()}
}

// A jaasServer is the present JAAS or the old.
type jaasServer interface {
	UUID() string
	Endpoint() string
	Close() error
}

// leadTo makes front the store's controller. Its certificate is a public one.
func (u newUser) leadTo(front jaasServer) {
	u.session.logins.own(front)
	u.login.Controller.UUID = front.UUID()
	u.login.Controller.APIEndpoints = []string{front.Endpoint()}
	u.login.Controller.CACert = ""
}

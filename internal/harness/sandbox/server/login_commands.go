package server

import (
	"context"
	"crypto/rand"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

func loginCommands() []command {
	return []command{
		{"add-user", 2, 2, addUser},
	}
}

func addUser(flags *gnuflag.FlagSet) action {
	access := state.Read
	flags.Var(parsed(&access, oneOf(state.Read, state.Write, state.Admin)), "access", "")
	noPassword := flags.Bool("no-password", false, "")
	return onModel(func(_ context.Context, c *call, m *simulatedModel) error {
		dir := c.path(c.args[1])
		if err := store.CheckTarget(dir); err != nil {
			return err
		}
		account := store.Account{Password: rand.Text()}
		var err error
		if account.User, err = c.session.controller.AddUser(c.args[0], account.Password); err != nil {
			return err
		}
		if err := c.session.controller.Grant(account.User, m.details.UUID, access); err != nil {
			return err
		}
		c.newStore(dir, m, account)
		c.println(account.User)
		if *noPassword {
			login := c.store.Login
			login.Account.Password = ""
			login.Macaroons, err = c.session.controller.Macaroons(account.User)
		}
		return err
	})
}

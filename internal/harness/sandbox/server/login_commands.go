package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/juju/gnuflag"
)

const visitTimeout = time.Minute

func loginCommands() []command {
	return []command{
		{"add-user", 2, 2, addUser},
		{"logins", 0, 0, flagless(listLogins)},
		{"expire", 0, 0, expire},
		{"visit", 0, 0, visit},
		{"migrate", 0, 0, migrate},
	}
}

func listLogins(_ context.Context, c *call) error {
	for _, attempt := range c.session.logins.log.Attempts() {
		c.println(attempt)
	}
	return nil
}

func expire(flags *gnuflag.FlagSet) action {
	identity := flags.Bool("identity", false, "")
	return func(_ context.Context, c *call) error {
		chosen := c.session.controllerOf(c.request.Model)
		bakery := chosen.Bakery()
		provider, err := bakery.Provider()
		if err != nil {
			return err
		}
		for _, user := range c.session.logins.usersOf(chosen) {
			switch {
			case user.front != nil:
				user.front.Expire()
			case user.external:
				bakery.External.Expire(user.name)
			default:
				bakery.Local.Expire(user.name)
			}
			if *identity {
				provider.Expire(user.name)
			}
		}
		return nil
	}
}

func visit(flags *gnuflag.FlagSet) action {
	deny := flags.Bool("deny", false, "")
	return func(ctx context.Context, c *call) error {
		chosen := c.session.controllerOf(c.request.Model)
		expected, fallback := c.session.logins.visitors(chosen)
		if len(expected) == 0 {
			return errors.New("cannot visit: the session has no external user and none of JAAS")
		}
		provider, err := chosen.Bakery().Provider()
		if err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, visitTimeout)
		defer cancel()
		v, err := provider.NextVisit(ctx, expected)
		switch {
		case err != nil:
			return fmt.Errorf("cannot visit: no login is waiting: %w", err)
		case *deny:
			v.Deny()
		default:
			v.Accept(cmp.Or(v.User, fallback))
		}
		return nil
	}
}

// visitors returns the users whose visits the session can make. If it has an
// external user, the last is "": fallback makes a visit that expects nobody.
func (l *logins) visitors(c *linkedController) (expected []string, fallback string) {
	for _, user := range l.usersOf(c) {
		if user.external || user.front != nil {
			expected = append(expected, user.name)
		}
		if user.external {
			fallback = user.name
		}
	}
	if fallback != "" {
		expected = append(expected, "")
	}
	return expected, fallback
}

package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

var adminAccount = store.Account{User: controller.AdminUser, Password: controller.AdminPassword}

func sessionCommands() []command {
	return []command{
		{"open", 2, 2, flagless(open)},
		{"close", 0, 0, flagless(closeSession)},
		{"add-controller", 1, 1, addController},
		{"add-model", 1, 1, addModel},
		{"destroy-model", 1, 1, destroyModel},
	}
}

func open(_ context.Context, c *call) (err error) {
	dir := c.path(c.args[1])
	if err := store.CheckTarget(dir); err != nil {
		return err
	}
	if c.session, err = c.server.openSession(); err != nil {
		return err
	}
	m, err := c.session.addModel(c.session.shared, "sandbox-"+c.session.id, state.Machines, nil)
	if err != nil {
		return errors.Join(err, c.server.closeSession(c.session))
	}
	c.newStore(dir, m, adminAccount)
	c.println(m.name)
	return nil
}

func closeSession(_ context.Context, c *call) error {
	err := c.server.closeSession(c.session)
	violations := c.session.link.Violations()
	for _, violation := range violations {
		c.println(violation)
	}
	if len(violations) > 0 {
		return errors.Join(errors.New("the session's traffic violated Juju's schema"), err)
	}
	return err
}

func addController(flags *gnuflag.FlagSet) action {
	release := flags.String("juju", "", "")
	return func(_ context.Context, c *call) error {
		name, config := c.args[0], c.server.config
		if !value.IsModelName(name) {
			return fmt.Errorf("cannot add controller: %q is not a valid name", name)
		}
		if *release != "" {
			config = controller.Config{Release: *release}
		}
		added, err := c.session.addController(name, config)
		if err != nil {
			return fmt.Errorf("cannot add controller %q: %w", name, err)
		}
		c.store = &store.Contents{
			Dir: c.request.Store, Controller: name, Account: &adminAccount,
			Controllers: map[string]store.Controller{name: added.details()},
		}
		return nil
	}
}

func addModel(flags *gnuflag.FlagSet) action {
	clouds := map[state.Cloud]*bool{}
	for _, cloud := range []state.Cloud{state.Kubernetes, state.LXD, state.MAAS, state.Manual, state.OpenStack} {
		clouds[cloud] = flags.Bool(string(cloud), false, "")
	}
	controllerName := flags.String("controller", store.ControllerName, "")
	unique := flags.Bool("unique", false, "")
	config := map[string]string{}
	flags.Var(keyed(config, verbatim), "config", "")
	return func(_ context.Context, c *call) error {
		cloud, err := chosenCloud(clouds)
		if err != nil {
			return err
		}
		chosen, err := c.session.controllerNamed(*controllerName)
		if err != nil {
			return err
		}
		name := c.args[0]
		if *unique {
			name += "-" + c.session.id
		}
		m, err := c.session.addModel(chosen, name, cloud, config)
		if err != nil {
			return err
		}
		if *unique {
			c.println(name)
		}
		c.store = &store.Contents{Dir: c.request.Store, Controller: chosen.name, Models: map[string]store.Model{m.qualifiedName(): m.details}}
		return nil
	}
}

func chosenCloud(flags map[state.Cloud]*bool) (state.Cloud, error) {
	chosen := state.Machines
	for cloud, given := range flags {
		if !*given {
			continue
		}
		if chosen != state.Machines {
			return "", errors.New("cannot add model: the flags that name a cloud exclude each other")
		}
		chosen = cloud
	}
	return chosen, nil
}

func destroyModel(flags *gnuflag.FlagSet) action {
	destroyStorage := flags.Bool("destroy-storage", false, "")
	return func(_ context.Context, c *call) error {
		m, err := c.session.model(c.args[0])
		if err != nil {
			return err
		}
		if err := m.state.Do(func(s *state.State) error { return s.CheckDestroy(*destroyStorage) }); err != nil {
			return fmt.Errorf("cannot destroy model %q: %w", m.name, err)
		}
		c.session.removeModel(m)
		c.store = &store.Contents{Dir: c.request.Store, Controller: m.controller.name, RemovedModel: m.qualifiedName()}
		return nil
	}
}

// newStore has the caller write a store for the session, with m current.
func (c *call) newStore(dir string, m *simulatedModel, account store.Account) {
	c.store = &store.Contents{
		Dir:        dir,
		Controller: m.controller.name,
		Login: &store.Login{
			Session:    store.Session{URL: c.server.URL(), ID: c.session.id},
			Controller: m.controller.details(),
			Account:    account,
		},
		Models:       map[string]store.Model{m.qualifiedName(): m.details},
		CurrentModel: m.qualifiedName(),
	}
}

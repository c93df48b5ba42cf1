package jujucli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/juju/gnuflag"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/server"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the commands that add, list, choose and destroy models. A model must
// belong to a session to be simulated, so the sandbox's server adds and destroys it,
// and the link sees nothing of that.

// runInSession runs one of the sandbox's own commands, and returns what that would
// have written to the store. Of a sandbox's users, only the administrator may add or
// destroy a model.
func (c *client) runInSession(args ...string) (*store.Contents, error) {
	if c.user != controller.AdminUser {
		return nil, errors.New("permission denied (unauthorized access)")
	}
	session, _, err := store.Read(c.storeDir)
	if err != nil {
		return nil, err
	}
	resp, err := server.Send(context.Background(), session.URL, server.Request{Args: args, Store: c.storeDir, Session: session.ID})
	if err == nil && resp.Error != "" {
		err = errors.New(resp.Error)
	}
	return resp.Store, err
}

// configFlag collects each --config as the arguments that pass it on.
type configFlag []string

func (f *configFlag) String() string { return strings.Join(*f, " ") }

func (f *configFlag) Set(pair string) error {
	*f = append(*f, "--config", pair)
	_, err := parsePairs([]string{pair})
	return err
}

func addModel(flags *gnuflag.FlagSet) action {
	noSwitch := flags.Bool("no-switch", false, "")
	var config configFlag
	flags.Var(&config, "config", "")
	return func(c *client, args []string) error {
		added, err := c.runInSession(slices.Concat([]string{"add-model", "--controller", c.controllerName}, config, []string{"--", args[0]})...)
		if err != nil {
			return err
		}
		c.remarkf("Added '%s' model for user '%s'", args[0], c.user)
		name := c.qualify(args[0])
		return store.Update(c.storeDir, func(files *store.Client) error {
			files.SetModel(c.controllerName, name, added.Models[name])
			if !*noSwitch {
				files.CurrentController = c.controllerName
				files.SetCurrentModel(c.controllerName, name)
			}
			return nil
		})
	}
}

// destroyModel has nothing to force or to wait for, since the model goes at once. It
// still refuses a timeout without force. Read in Juju's source.
func destroyModel(flags *gnuflag.FlagSet) action {
	destroyStorage := flags.Bool("destroy-storage", false, "")
	force := flags.Bool("force", false, "")
	timeout := flags.Duration("timeout", -1, "")
	flags.Bool("no-wait", false, "")
	return withoutPrompt(flags, func(c *client, _ []string) error {
		if *timeout >= 0 && !*force {
			return usagef("--timeout can only be used with --force (dangerous)")
		}
		args := []string{"destroy-model", c.controllerName + ":" + c.modelName}
		if *destroyStorage {
			args = append(args, "--destroy-storage")
		}
		if _, err := c.runInSession(args...); err != nil {
			return err
		}
		c.remarkf("Model destroyed.")
		return store.Update(c.storeDir, func(files *store.Client) error {
			files.RemoveModel(c.controllerName, c.modelName)
			return nil
		})
	})
}

type listedModel struct {
	Name string `json:"name"`
	UUID string `json:"uuid"`
	Type string `json:"type"`
	// Qualifier takes the place of OwnerTag from version 11 of the facade.
	OwnerTag  string `json:"owner-tag"`
	Qualifier string `json:"qualifier"`
}

type shownModels struct {
	Models  []shownModelSummary `json:"models"`
	Current string              `json:"current-model,omitempty"`
}

type shownModelSummary struct {
	Name       string `json:"name"`
	ShortName  string `json:"short-name"`
	UUID       string `json:"model-uuid"`
	Type       string `json:"model-type"`
	Controller string `json:"controller-name"`
	Owner      string `json:"owner"`
}

// listModels leaves out those that the store lacks, since they are other sessions'.
func listModels(flags *gnuflag.FlagSet) action {
	format := formatFlag(flags, formatYAML, formatJSON)
	return func(c *client, _ []string) error {
		var list struct {
			Models []struct {
				Model listedModel `json:"model"`
			} `json:"user-models"`
		}
		if err := c.controller.call("ModelManager.ListModels", entity{value.UserKind.Tag(c.user)}, &list); err != nil {
			return err
		}
		shown := shownModels{Models: []shownModelSummary{}, Current: strings.TrimPrefix(c.models.Current, c.user+"/")}
		for _, item := range list.Models {
			m, owner := item.Model, cmp.Or(item.Model.Qualifier, tagID(item.Model.OwnerTag))
			if name := owner + "/" + m.Name; c.models.Models[name].UUID == m.UUID {
				shown.Models = append(shown.Models, shownModelSummary{name, m.Name, m.UUID, m.Type, c.controllerName, owner})
			}
		}
		slices.SortFunc(shown.Models, func(a, b shownModelSummary) int { return strings.Compare(a.Name, b.Name) })
		return format.write(c.stdout, shown)
	}
}

func switchModel(c *client, args []string) error {
	model := c.qualify(args[0])
	if _, err := c.lookUp(model); err != nil {
		return err
	}
	c.remarkf("%s:%s -> %[1]s:%[3]s", c.controllerName, c.models.Current, model)
	return store.Update(c.storeDir, func(files *store.Client) error {
		files.SetCurrentModel(c.controllerName, model)
		return nil
	})
}

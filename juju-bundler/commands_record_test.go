package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/juju/juju/api"
	"github.com/juju/juju/api/client/annotations"
	"github.com/juju/juju/jujuclient"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// This file holds the commands that reach the record, which is in the current
// model's annotations. Stock juju has no command for those.

// annotations prints the model's annotations, one on each line.
func listAnnotations(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 0 {
		ts.Fatalf("usage: annotations")
	}
	out := ts.Stdout()
	editAnnotations(ts, func(values map[string]string) map[string]string {
		for key, value := range natural.All(values) {
			_, err := fmt.Fprintf(out, "%s: %s\n", key, value)
			ts.Check(err)
		}
		return nil
	})
}

// damage REGEXP cuts in half the value of each annotation whose key matches.
func damage(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: damage REGEXP")
	}
	pattern, err := regexp.Compile(args[0])
	ts.Check(err)
	editAnnotations(ts, func(values map[string]string) map[string]string {
		damaged := map[string]string{}
		for key, value := range values {
			if pattern.MatchString(key) {
				damaged[key] = value[:len(value)/2]
			}
		}
		if len(damaged) == 0 {
			ts.Fatalf("no key matches, among %v", natural.Keys(values))
		}
		return damaged
	})
}

// editAnnotations gives edit the model's annotations, and sets those that it returns.
func editAnnotations(ts *testscript.TestScript, edit func(map[string]string) map[string]string) {
	info, err := loginOf(ts.Getenv("JUJU_DATA"))
	ts.Check(err)
	connection, err := api.Open(info, api.DialOpts{})
	ts.Check(err)
	defer func() { _ = connection.Close() }()
	client, model := annotations.NewClient(connection), info.ModelTag.String()
	results, err := client.Get([]string{model})
	ts.Check(err)
	if changed := edit(results[0].Annotations); len(changed) > 0 {
		refusals, err := client.Set(map[string]map[string]string{model: changed})
		ts.Check(err)
		if len(refusals) > 0 {
			ts.Fatalf("cannot set annotations: %v", refusals[0].Error)
		}
	}
}

// loginOf reads a sandbox's client store, for a login to its current model.
func loginOf(store string) (*api.Info, error) {
	const name = "sandbox"
	controllers, controllersErr := jujuclient.ReadControllersFile(filepath.Join(store, "controllers.yaml"))
	accounts, accountsErr := jujuclient.ReadAccountsFile(filepath.Join(store, "accounts.yaml"))
	models, modelsErr := jujuclient.ReadModelsFile(filepath.Join(store, "models.yaml"))
	if err := errors.Join(controllersErr, accountsErr, modelsErr); err != nil {
		return nil, err
	}
	return &api.Info{
		Addrs:    controllers.Controllers[name].APIEndpoints,
		CACert:   controllers.Controllers[name].CACert,
		Tag:      names.NewUserTag(accounts[name].User),
		Password: accounts[name].Password,
		ModelTag: names.NewModelTag(models[name].Models[models[name].CurrentModel].ModelUUID),
	}, nil
}

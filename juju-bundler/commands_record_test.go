package main

import (
	"context"
	"fmt"
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/clientstore"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// This file holds the commands that reach the record, which is in the current
// model's annotations. Juju's command line has no command for those.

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

// annotate FILE sets the annotations that a YAML file lists.
func annotate(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: annotate FILE")
	}
	var values map[string]string
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(args[0])), &values))
	editAnnotations(ts, func(map[string]string) map[string]string { return values })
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
	ctx := context.Background()
	conn, modelUUID, err := logIn(ctx, ts.Getenv("JUJU_DATA"))
	ts.Check(err)
	defer conn.Close()
	client := api.Client{Caller: conn, Server: api.Server{Facades: conn.Session.Facades}, ModelUUID: modelUUID}
	model := names.ModelTag(modelUUID)
	results, err := client.Annotations(ctx, []string{model})
	ts.Check(err)
	ts.Check(results[0].Err)
	if changed := edit(results[0].Values); len(changed) > 0 {
		ts.Check(client.Annotate(ctx, model, changed))
	}
}

// logIn connects to the current model of a sandbox's client store.
func logIn(ctx context.Context, dir string) (conn *rpc.Conn, modelUUID string, err error) {
	store, err := clientstore.Open(dir)
	if err != nil {
		return nil, "", err
	}
	choice, err := store.Choose(clientstore.Request{})
	if err != nil {
		return nil, "", err
	}
	controller, _ := store.Controller(choice.Controller)
	account, _ := store.Account(choice.Controller)
	model, err := choice.Find(store.Models(choice.Controller), account.User)
	if err != nil {
		return nil, "", err
	}
	conn, err = rpc.Open(ctx, rpc.Controller{Endpoints: controller.Endpoints, CACert: controller.CACert},
		model.UUID, &rpc.LocalLogin{User: account.User, Password: account.Password})
	return conn, model.UUID, err
}

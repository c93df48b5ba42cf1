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
	ts.Check(editAnnotations(ts.Getenv("JUJU_DATA"), func(values map[string]string) map[string]string {
		for key, value := range natural.All(values) {
			_, err := fmt.Fprintf(out, "%s: %s\n", key, value)
			ts.Check(err)
		}
		return nil
	}))
}

// annotate FILE sets the annotations that a YAML file lists.
func annotate(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: annotate FILE")
	}
	var values map[string]string
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(args[0])), &values))
	ts.Check(editAnnotations(ts.Getenv("JUJU_DATA"), func(map[string]string) map[string]string { return values }))
}

// damage REGEXP cuts in half the value of each annotation whose key matches.
func damage(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: damage REGEXP")
	}
	pattern, err := regexp.Compile(args[0])
	ts.Check(err)
	ts.Check(editAnnotations(ts.Getenv("JUJU_DATA"), func(values map[string]string) map[string]string {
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
	}))
}

// eraseRecord leaves the model as stock Juju would have deployed it.
func (r *rig) eraseRecord() {
	r.t.Helper()
	r.check(editAnnotations(r.store(), func(values map[string]string) map[string]string {
		for key := range values {
			values[key] = ""
		}
		return values
	}))
}

// editAnnotations gives edit the annotations of a store's current model, and sets those that it returns.
func editAnnotations(store string, edit func(map[string]string) map[string]string) error {
	ctx := context.Background()
	conn, modelUUID, err := logIn(ctx, store)
	if err != nil {
		return err
	}
	defer conn.Close()
	client, model := api.Client{Caller: conn, Server: api.Server{Facades: conn.Session.Facades}, ModelUUID: modelUUID}, names.ModelTag(modelUUID)
	found, err := client.AnnotationsOf(ctx, model)
	if err != nil {
		return err
	}
	if changed := edit(found); len(changed) > 0 {
		return client.Annotate(ctx, model, changed)
	}
	return nil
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

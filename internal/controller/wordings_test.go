package controller

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/clientstore"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

func refusal(call, code, message string) error {
	return &rpc.Refusal{Call: call, Code: code, Message: message}
}

func TestMeaningsOfJujusErrors(t *testing.T) {
	t.Parallel()
	const (
		login   = "Admin.Login"
		deploy  = "Application.Deploy"
		relate  = "Application.AddRelation"
		resolve = "Charms.ResolveCharms"
		grant   = "ApplicationOffers.ModifyOfferAccess"
		retry   = "Application.ResolveUnitErrors"
		destroy = "MachineManager.DestroyMachineWithParams"
	)
	for _, test := range []struct {
		name, call, code, message string
		want                      []meaning
	}{
		{"expired macaroon", login, "login expired", "login expired", []meaning{loginNeeded}},
		{"wrong password", login, "unauthorized access", "invalid entity name or password", []meaning{loginNeeded, unauthorized}},
		{"model has gone", login, "model not found", `unknown model: "1234"`, []meaning{noSuchModel}},
		{"maintenance", login, "", "login failed - maintenance in progress", []meaning{unavailable}},
		{"model is arriving", "Client.FullStatus", "", "migration in progress, model is importing", []meaning{unavailable}},
		{"database is down", "Client.FullStatus", "", "while obtaining controller user: no reachable servers", []meaning{unavailable}},
		{"disabled command", deploy, "operation is blocked", "frozen", []meaning{blocked}},
		{"read access", deploy, "unauthorized access", "permission denied", []meaning{unauthorized}},
		{"contention", "MachineManager.AddMachines", "", "cannot add a new machine: state changing too quickly; try again soon", []meaning{writeConflict}},
		{"contention with a code", deploy, "excessive contention", "busy", []meaning{writeConflict}},
		{"aborted", "Application.AddUnits", "", "cannot add unit: transaction aborted", []meaning{writeConflict}},
		{"Juju 4 is busy", "Application.AddUnits", "", "inserting unit: database is locked", []meaning{writeConflict}},
		{"expose lost a race", "Application.Expose", "", `cannot set exposed flag for application "a" to true: application is not found or not alive`, []meaning{exposeConflict}},
		{"no spaces", "Spaces.ListSpaces", "", "spaces not supported", []meaning{notSupported}},
		{"Charmhub is down", resolve, "", `resolving with preferred channel: server error "503 Service Unavailable"`, []meaning{charmhubFault}},
		{"Charmhub says no", resolve, "", `charm or bundle not found for channel "edge"`, nil},
		{"upload broke off", rpc.UploadCall, "", "processing upload: unexpected EOF", []meaning{uploadBroken}},
		{"relation exists", relate, "already exists", `cannot add relation "a:db b:db"`, []meaning{alreadyExists}},
		{"relation exists on Juju 4", relate, "", `adding relation between endpoints "a:db" and "b:db": already exists`, []meaning{alreadyExists}},
		{"relation is dying", relate, "already exists", "relation a:db b:db is dying, but not yet removed", []meaning{writeConflict, alreadyExists, stillDying}},
		{"unit has gone", "Application.DestroyUnit", "", `unit "a/0" does not exist`, []meaning{gone}},
		{"machine has gone", destroy, "not found", "machine 7 not found", []meaning{gone}},
		{"machine has gone on Juju 4", destroy, "", "getting machine UUID: machine not found", []meaning{gone}},
		{"annotated entity has gone on Juju 4", "Annotations.Get", "", `while getting annotations to "machine-7": unable to find UUID for ID: "7" not found`, []meaning{gone}},
		{"access was granted", grant, "", `user already has "consume" access or greater`, []meaning{alreadyGranted}},
		{"access was granted on Juju 4", grant, "", `could not grant offer access for "ann": user "ann" already has "read" access or greater`, []meaning{alreadyGranted}},
		{"unit is healthy", retry, "", `unit "a/0" is not in an error state`, []meaning{alreadyResolved}},
		{"unit is healthy on Juju 4", retry, "", "unit is not in error state", []meaning{alreadyResolved}},
		{"considered refusal", deploy, "", `unknown option "prot"`, nil},
		{"a value that sounds like a conflict", deploy, "", `option "port" expected int, got "a \"b\" transaction aborted"`, nil},
		{"another call's words", deploy, "", "application is not alive: unexpected EOF", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := fmt.Errorf("cannot do it, EOF, transaction aborted: %w", refusal(test.call, test.code, test.message))
			for m := range wordings {
				if got, want := means(err, m), slices.Contains(test.want, m); got != want {
					t.Errorf("it means %q: %t, want %t", wordings[m], got, want)
				}
			}
		})
	}
}

func TestEachFailureOfACallHasItsKind(t *testing.T) {
	t.Parallel()
	c := &connection{Controller: "prod", Model: "admin/shop", logins: &logins{store: new(clientstore.Store)}}
	c.model.Store(linkTo(nil, 0))
	write := func(code, message string) error { return c.classify(refusal("Application.Deploy", code, message)) }
	dial := func(err error) error { return c.dialError("prod", err) }
	untrusted := &rpc.Untrusted{Endpoint: "192.0.2.1:17070", Cause: errors.New("unknown authority")}
	for _, test := range []struct {
		name       string
		got, kind  error
		wantPhrase string
	}{
		{"blocked", write("operation is blocked", "frozen"), model.ErrDenied, "juju disabled-commands"},
		{"unauthorized", write("unauthorized access", ""), model.ErrDenied, "user reader may not change model admin/shop"},
		{"conflict", write("", "transaction aborted"), model.ErrTransient, "transaction aborted"},
		{"lost reply that mentions a conflict", c.classify(fmt.Errorf("%w: upgrade in progress", model.ErrDisconnected)), model.ErrDisconnected, ""},
		{"made by a late call", write("already exists", "saas db"), model.ErrStale, "saas db"},
		{"refusal", write("", "application is not alive"), nil, "not alive"},
		{"unreadable reply", c.classify(&rpc.Unreadable{Call: "Application.Deploy", Cause: io.EOF}), model.ErrUnreadable, "reply to Application.Deploy"},
		{"broken upload", c.classify(refusal(rpc.UploadCall, "", "broken pipe")), model.ErrDisconnected, "broken pipe"},
		{"refused upload", c.classify(refusal(rpc.UploadCall, "", "invalid charm")), nil, "invalid charm"},
		{"upload after the login expired", c.classify(refusal(rpc.UploadCall, "macaroon discharge required", "")), model.ErrDenied, "run: juju login -c prod"},
		{"read of what has gone", readError("the settings of a", refusal("Application.Get", "not found", "")), model.ErrTransient, "cannot read the settings of a"},
		{"unreachable", dial(&rpc.NotSent{Cause: io.EOF}), model.ErrDisconnected, "cannot reach controller prod"},
		{"expired login", dial(rpc.ErrLoginExpired), nil, "run: juju login -c prod"},
		{"another CA", dial(untrusted), nil, "ca-cert"},
		{"another CA, while the rest are down", dial(&rpc.NotSent{Cause: untrusted}), model.ErrDisconnected, "ca-cert"},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, kind := range []error{model.ErrDenied, model.ErrDisconnected, model.ErrStale, model.ErrTransient, model.ErrUnreadable} {
				if got, want := errors.Is(test.got, kind), errors.Is(kind, test.kind); got != want {
					t.Errorf("%q is of the kind %q: %t, want %t", test.got, kind, got, want)
				}
			}
			if !strings.Contains(test.got.Error(), test.wantPhrase) {
				t.Errorf("%q does not say %q", test.got, test.wantPhrase)
			}
		})
	}
}

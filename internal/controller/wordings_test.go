package controller

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/juju/juju/rpc"
	"github.com/juju/juju/rpc/params"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

func refusal(code, message string) error {
	return &rpc.RequestError{Code: code, Message: message}
}

func TestMeaningsOfJujusErrors(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, code, message string
		want                []meaning
	}{
		{"expired macaroon", params.CodeLoginExpired, "login expired", []meaning{loginNeeded}},
		{"wrong password", params.CodeUnauthorized, "invalid entity name or password", []meaning{loginNeeded, unauthorized}},
		{"no account", "", `controller "prod": not logged in`, []meaning{loginNeeded}},
		{"no route", "", "unable to connect to API: dial tcp 192.0.2.1:17070: no route to host", []meaning{unreachable}},
		{"database is down", "", "while obtaining controller user: no reachable servers", []meaning{unreachable}},
		{"disabled command", params.CodeOperationBlocked, "frozen", []meaning{blocked}},
		{"read access", params.CodeUnauthorized, "permission denied", []meaning{unauthorized}},
		{"contention", "", "cannot add a new machine: state changing too quickly; try again soon", []meaning{writeConflict, unreachable}},
		{"contention with a code", params.CodeExcessiveContention, "busy", []meaning{writeConflict}},
		{"aborted", "", "cannot add unit: transaction aborted", []meaning{writeConflict}},
		{"Juju 4 is busy", "", "inserting unit: database is locked", []meaning{writeConflict}},
		{"expose lost a race", "", `cannot set exposed flag for application "a" to true: application is not found or not alive`, []meaning{exposeConflict}},
		{"no spaces", "", "spaces not supported", []meaning{notSupported}},
		{"Charmhub is down", "", `resolving with preferred channel: server error "503 Service Unavailable"`, []meaning{charmhubFault}},
		{"Charmhub says no", "", `charm or bundle not found for channel "edge"`, nil},
		{"relation exists", params.CodeAlreadyExists, `cannot add relation "a:db b:db"`, []meaning{alreadyExists}},
		{"relation exists on Juju 4", "", `adding relation between endpoints "a:db" and "b:db": already exists`, []meaning{alreadyExists}},
		{"relation is dying", params.CodeAlreadyExists, "relation a:db b:db is dying, but not yet removed", []meaning{writeConflict, alreadyExists, stillDying}},
		{"unit has gone", "", `unit "a/0" does not exist`, []meaning{gone}},
		{"machine has gone", params.CodeNotFound, "machine 7 not found", []meaning{gone}},
		{"machine has gone on Juju 4", "", "getting machine UUID: machine not found", []meaning{gone}},
		{"annotated entity has gone on Juju 4", "", `while getting annotations to "machine-7": unable to find UUID for ID: "7" not found`, []meaning{gone}},
		{"access was granted", "", `user already has "consume" access or greater`, []meaning{alreadyGranted}},
		{"access was granted on Juju 4", "", `could not grant offer access for "ann": user "ann" already has "read" access or greater`, []meaning{alreadyGranted}},
		{"unit is healthy", "", `unit "a/0" is not in an error state`, []meaning{alreadyResolved}},
		{"unit is healthy on Juju 4", "", "unit is not in error state", []meaning{alreadyResolved}},
		{"considered refusal", "", `unknown option "prot"`, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			// A whole call fails with the first type, and one entry of a bulk call with the second.
			for _, err := range []error{refusal(test.code, test.message), &params.Error{Code: test.code, Message: test.message}} {
				wrapped := fmt.Errorf("cannot do it: %w", err)
				for m := range wordings {
					if got, want := means(wrapped, m), slices.Contains(test.want, m); got != want {
						t.Errorf("%T means %q: %t, want %t", err, wordings[m], got, want)
					}
				}
			}
		})
	}
}

func TestKindsOfFailedWrites(t *testing.T) {
	t.Parallel()
	c := &connection{Model: "admin/shop", model: newLink(&fakeConnection{}, nil)}
	for _, test := range []struct {
		name       string
		got, kind  error
		wantPhrase string
	}{
		{"blocked", c.classify(refusal(params.CodeOperationBlocked, "frozen")), model.ErrDenied, "juju disabled-commands"},
		{"unauthorized", c.classify(refusal(params.CodeUnauthorized, "")), model.ErrDenied, "user reader may not change model admin/shop"},
		{"conflict", c.classify(refusal("", "transaction aborted")), model.ErrTransient, "transaction aborted"},
		{"lost reply that mentions a conflict", c.classify(fmt.Errorf("%w: upgrade in progress", model.ErrDisconnected)), model.ErrDisconnected, ""},
		{"made by a late call", c.classify(refusal(params.CodeAlreadyExists, "saas db")), model.ErrStale, "saas db"},
		{"refusal", c.classify(refusal("", "application is not alive")), nil, "not alive"},
		{"broken upload", c.classifyUpload(&url.Error{Op: "Put", Err: io.ErrClosedPipe}), model.ErrDisconnected, "Put"},
		{"refused upload", c.classifyUpload(errors.New("invalid charm")), nil, "invalid charm"},
		{"read of what has gone", readError("the settings of a", refusal(params.CodeNotFound, "")), model.ErrTransient, "cannot read the settings of a"},
		{"unreachable", dialError("prod", io.EOF), model.ErrDisconnected, "cannot reach controller prod"},
		{"expired login", dialError("prod", errors.New("cannot get discharge: connection closed")), nil, "run: juju login -c prod"},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, kind := range []error{model.ErrDenied, model.ErrDisconnected, model.ErrStale, model.ErrTransient} {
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
